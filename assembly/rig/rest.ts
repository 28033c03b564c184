// A rig whose anchors have not moved for some time, and whose chains have stopped on screen, needs no more steps.
import { dotQuat } from "../math/quat";
import { lengthSquared } from "../math/vec3";
import { Rig } from "./Rig";

/** Seconds. It outlasts the slow end of any swing, and the wait after which a caught skirt slips free. */
const REST_TIME = <f32>2.5;

/** A body has stopped if it stays this near to one pose on screen (units, rad). A tremble on a limit does. */
const STOPPED_DISTANCE = <f32>0.08;
const STOPPED_ANGLE = <f32>0.08;

/** Call it once the anchors have this frame's poses. */
export function updateRest(rig: Rig, elapsed: f32): void {
  rig.stillTime = isStill(rig) ? min(rig.stillTime + elapsed, REST_TIME) : 0;
}

/** Whether a step could be left out. Ask once a frame's animated pose is solved. */
export function isRigAtRest(rig: Rig): bool {
  if (rig.stillTime < REST_TIME) return false;
  for (let i = 0; i < rig.anchors.length; i++) {
    if (!rig.animatedPose(rig.anchors[i].body).isSame(rig.anchors[i].current)) return false;
  }
  return true;
}

/** Something other than its anchors is about to move it. */
export function stirRig(rig: Rig): void {
  rig.stillTime = 0;
}

function isStill(rig: Rig): bool {
  // Only bodies that hang from an anchor are watched.
  if (rig.links.length < rig.simulated.length) return false;
  for (let i = 0; i < rig.anchors.length; i++)
    if (!rig.anchors[i].previous.isSame(rig.anchors[i].current)) return false;
  for (let i = 0; i < rig.links.length; i++) {
    const body = rig.links[i].body;
    if (rig.stillTime == 0) body.stopped = body.shown;
    const cosine = dotQuat(body.shown.rotation, body.stopped.rotation).x();
    if (cosine * cosine < 1 - (STOPPED_ANGLE * STOPPED_ANGLE) / 4) return false;
    if (lengthSquared(body.shown.position - body.stopped.position) > STOPPED_DISTANCE * STOPPED_DISTANCE) return false;
  }
  return true;
}
