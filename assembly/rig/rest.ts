// A rig whose anchors have not moved for some time, and whose chains have stopped on screen, needs no more steps.
import { Transform } from "../math/Transform";
import { dotQuat } from "../math/quat";
import { lengthSquared } from "../math/vec3";
import { Rig } from "./Rig";

/** Seconds. It outlasts the slow end of any swing, and the wait after which a caught skirt slips free. */
const REST_TIME = <f32>2.5;

/** Chains have stopped below these speeds (units/s, rad/s), which leave room for what the smoothing lets through of a tremble. */
const STOPPED_SPEED = <f32>0.15;
const STOPPED_SPIN = <f32>0.15;

/** Call it once the anchors have this frame's poses, and before the smoothed poses become the last ones. */
export function updateRest(rig: Rig, elapsed: f32): void {
  rig.stillTime = isStill(rig, elapsed) ? min(rig.stillTime + elapsed, REST_TIME) : 0;
}

/** Whether a step could be left out. Ask once a frame's animated pose is solved. */
export function isRigAtRest(rig: Rig): bool {
  if (rig.stillTime < REST_TIME) return false;
  for (let i = 0; i < rig.anchors.length; i++) {
    if (!isSame(rig.animatedPose(rig.anchors[i].body), rig.anchors[i].current)) return false;
  }
  return true;
}

/** Something other than its anchors is about to move it. */
export function stirRig(rig: Rig): void {
  rig.stillTime = 0;
}

function isStill(rig: Rig, elapsed: f32): bool {
  // Only bodies that hang from an anchor are watched.
  if (rig.links.length < rig.simulated.length) return false;
  for (let i = 0; i < rig.anchors.length; i++)
    if (!isSame(rig.anchors[i].previous, rig.anchors[i].current)) return false;
  const farthest = STOPPED_SPEED * elapsed;
  const halfTurn = (STOPPED_SPIN * elapsed) / 2;
  for (let i = 0; i < rig.links.length && elapsed > 0; i++) {
    const now = rig.links[i].body.smoothed;
    const last = rig.links[i].body.lastSmoothed;
    const turn = now.rotation - last.rotation.timesSign(dotQuat(now.rotation, last.rotation));
    if (lengthSquared(now.position - last.position) > farthest * farthest) return false;
    if (dotQuat(turn, turn).x() > halfTurn * halfTurn) return false;
  }
  return true;
}

function isSame(a: Transform, b: Transform): bool {
  return (a.position.xyz().equals(b.position.xyz()) & a.rotation.equals(b.rotation)).bits() == 0b1111;
}
