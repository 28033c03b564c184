// A limit acts only once it is passed, so a body that leans on one falls, is pulled back and falls again, for ever.
// A dance hides that jitter. While an anchor is nearly still, its chains go through a low-pass filter instead. The
// filter gives way to large motion, so whatever really moves them, such as wind or a touch, shows at once.
//
// The idle fade is the same filter, with a time constant that keeps growing and without giving way. It brings a swing
// that would never end to its middle, so that a forced sleep does not freeze it at one side.
import { zero } from "../../math/floats";
import { dotQuat } from "../../math/quat";
import { Transform } from "../../math/Transform";
import { lengthSquared } from "../../math/vec3";
import { RigTolerances } from "../RigTolerances";
import { DisplayBody, RigDisplaySim } from "./RigDisplaySim";

/** Filters the poses of the bodies that hang from nearly still anchors. A frame may call it more than once. */
export function filterChains(display: RigDisplaySim): void {
  const rig = display.rig;
  const tolerances = rig.tolerances;
  const elapsed = rig.frame.elapsed;
  const fadeTime = rig.idleTime - tolerances.idleFadeDelay;
  const fades = fadeTime > 0 && rig.corrections.idleFade.permit();
  const filters = rig.corrections.jitterFilter.permit();
  for (let i = 0; i < rig.links.length; i++) {
    const anchorIndex = rig.links[i].body.anchor;
    const weight = display.anchors[anchorIndex].filterWeight;
    if (weight == 0) continue;
    const body = display.of(rig.links[i].body);
    const anchor = display.of(rig.anchors[anchorIndex].body).pose;
    const pose = anchor.inverse() * body.pose;
    const squaredLag = squaredLagOf(pose, body.lastFiltered, tolerances);
    body.filtered = pose;
    const cutoff = fades ? <f32>Infinity : filters ? tolerances.filterCutoff * tolerances.filterCutoff : 0;
    if (!(squaredLag < cutoff)) continue;
    let kept = max<f32>(0, weight - elapsed / tolerances.filterTime) / (squaredLag * squaredLag + 1);
    if (fades) kept = max(kept, 1 - elapsed / (tolerances.idleFadeShare * fadeTime));
    body.filtered = pose.towards(body.lastFiltered, elapsed > 0 ? kept : 1);
    body.pose = anchor * body.filtered;
  }
}

/** Ends a frame, once the anchors have their new velocities. */
export function finishFilter(display: RigDisplaySim): void {
  const rig = display.rig;
  const tolerances = rig.tolerances;
  const wasFiltering = display.isFiltering;
  display.isFiltering = false;
  for (let i = 0; i < rig.anchors.length; i++) {
    if (!rig.anchors[i].hasChains) continue;
    const anchor = display.anchors[i];
    const fadeTime = rig.anchors[i].isNearlyStill(tolerances) ? tolerances.filterFadeIn : -tolerances.filterFadeOut;
    anchor.filterWeight = max<f32>(0, min<f32>(1, anchor.filterWeight + rig.frame.elapsed / fadeTime));
    if (anchor.filterWeight > 0) display.isFiltering = true;
  }
  for (let i = 0; wasFiltering && i < rig.links.length; i++) {
    const body = rig.links[i].body;
    if (display.anchors[body.anchor].filterWeight == 0) forget(display.of(body));
    else display.of(body).lastFiltered = display.of(body).filtered;
  }
}

/** Starts the filter afresh, for a rig that has been put at rest. */
export function resetFilter(display: RigDisplaySim): void {
  for (let i = 0; i < display.anchors.length; i++) display.anchors[i].filterWeight = 1;
  for (let i = 0; i < display.bodies.length; i++) forget(display.bodies[i]);
  display.isFiltering = true;
}

/** Makes the filter take a body's next pose as it is, since no rotation is near a quaternion of zeros. */
function forget(body: DisplayBody): void {
  body.filtered = Transform.of(zero(), zero());
  body.lastFiltered = body.filtered;
}

/** The square of how far the filter lags a pose, in units of the lag at which it gives way. */
function squaredLagOf(pose: Transform, filtered: Transform, tolerances: RigTolerances): f32 {
  const cosine = dotQuat(pose.rotation, filtered.rotation).x();
  return max(
    lengthSquared(pose.position - filtered.position) / (tolerances.filterDistance * tolerances.filterDistance),
    (4 * (1 - cosine * cosine)) / (tolerances.filterAngle * tolerances.filterAngle),
  );
}
