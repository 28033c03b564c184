// A limit acts only once it is passed, so a body that leans on one falls, is pulled back and falls again, for ever.
// A dance hides that tremble. While an anchor is nearly still, its chains are smoothed on screen instead: the solver
// runs on untouched, and whatever really moves them, such as wind or a touch, shows at once.
import { zero } from "../math/floats";
import { dotQuat } from "../math/quat";
import { Transform } from "../math/Transform";
import { lengthSquared } from "../math/vec3";
import { lullOf } from "./rest";
import { Anchor, Rig } from "./Rig";

/** An anchor is nearly still below these speeds (units/s, rad/s), which breathing keeps to. */
const STILL_SPEED = <f32>0.5;
const STILL_SPIN = <f32>0.15;

/** Smoothing fades in and out over these times (s). */
const FADE_IN = <f32>1;
const FADE_OUT = <f32>0.1;

/** The time constant of the smoothing (s). */
const SMOOTHING_TIME = <f32>0.5;

/** Smoothing gives way at this lag (units, rad), of which a tremble is a fraction. It leaves 0.57 of it at most. */
const YIELDING_DISTANCE = <f32>0.2;
const YIELDING_ANGLE = <f32>0.2;

/** At this square of that lag or more, a pose is taken as it is. */
const LEAP = <f32>9;

/** A lull smooths over this share of its own length, and gives way to nothing: a swing fades to its middle. */
const LULL_SHARE = <f32>0.5;

/** Smooths the `shown` poses of the bodies that hang from calm anchors. A frame may call it more than once. */
export function smoothChains(rig: Rig, elapsed: f32): void {
  const lull = lullOf(rig);
  for (let i = 0; i < rig.links.length; i++) {
    const body = rig.links[i].body;
    const anchor = rig.anchors[body.carrier];
    if (anchor.calm == 0) continue;
    const pose = anchor.shown.inverse() * body.shown;
    const cosine = dotQuat(pose.rotation, body.lastSmoothed.rotation).x();
    const squaredLag = max(
      lengthSquared(pose.position - body.lastSmoothed.position) / (YIELDING_DISTANCE * YIELDING_DISTANCE),
      (4 * (1 - cosine * cosine)) / (YIELDING_ANGLE * YIELDING_ANGLE),
    );
    body.smoothed = pose;
    if (!(squaredLag < (lull > 0 ? Infinity : LEAP))) continue;
    let kept = max<f32>(0, anchor.calm - elapsed / SMOOTHING_TIME) / (squaredLag * squaredLag + 1);
    if (lull > 0) kept = max(kept, 1 - elapsed / (LULL_SHARE * lull));
    body.smoothed = pose.towards(body.lastSmoothed, elapsed > 0 ? kept : 1);
    body.shown = anchor.shown * body.smoothed;
  }
}

/** Ends a frame, once the anchors have their new velocities. */
export function updateCalm(rig: Rig, elapsed: f32): void {
  if (rig.isCalm)
    for (let i = 0; i < rig.links.length; i++) rig.links[i].body.lastSmoothed = rig.links[i].body.smoothed;
  rig.isCalm = false;
  for (let i = 0; i < rig.anchors.length; i++) {
    const anchor = rig.anchors[i];
    if (!anchor.carriesBodies) continue;
    anchor.calm = max<f32>(0, min<f32>(1, anchor.calm + elapsed * (isStill(anchor) ? 1 / FADE_IN : -1 / FADE_OUT)));
    if (anchor.calm > 0) rig.isCalm = true;
  }
}

/** Starts the smoothing afresh, for a rig at rest. */
export function resetCalm(rig: Rig): void {
  for (let i = 0; i < rig.anchors.length; i++) rig.anchors[i].calm = 1;
  for (let i = 0; i < rig.bodies.length; i++) {
    // No rotation is near this one, so the first pose is taken as it is.
    rig.bodies[i].smoothed = Transform.of(zero(), zero());
    rig.bodies[i].lastSmoothed = rig.bodies[i].smoothed;
  }
  rig.isCalm = true;
}

export function isStill(anchor: Anchor): bool {
  const velocity = anchor.velocity;
  return (
    lengthSquared(velocity.linear) < STILL_SPEED * STILL_SPEED &&
    lengthSquared(velocity.angular) < STILL_SPIN * STILL_SPIN
  );
}
