// The curtain as a cloth of `ClothWorld`.
import { curtain } from "../../scenes/cloth.js";
import { ClothWorld } from "../../src/entries/cloth.js";
import type { Curtain, CurtainPlan } from "./Curtain.js";

/** @param onEmpty Awaited once the world has its capsules, before the cloth is added. */
export async function ourCurtain(
  { sheet, poses, damping }: CurtainPlan,
  substeps: number,
  onEmpty?: () => Promise<void>,
): Promise<Curtain> {
  const { timeStep, gravity, thickness, friction } = curtain;
  const world = await ClothWorld.create({ threading: "inline", timeStep, gravity: { x: 0, y: -gravity, z: 0 } });
  const capsules = poses.map((pose) => world.addCollider({ shape: { kind: "capsule", ...curtain.capsule }, ...pose }));
  await onEmpty?.();
  const cloth = world.addCloth({
    positions: sheet.positions,
    indices: sheet.indices,
    pins: sheet.firstRow,
    fabric: { stretchCompliance: 0, shearCompliance: 0, friction, damping, viscosity: 0, drag: 0, lift: 0 },
    substeps,
    thickness,
    maxStretch: Infinity,
  });
  return {
    step(next): Promise<void> {
      next.forEach(({ position, rotation }, i) => capsules[i].moveTo(position, rotation));
      return world.step();
    },
    positions: () => cloth.positions,
    dispose: () => world.dispose(),
  };
}
