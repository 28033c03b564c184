// @cold-all
// What a snapshot holds of a garment on the main thread: its history, as words or as durable data.
import { Memory } from "../base/memory";
import { Archive } from "../protocol/Archive";
import { BodyState } from "../protocol/BodyState";
import { GarmentSim } from "./GarmentSim";

/** The bone whose jumps a garment followed in the last frame, with its pose and velocity in the world. */
@shared
@unmanaged
class DurableGarmentAnchor {
  motion: BodyState;
  bone: i32;
}

const anchor = Memory.allocate<DurableGarmentAnchor>();

export function serializeGarment(garment: GarmentSim, archive: Archive, batch: f64): void {
  garment.serialize(archive, batch);
}

/** Gives the garment's cloth another id in its world. */
export function renumberGarment(garment: GarmentSim, cloth: i32): void {
  garment.cloth = cloth;
}

/** Returns the address of a `DurableGarmentAnchor` that holds the garment's, and that `resumeGarment` takes. */
export function garmentAnchorAddress(garment: GarmentSim): usize {
  garment.anchor.save(anchor.motion);
  anchor.bone = garment.followedBone;
  return changetype<usize>(anchor);
}

/** Returns the address of the particles' skinned positions in the last frame, which `resumeGarment` takes. */
export function lastSkinAddress(garment: GarmentSim): usize {
  const sampled = garment.isSampled ? garment.targets : garment.previousTargets;
  for (let i = 0; i < sampled.length; i++) garment.points.setBlock(i, sampled[i].position);
  return garment.points.data;
}

/**
 * Goes on from the anchor and the skin that the caller has written. Resume the rig first.
 *
 * @param batch The one that gives the cloth its state in the solver.
 * @returns The address of a `Transform` for each obstacle, where the caller writes its pose in that state.
 */
export function resumeGarment(garment: GarmentSim, batch: f64): usize {
  garment.lastRoot = garment.rig.rootHistory.current;
  garment.followedBone = anchor.bone;
  garment.anchor.resume(anchor.motion);
  garment.isSampled = garment.hasPicture = false;
  const sampled = garment.previousTargets;
  for (let i = 0; i < sampled.length; i++) sampled[i].position = garment.points.block(i);
  garment.areCapsulesUnknown = true;
  const frame = garment.history.record(batch);
  frame.capsules.clear();
  const poses = frame.obstacles;
  poses.resize(garment.obstacleSet.obstacles.length);
  return poses.data;
}
