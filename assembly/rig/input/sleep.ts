// A rig needs no more steps once its anchors are idle and its chains have stopped in the solver. Some chains never
// stop, under Bullet either: an undamped weight, or a cloak caught between its limits and an arm. After long enough,
// such a rig is forced to sleep all the same.
import { dotQuat } from "../../math/quat";
import { lengthSquared } from "../../math/vec3";
import { Packet } from "../../protocol/Packet";
import { resultState } from "../../protocol/results";
import { RigSim } from "../RigSim";
import { RigInputSim } from "./RigInputSim";

/** Call it once the anchors have this frame's poses. The front buffer must have the rig. */
export function updateSleep(input: RigInputSim, front: Packet): void {
  const rig = input.rig;
  const elapsed = rig.frame.elapsed;
  const isIdle = areAnchorsIdle(rig);
  const isStill = isIdle && areChainsStill(input, front);
  rig.idleTime = isIdle ? min(rig.idleTime + elapsed, rig.tolerances.forcedSleepTime) : 0;
  input.stillTime = isStill ? min(input.stillTime + elapsed, rig.tolerances.sleepTime) : 0;
}

/**
 * Whether the rig can do without this frame's steps.
 *
 * @param isPoseFinal Whether the frame's animated pose is solved, with all overrides. If not, it is taken to be unchanged.
 */
export function canRigSleep(input: RigInputSim, isPoseFinal: bool): bool {
  const rig = input.rig;
  const hasStopped = input.stillTime >= rig.tolerances.sleepTime;
  const isOverdue = rig.idleTime >= rig.tolerances.forcedSleepTime;
  if (!hasStopped && !isOverdue) return false;
  for (let i = 0; i < rig.anchors.length && isPoseFinal; i++) {
    if (!rig.animatedPose(rig.anchors[i].body).isSame(rig.anchors[i].current)) return false;
  }
  return (hasStopped && rig.corrections.sleep.permit()) || (isOverdue && rig.corrections.forcedSleep.permit());
}

/** Restarts the wait for sleep, because something other than its anchors is about to move the rig. */
export function wakeRig(input: RigInputSim): void {
  input.stillTime = input.rig.idleTime = 0;
}

function areAnchorsIdle(rig: RigSim): bool {
  // Only bodies that hang from an anchor are watched, so any other keeps the rig awake.
  if (rig.links.length < rig.simulated.length) return false;
  for (let i = 0; i < rig.anchors.length; i++)
    if (!rig.anchors[i].previous.isSame(rig.anchors[i].current)) return false;
  return true;
}

function areChainsStill(input: RigInputSim, front: Packet): bool {
  const rig = input.rig;
  const distance = rig.tolerances.sleepDistance;
  const halfAngle = rig.tolerances.sleepAngle / 2;
  for (let i = 0; i < rig.links.length; i++) {
    const body = rig.links[i].body;
    const pose = resultState(front, rig.world, body.id).pose;
    const start = input.bodies[body.index].sleepPose;
    if (input.stillTime == 0) start.set(pose);
    const cosine = dotQuat(pose.rotation, start.rotation).x();
    if (1 - cosine * cosine > halfAngle * halfAngle) return false;
    if (lengthSquared(pose.position - start.position) > distance * distance) return false;
  }
  return true;
}
