// A root that spins steadily stays inside the dead zone at any speed, yet past some speed the joints cannot hold what it
// flings out. The chains feel that speed, and are teleported through the rest of the turn.
import { conjugate, identityQuat, multiply, rotate, slerp, toRotationVector } from "../../math/quat";
import { Transform } from "../../math/Transform";
import { lengthSquared } from "../../math/vec3";
import { Packet } from "../../protocol/Packet";
import { RigInputSim } from "./RigInputSim";
import { teleportRig } from "./teleport";

/** Call it in a frame that has a length, before the root's pose is recorded. @cold */
export function limitSpin(input: RigInputSim, queue: Packet): void {
  const rig = input.rig;
  const turn = multiply(rig.root.rotation, conjugate(rig.rootHistory.current.rotation));
  const feltShare = (rig.tolerances.maxRootSpin * rig.frame.elapsed) / sqrt(lengthSquared(toRotationVector(turn)));
  // A single fast turn is a jump, and is left to the dead zone.
  const isLasting = rig.isSpinLimited;
  rig.isSpinLimited = feltShare < 1 && rig.corrections.spinLimit.permit();
  if (!(isLasting && rig.isSpinLimited)) return;

  const excess = slerp(identityQuat(), turn, 1 - feltShare);
  teleportRig(input, queue, Transform.of(rig.root.position - rotate(excess, rig.root.position), excess));
}
