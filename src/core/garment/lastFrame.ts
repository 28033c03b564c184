// What the main thread's kernel remembers of a garment's last frame, on its way to and from a snapshot's durable part.
import * as rows from "../../solver/snapshot/rows.js";
import type { Transform } from "../../support/tuples.js";
import type { GarmentSimPointer } from "../../wasm/exports.generated.js";
import { type Kernel, VECTOR_BYTES } from "../../wasm/Kernel.js";
import { readVec3, writeVector } from "../../wasm/Layout.js";
import * as records from "../../wasm/records.generated.js";
import type { SavedGarment } from "./savedGarment.js";

/** `frameSkin` has a row for each particle. */
type LastFrame = Pick<SavedGarment, "anchorBone" | "anchorPose" | "anchorVelocity" | "frameSkin">;

export function readLastFrame(kernel: Kernel, garment: GarmentSimPointer, particleCount: number): LastFrame {
  const { exports, view } = kernel;
  const { motion, bone } = records.DurableGarmentAnchor.read(view, exports.garmentAnchorAddress(garment));
  const skin = exports.lastSkinAddress(garment);
  return {
    anchorBone: bone,
    anchorPose: rows.packPoses([motion.pose]),
    anchorVelocity: rows.packVelocities([motion.velocity]),
    frameSkin: rows.packNumbers(
      Array.from({ length: particleCount }, (_, i) => readVec3(view, skin + i * VECTOR_BYTES)).flat(),
    ),
  };
}

/**
 * Makes a garment go on from a saved frame. Its rig must have been resumed.
 *
 * @param batch The one that gives the cloth its state in the solver.
 * @param obstaclePoses Where the obstacles are in that state.
 */
export function resumeFromLastFrame(
  kernel: Kernel,
  garment: GarmentSimPointer,
  batch: number,
  { anchorBone, anchorPose, anchorVelocity, frameSkin }: LastFrame,
  obstaclePoses: readonly Transform[],
): void {
  const { exports } = kernel;
  const motion = { pose: rows.poseAt(anchorPose, 0), velocity: rows.velocityAt(anchorVelocity, 0) };
  records.DurableGarmentAnchor.write(kernel.view, exports.garmentAnchorAddress(garment), { motion, bone: anchorBone });
  const skin = exports.lastSkinAddress(garment);
  for (let i = 0; 3 * i < frameSkin.length; i++)
    writeVector(kernel.view, skin + i * VECTOR_BYTES, rows.vectorAt(frameSkin, i));
  const poses = exports.resumeGarment(garment, batch);
  obstaclePoses.forEach((pose, i) => records.Transform.write(kernel.view, poses + i * records.Transform.bytes, pose));
}
