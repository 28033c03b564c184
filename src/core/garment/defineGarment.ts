import { spokesOf } from "../../cloth/mesh/spokes.js";
import type {
  GarmentSimPointer,
  KernelExports,
  RigPointer,
  SkinnedPointPointer,
} from "../../wasm/exports.generated.js";
import type { GarmentPlan } from "./planGarment.js";
import type { Skin } from "./skin.js";

/** Within this distance of a pin (model units), cloth is drawn partly with the skin, so that it never lags a seam. */
const SKIN_BLEND_DISTANCE = 3;

/** Builds a plan in the main thread's kernel, for the cloth with this id in the rig's world. */
export function defineGarment(
  kernel: KernelExports,
  rig: RigPointer,
  cloth: number,
  plan: GarmentPlan,
): GarmentSimPointer {
  const { sheet, particles, drawn, obstacles, def, pinDistances } = plan;
  const garment = kernel.createGarment(rig, cloth, particles.length, plan.anchorBone);
  const defineSkin = (point: SkinnedPointPointer, { position, normal, bones }: Skin): void => {
    kernel.setRestPosition(point, ...position);
    kernel.setRestNormal(point, ...normal);
    kernel.setInfluences(kernel.bonesOf(point), ...bones.indices, ...bones.weights);
  };
  particles.forEach(({ skin }, i) => {
    const isPinned = def.particles[i].inverseMass === 0;
    const skinShare = Math.max(0, 1 - pinDistances[i] / SKIN_BLEND_DISTANCE);
    kernel.defineGarmentParticle(garment, i, isPinned, skinShare, def.particles[i].maxDistance, def.particles[i].backstop);
    defineSkin(kernel.garmentParticle(garment, i), skin);
    for (const { neighbour, alongFirst, alongSecond } of spokesOf(sheet, i))
      kernel.addGarmentSpoke(garment, i, neighbour, alongFirst, alongSecond);
  });
  drawn.forEach(({ skin, particles: { indices, weights } }, i) => {
    kernel.setInfluences(kernel.addGarmentVertex(garment), ...indices, ...weights);
    defineSkin(kernel.garmentVertex(garment, i), skin);
  });
  for (const { body, core, radius } of obstacles) kernel.addGarmentObstacle(garment, body, radius, ...core);
  kernel.bindGarment(garment);
  return garment;
}
