// @cold-all
// How scripts make and place a rig; plan/ gives it its bodies. They go by their index in the rig, which must be in range.
import { Transform } from "../math/Transform";
import { vec3, vec4 } from "../math/vec3";
import { Archive } from "../protocol/Archive";
import { Skeleton } from "../skeleton/Skeleton";
import { RigSim } from "./RigSim";

/** Fill in its tolerances before any other use. */
export function createRig(skeleton: Skeleton, world: i32, scale: f32): RigSim {
  return RigSim.create(skeleton, world, scale);
}

export function releaseRig(rig: RigSim): void {
  rig.release();
}

export function serializeRig(rig: RigSim, archive: Archive): void {
  rig.serialize(archive);
}

/** The address of the rig's RigTolerances. */
export function rigTolerancesAddress(rig: RigSim): usize {
  return changetype<usize>(rig.tolerances);
}

/** The address of the rig's CorrectionTable. */
export function rigCorrectionsAddress(rig: RigSim): usize {
  return changetype<usize>(rig.corrections);
}

/** Tells the rig of a body's new id in its world. */
export function renumberRigBody(rig: RigSim, body: i32, id: i32): void {
  rig.bodies[body].id = id;
}

export function setRigRoot(rig: RigSim, x: f32, y: f32, z: f32, qx: f32, qy: f32, qz: f32, qw: f32): void {
  rig.rootFilter.given = Transform.of(vec3(x, y, z), vec4(qx, qy, qz, qw));
  rig.setRoot(rig.rootFilter.given);
}

/** Works out the root that the rig feels in a frame of this length (s). Call it once the root is set. */
export function filterRigRoot(rig: RigSim, elapsed: f32): void {
  rig.rootFilter.advance(elapsed, rig.tolerances, rig.corrections.tickFilter);
  rig.setRoot(rig.rootFilter.felt);
}
