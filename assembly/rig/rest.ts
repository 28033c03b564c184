// A rig whose anchors have not moved for some time, and whose chains have stopped on screen, needs no more steps.
import { dotQuat } from "../math/quat";
import { lengthSquared } from "../math/vec3";
import { Rig } from "./Rig";

/** Seconds. It outlasts the slow end of any swing, and the wait after which a caught skirt slips free. */
const REST_TIME = <f32>2.5;

/** A body has stopped if it stays this near to one pose on screen (units, rad). A tremble on a limit does. */
const STOPPED_DISTANCE = <f32>0.08;
const STOPPED_ANGLE = <f32>0.08;

/**
 * Some chains never stop, under Bullet either: an undamped weight, or a cloak caught between its limits and an arm.
 * From the first of these times (s) of an idle rig they are lulled on screen, and at the second they count as stopped.
 */
const LULL_TIME = <f32>8;
const LONGEST_SWAY = <f32>12;

/** Seconds for which the rig's chains have been lulled. */
export function lullOf(rig: Rig): f32 {
  return max<f32>(0, rig.idleTime - LULL_TIME);
}

/** Call it once the anchors have this frame's poses. */
export function updateRest(rig: Rig, elapsed: f32): void {
  const isIdle = areAnchorsStill(rig);
  rig.idleTime = isIdle ? min(rig.idleTime + elapsed, LONGEST_SWAY) : 0;
  rig.stillTime = isIdle && areChainsStill(rig) ? min(rig.stillTime + elapsed, REST_TIME) : 0;
}

/** Whether a step could be left out. Ask once a frame's animated pose is solved. */
export function isRigAtRest(rig: Rig): bool {
  if (rig.stillTime < REST_TIME && rig.idleTime < LONGEST_SWAY) return false;
  for (let i = 0; i < rig.anchors.length; i++) {
    if (!rig.animatedPose(rig.anchors[i].body).isSame(rig.anchors[i].current)) return false;
  }
  return true;
}

/** Something other than its anchors is about to move it. */
export function stirRig(rig: Rig): void {
  rig.stillTime = rig.idleTime = 0;
}

function areAnchorsStill(rig: Rig): bool {
  // Only bodies that hang from an anchor are watched.
  if (rig.links.length < rig.simulated.length) return false;
  for (let i = 0; i < rig.anchors.length; i++)
    if (!rig.anchors[i].previous.isSame(rig.anchors[i].current)) return false;
  return true;
}

function areChainsStill(rig: Rig): bool {
  for (let i = 0; i < rig.links.length; i++) {
    const body = rig.links[i].body;
    if (rig.stillTime == 0) body.stopped = body.shown;
    const cosine = dotQuat(body.shown.rotation, body.stopped.rotation).x();
    if (cosine * cosine < 1 - (STOPPED_ANGLE * STOPPED_ANGLE) / 4) return false;
    if (lengthSquared(body.shown.position - body.stopped.position) > STOPPED_DISTANCE * STOPPED_DISTANCE) return false;
  }
  return true;
}
