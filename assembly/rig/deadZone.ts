// An anchor that strays from its expected path drags its chains along through the joints: that is the sway. The dead
// zone is how far it may stray in a step. Anything more is no motion that hair could follow, but a seek, a cut or a
// sudden override, so the chains are teleported: moved rigidly, feeling a nudge at most.
//
// Distances between poses are measured in dead zones, which weighs a shift and a turn alike.
import { conjugate, dotQuat, multiply, toRotationVector } from "../math/quat";
import { Transform } from "../math/Transform";
import { lengthSquared } from "../math/vec3";
import { PoseHistory } from "./PoseHistory";
import { RigTolerances } from "./RigTolerances";

/** A rigid motion that an anchor's chains are to make without feeling it. */
@value
export class Teleport {
  motion: Transform;
  isNeeded: bool;
}

/** How far apart two poses are, in dead zones. */
export function zonesBetween(from: Transform, to: Transform, tolerances: RigTolerances): f32 {
  const turn = toRotationVector(multiply(to.rotation, conjugate(from.rotation)));
  return max(
    sqrt(lengthSquared(to.position - from.position)) / tolerances.deadZoneDistance,
    sqrt(lengthSquared(turn)) / tolerances.deadZoneAngle,
  );
}

/** Whether two poses are more than `zones` apart. It takes half an angle for its sine, and so needs no arc tangent. */
export function areApart(from: Transform, to: Transform, zones: f32, tolerances: RigTolerances): bool {
  const distance = tolerances.deadZoneDistance * zones;
  const halfAngle = (tolerances.deadZoneAngle * zones) / 2;
  const cosine = dotQuat(to.rotation, from.rotation).x();
  return (
    lengthSquared(to.position - from.position) > distance * distance || 1 - cosine * cosine > halfAngle * halfAngle
  );
}

/** Whether `zonesBetween` is above `zones`. Most poses pass the quick test, in which an angle counts for over half. */
export function exceedsZones(from: Transform, to: Transform, zones: f32, tolerances: RigTolerances): bool {
  return areApart(from, to, zones / 2, tolerances) && zonesBetween(from, to, tolerances) > zones;
}

/** Whether a pose is worth a reset: far both from the last one, and from where that was heading in this time (s). */
export function isDisplaced(history: PoseHistory, pose: Transform, elapsed: f32, tolerances: RigTolerances): bool {
  const zones = tolerances.resetZones;
  return (
    areApart(history.current, pose, zones, tolerances) &&
    areApart(history.expectedAfter(elapsed), pose, zones, tolerances)
  );
}

/**
 * Works out the teleport for an anchor that was expected at one pose and is at another.
 *
 * @param zones How far it may stray. At 0 its chains follow it rigidly.
 * @param straySteps For how many steps it has already been straying. Once that lasts, it has really changed its
 *   speed, and its chains gain a dead zone's speed in each step until they have caught up.
 */
export function measureTeleport(
  teleport: Teleport,
  expected: Transform,
  actual: Transform,
  zones: f32,
  straySteps: f32,
  tolerances: RigTolerances,
): void {
  teleport.isNeeded = areApart(expected, actual, zones, tolerances);
  if (!teleport.isNeeded) return;

  const stray = zonesBetween(expected, actual, tolerances);
  const isCut = stray > tolerances.cutZones * zones && straySteps < tolerances.cutSteps;
  const lastingShare = straySteps < tolerances.lastingSteps ? <f32>0 : min<f32>(zones, 1);
  const felt = isCut ? <f32>0 : zones * (straySteps == 0 ? tolerances.nudgeZones : lastingShare);
  teleport.motion = expected.towards(actual, stray > felt ? 1 - felt / stray : 0) * expected.inverse();
}
