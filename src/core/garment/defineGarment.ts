import { spokesOf } from "../../cloth/mesh/spokes.js";
import type { GarmentSimPointer, RigSimPointer } from "../../wasm/exports.generated.js";
import type { Kernel } from "../../wasm/Kernel.js";
import { joinLists, listOf } from "../../wasm/Layout.js";
import { DrawnVertex, GarmentDef, GarmentParticleDef, ObstacleDef, Spoke } from "../../wasm/records.generated.js";
import type { GarmentPlan } from "./planGarment.js";

/** Within this distance of a pin (model units), cloth is drawn partly with the skin, so that it never lags a seam. */
const SKIN_BLEND_DISTANCE = 3;

/** Builds a plan in the main thread's kernel, for the cloth with this id in the rig's world. */
export function defineGarment(kernel: Kernel, rig: RigSimPointer, cloth: number, plan: GarmentPlan): GarmentSimPointer {
  const { sheet, drawn, obstacles, def, pinDistances, anchorBone } = plan;
  const particles = plan.particles.map(({ skin }, i): GarmentParticleDef => {
    const { inverseMass, maxDistance, backstop } = def.particles[i];
    const skinShare = Math.max(0, 1 - pinDistances[i] / SKIN_BLEND_DISTANCE);
    return { skin, skinShare, maxDistance, backstop, isPinned: inverseMass === 0 };
  });
  const spokes = particles.flatMap((_, i) => spokesOf(sheet, i));
  const head: GarmentDef = {
    cloth,
    anchorBone,
    particleCount: particles.length,
    spokeCount: spokes.length,
    vertexCount: drawn.length,
    obstacleCount: obstacles.length,
  };
  const description = joinLists(
    listOf(GarmentDef, [head]),
    listOf(GarmentParticleDef, particles),
    listOf(Spoke, spokes),
    listOf(DrawnVertex, drawn),
    listOf(ObstacleDef, obstacles),
  );
  const address = kernel.exports.zeroedBytes(description.bytes);
  description.write(kernel.view, address);
  const garment = kernel.exports.createGarment(rig, address);
  kernel.exports.releaseBytes(address);
  return garment;
}
