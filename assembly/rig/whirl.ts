// A root that spins steadily stays inside the dead zone at any speed, yet past some speed the joints cannot hold what it
// flings out. The chains feel that speed, and are carried through the rest of the turn.
import { conjugate, identityQuat, multiply, rotate, slerp, toRotationVector } from "../math/quat";
import { Transform } from "../math/Transform";
import { lengthSquared } from "../math/vec3";
import { carryAnchors } from "./carry";
import { Rig } from "./Rig";

/** Radians per second: two turns. At it, long hair already stands straight out. */
const FASTEST_SPIN = <f32>12;

/** If the root whirls, moves the anchors' last poses on by the turn that is not to be felt, sets their `carry` to it, and says so. */
export function measureWhirl(rig: Rig, elapsed: f32): bool {
  const turn = multiply(rig.root.rotation, conjugate(rig.lastRoot.rotation));
  const felt = (FASTEST_SPIN * elapsed) / sqrt(lengthSquared(toRotationVector(turn)));
  // One such frame is a jump, and is left to the dead zone.
  const isLasting = rig.isWhirling;
  rig.isWhirling = felt < 1;
  if (!(isLasting && rig.isWhirling)) return false;

  const excess = slerp(identityQuat(), turn, 1 - felt);
  carryAnchors(rig, Transform.of(rig.root.position - rotate(excess, rig.root.position), excess));
  return true;
}
