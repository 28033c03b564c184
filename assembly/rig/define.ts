// @cold-all
// How scripts describe a rig to the kernel. Bodies go by their index in the rig, and every index must be in range.
import { Transform } from "../math/Transform";
import { vec3, vec4 } from "../math/vec3";
import { Archive } from "../protocol/Archive";
import { Skeleton } from "../skeleton/Skeleton";
import { NO_ANCHOR, RigSim } from "./RigSim";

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

/** Takes the body's pose in its bone's frame, in world units. Define all bodies before giving any a role. */
export function defineRigBody(
  rig: RigSim,
  id: i32,
  bone: i32,
  writesBone: bool,
  keepsBonePosition: bool,
  x: f32,
  y: f32,
  z: f32,
  qx: f32,
  qy: f32,
  qz: f32,
  qw: f32,
): void {
  const body = rig.bodies.appendZeroed();
  body.index = rig.bodies.length - 1;
  body.id = id;
  body.bone = bone;
  body.writesBone = writesBone;
  body.keepsBonePosition = keepsBonePosition;
  body.bodyInBone = Transform.of(vec3(x, y, z), vec4(qx, qy, qz, qw));
  body.boneInBody = body.bodyInBone.inverse();
}

/** Tells the rig of a body's new id in its world. */
export function renumberRigBody(rig: RigSim, body: i32, id: i32): void {
  rig.bodies[body].id = id;
}

export function setRigRoot(rig: RigSim, x: f32, y: f32, z: f32, qx: f32, qy: f32, qz: f32, qw: f32): void {
  rig.root = rig.rootFilter.given = Transform.of(vec3(x, y, z), vec4(qx, qy, qz, qw));
}

/** Works out the root that the rig feels in a frame of this length (s). Call it once the root is set. */
export function filterRigRoot(rig: RigSim, elapsed: f32): void {
  rig.rootFilter.advance(elapsed, rig.tolerances, rig.corrections.tickFilter);
  rig.root = rig.rootFilter.felt;
}

/** Keeps the first `anchorCount` anchors, with their history, and takes the roles of all other bodies away. */
export function clearRoles(rig: RigSim, anchorCount: i32): void {
  rig.anchors.resize(anchorCount);
  for (let i = 0; i < anchorCount; i++) rig.anchors[i].hasChains = false;
  rig.simulated.clear();
  rig.links.clear();
}

export function makeAnchor(rig: RigSim, body: i32): void {
  const anchor = rig.anchors.appendZeroed();
  anchor.body = rig.bodies[body];
  anchor.restart(rig.animatedPose(anchor.body));
}

/** @param anchor The index among the anchors of the one that the body hangs from, or NO_ANCHOR. */
export function makeSimulated(rig: RigSim, index: i32, anchor: i32, isSteered: bool): void {
  const body = rig.bodies[index];
  body.anchor = anchor;
  body.isSteered = isSteered;
  rig.simulated.push(body);
  if (anchor != NO_ANCHOR) rig.anchors[anchor].hasChains = true;
}

/** Returns the address of the link's LinkDef, for the caller to fill in. */
export function linkBodies(rig: RigSim, body: i32, parent: i32): usize {
  const link = rig.links.append();
  link.body = rig.bodies[body];
  link.parent = rig.bodies[parent];
  return changetype<usize>(link);
}
