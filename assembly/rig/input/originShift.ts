// @cold-all
// A world's origin and unit follow one of its models. To the others, each change of them looks like a move of their
// roots. It is no motion in the scene, so they are teleported through it.
import { zero } from "../../math/floats";
import { identityQuat } from "../../math/quat";
import { Transform } from "../../math/Transform";
import { vec3 } from "../../math/vec3";
import { Packet } from "../../protocol/Packet";
import { RigSim } from "../RigSim";
import { RigInputSim } from "./RigInputSim";
import { teleportRig } from "./teleport";

/** Reports that the root has come to lie this much farther along in the world, without having moved in the scene. */
export function reportOriginShift(rig: RigSim, x: f32, y: f32, z: f32): void {
  rig.rootFilter.shift(vec3(x, y, z));
  if (rig.corrections.originShift.permit()) rig.frame.originShift += vec3(x, y, z);
}

/** Teleports the rig by the shifts that have been reported since the last frame. */
export function applyOriginShift(input: RigInputSim, queue: Packet): void {
  const rig = input.rig;
  const shift = rig.frame.originShift;
  rig.frame.submittedOriginShift = shift;
  rig.frame.originShift = zero();
  if (!shift.any()) return;
  rig.rootHistory.current.position += shift;
  teleportRig(input, queue, Transform.of(shift, identityQuat()));
}
