// A world's origin and unit follow one of its models. To the others, each change of them looks like a move of their
// roots. That drift is no motion in the scene, so their chains are carried through it.
import { zero } from "../math/floats";
import { identityQuat } from "../math/quat";
import { Transform } from "../math/Transform";
import { vec3 } from "../math/vec3";
import { carryAnchors } from "./carry";
import { Rig } from "./Rig";

/** The root has come to lie this much farther along in the world, without having moved. */
export function driftRig(rig: Rig, x: f32, y: f32, z: f32): void {
  rig.drift += vec3(x, y, z);
}

/** If the rig has drifted, moves its last pose along, sets its anchors' `carry`, and says so. */
export function takeDrift(rig: Rig): bool {
  rig.sampledDrift = rig.drift;
  if (!rig.drift.any()) return false;
  rig.lastRoot.position += rig.drift;
  carryAnchors(rig, Transform.of(rig.drift, identityQuat()));
  rig.drift = zero();
  return true;
}
