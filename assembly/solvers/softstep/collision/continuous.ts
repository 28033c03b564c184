// Continuous collision detection by motion clamping. A body that has moved too far for its contacts to have seen what
// lay ahead is put back on its path, just short of the first impact. It keeps its velocity, and meets the obstacle as a
// contact in the next step.
import { newList } from "../../../base/Buffer";
import { StepSettings } from "../../../body/StepSettings";
import { Bounds } from "../../../math/Bounds";
import { splat } from "../../../math/floats";
import { Vec3, lengthSquared } from "../../../math/vec3";
import { sweep } from "../../../geometry/cast";
import { boundsOf } from "../../../geometry/measure";
import { Collider } from "../../../body/Collider";
import { JointFilter } from "./JointFilter";
import { BroadPhase, shouldCollide } from "./BroadPhase";
import { TOUCH_DISTANCE } from "../tolerances";

const fast = newList<Collider>();

/**
 * Clamps the moves of fast bodies. Call it once the bodies have moved. `updateMovedBounds` must follow, and renews the
 * frames and bounds of their colliders.
 */
export function sweepFastBodies(broadPhase: BroadPhase, jointFilter: JointFilter, settings: StepSettings): void {
  const colliders = broadPhase.dynamic;
  fast.clear();
  for (let i = 0; i < colliders.length; i++) {
    const collider = colliders[i];
    const body = collider.body;
    if (body.isAsleep || collider.def.isTrigger) continue;
    const threshold = body.def.ccdThreshold < 0 ? collider.innerRadius : body.def.ccdThreshold * settings.timeStep;
    if (lengthSquared(moveOf(collider)) > threshold * threshold) fast.push(collider);
  }
  // Two fast bodies may meet where neither one's bounds have been, so each is found along its whole path for a while.
  for (let i = 0; i < fast.length; i++) broadPhase.setFatBounds(fast[i], boundsOf(fast[i]).swept(moveOf(fast[i])));
  for (let i = 0; i < fast.length; i++) moveToTimeOfImpact(fast[i], broadPhase, jointFilter, settings.meter);
  for (let i = 0; i < fast.length; i++) fast[i].fatBounds = Bounds.empty();
}

/** How far a collider's origin has moved since its frame was last updated. */
function moveOf(collider: Collider): Vec3 {
  return collider.body.state.pose.point(collider.def.pose.position) - collider.frame.origin;
}

function moveToTimeOfImpact(collider: Collider, broadPhase: BroadPhase, jointFilter: JointFilter, meter: f32): void {
  const body = collider.body;
  const move = moveOf(collider);
  const ids = broadPhase.find(boundsOf(collider), move, true);
  let first = <f32>1;
  let firstMove = move;
  for (let i = 0; i < ids.length; i++) {
    const other = broadPhase.collider(ids[i]);
    if (other.def.isTrigger || !shouldCollide(collider, other) || jointFilter.has(body, other.body)) continue;
    if (other.body.isDynamic && other.body.def.dominance < body.def.dominance) continue;
    const relative = move - moveOf(other);
    const fraction = sweep(collider, relative, other, TOUCH_DISTANCE * meter);
    if (fraction >= first) continue;
    first = fraction;
    firstMove = relative;
  }
  body.state.pose.position -= firstMove * body.def.linearFactor * splat(1 - first);
}
