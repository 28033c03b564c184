import { recordsOfCloth } from "../../solver/ClothData.js";
import type { GarmentSimPointer, RigSimPointer } from "../../wasm/exports.generated.js";
import type { Kernel } from "../../wasm/Kernel.js";
import { PackedRecords, joinLists, listOf } from "../../wasm/Layout.js";
import { GarmentDef, GarmentParticleDef, HingeDef, ObstacleDef } from "../../wasm/records.generated.js";
import type { GarmentPlan } from "./planGarment.js";

/** Builds a plan in the main thread's kernel, for the cloth with this id in the rig's world. */
export function defineGarment(kernel: Kernel, rig: RigSimPointer, cloth: number, plan: GarmentPlan): GarmentSimPointer {
  const { spokes, particles, drawn, obstacles, def, anchorBone } = plan;
  const head: GarmentDef = {
    cloth,
    anchorBone,
    particleCount: particles.length,
    spokeCount: spokes.length,
    vertexCount: drawn.records.length,
    obstacleCount: obstacles.length,
  };
  const description = joinLists(
    listOf(GarmentDef, [head]),
    listOf(GarmentParticleDef, particles),
    spokes,
    drawn.records,
    listOf(ObstacleDef, obstacles),
    recordsOfCloth({ ...def, hinges: new PackedRecords(HingeDef, new Uint8Array(0)) }, 0),
  );
  const address = kernel.exports.zeroedBytes(description.bytes);
  description.write(kernel.view, address);
  const garment = kernel.exports.createGarment(rig, address);
  kernel.exports.releaseBytes(address);
  return garment;
}
