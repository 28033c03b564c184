// The free motion of bodies that are not tuned: semi-implicit Euler in substeps.
//
// The substeps add to a body's `delta`, and its pose takes that once. Far from the origin, a substep's move would
// otherwise be lost to rounding.
import { Body } from "../../body/Body";
import { BodyQuad, Velocityx4 } from "../../body/BodyQuad";
import { StepSettings } from "../../body/StepSettings";
import { TINY, inverseOrZero, one, splat, zero } from "../../math/floats";
import { multiply, normalizeQuat, toRotationVector } from "../../math/quat";
import { Transform, Velocity } from "../../math/Transform";
import { Transformx4 } from "../../math/Transformx4";
import { Vec3, lengthSquared, lerp, vec3, vec4 } from "../../math/vec3";
import { Forces } from "../../body/Forces";
import { gyroscopicChange } from "../../body/gyroscopic";

/** The time (s) over which a filtered velocity is averaged. */
const SLEEP_FILTER_TIME = <f32>0.1;

/** A body has run away once its distance or speed is past the root of this. Squares of such numbers still fit. */
const DIVERGED_SQUARED = <f32>1e21;

/**
 * Brings the bodies' response up to date, and applies the gyroscopic term for the whole step. Twice an implicit half
 * step is the midpoint rule, which keeps both energy and angular momentum well. What energy it would add is taken off.
 * A body with a frozen axis has no such term: the axis bears it.
 */
export function prepareRotations(bodies: BodyQuad, timeStep: f32): void {
  const axes = bodies.rotation.toMatrix();
  const free = bodies.freeTurns;
  const isFree = free.x * free.y * free.z > zero();
  bodies.storeInverseInertia(bodies.inverseInertiaAt(axes));
  if (isFree.bits() != 0b1111) for (let lane = 0; lane < 4; lane++) lockAxes(bodies.lane(lane));

  const velocity = bodies.velocity;
  const inertia = bodies.inertia * inverseOrZero(bodies.inertia.largest());
  const before = axes.transposedTimes(velocity.angular.times(free));
  const after = before + gyroscopicChange(before, inertia, splat(timeStep / 2) & isFree) * splat(2);
  const gain = (after.dot(after.times(inertia)) + splat(TINY)) / (before.dot(before.times(inertia)) + splat(TINY));
  bodies.velocity = Velocityx4.of(velocity.linear, (axes * after).times(free) * (one() / gain.max(one()).sqrt()));
}

function lockAxes(body: Body): void {
  if (!body.hasLockedRotation) return;
  const x = body.lockedAngularResponse(vec3(body.def.freeTurns.x(), 0, 0));
  const y = body.lockedAngularResponse(vec3(0, body.def.freeTurns.y(), 0));
  const z = body.lockedAngularResponse(vec3(0, 0, body.def.freeTurns.z()));
  body.inverseInertiaDiagonal = vec4(x.x(), y.y(), z.z(), body.inverseMoments.w());
  body.inverseInertiaOpposite = vec3(y.z(), z.x(), x.y());
}

/** Works out what each substep adds to a body's velocity and takes from it, and spends its load. */
export function prepareBody(body: Body, forces: Forces, settings: StepSettings, substep: f32): void {
  const def = body.def;
  const time = splat(substep);
  const acceleration = settings.gravity * splat(def.gravityScale) + forces.accelerationOf(body, settings.timeStep);
  const forced = body.responseTo(body.force);
  body.velocityIncrement = Velocity.of((acceleration * def.freeMoves + forced.linear) * time, forced.angular * time);
  body.force = Velocity.rest();
  body.previousPose = body.state.pose;
  body.state.velocity.linear *= def.freeMoves;
  body.dampingFactors = one() / (one() + vec4(def.linearDamping, def.angularDamping, 0, 0) * time);
}

export function integrateVelocity(body: Body): void {
  const velocity = body.state.velocity;
  velocity.linear = (velocity.linear + body.velocityIncrement.linear) * body.dampingFactors.xxxx();
  velocity.angular = clampLength(
    (velocity.angular + body.velocityIncrement.angular) * body.dampingFactors.yyyy(),
    body.def.maxSpin,
  );
}

export function integratePositions(bodies: BodyQuad, substep: f32): void {
  const time = splat(substep);
  const velocity = bodies.velocity;
  const delta = bodies.delta;
  bodies.delta = Transformx4.of(delta.position + velocity.linear * time, delta.rotation.spun(velocity.angular, time));
}

/** Moves a body by its progress. Returns false if that would take it out of the finite numbers: it then only stops. */
export function finalizeBody(body: Body, timeStep: f32): bool {
  const state = body.state;
  const delta = Transform.of(body.delta.position, body.delta.rotation);
  const pose = Transform.of(
    state.pose.position + delta.position,
    normalizeQuat(multiply(delta.rotation, state.pose.rotation)),
  );
  body.delta = Transform.identity();
  const size = pose.position.abs() + pose.rotation.abs() + state.velocity.linear.abs() + state.velocity.angular.abs();
  if (!(lengthSquared(size) < DIVERGED_SQUARED)) {
    body.stop();
    return false;
  }
  state.pose = pose;
  state.velocity.angular = clampLength(state.velocity.angular, body.def.maxSpin);
  // How far it has moved also shows a body that is being pushed out of overlap, which has no velocity.
  const rate = splat(1 / timeStep);
  if (body.def.sleep.delay < Infinity)
    updateWakeCounter(body, Velocity.of(delta.position * rate, toRotationVector(delta.rotation) * rate), timeStep);
  return true;
}

/** Runs a slow body's wake counter down, and winds a fast one's up again. */
function updateWakeCounter(body: Body, moved: Velocity, timeStep: f32): void {
  const sleep = body.def.sleep;
  const share = splat(sleep.isFiltered ? timeStep / (timeStep + SLEEP_FILTER_TIME) : 1);
  const linear = lerp(body.filteredVelocity.linear, moved.linear, share);
  const angular = lerp(body.filteredVelocity.angular, moved.angular, share);
  body.filteredVelocity = Velocity.of(linear, angular);
  const isSlow =
    sleep.energy > 0
      ? lengthSquared(linear) + body.twiceRotationalEnergy(angular) / body.def.mass < 2 * sleep.energy
      : lengthSquared(linear) < sleep.speed * sleep.speed && lengthSquared(angular) < sleep.spin * sleep.spin;
  if (!isSlow) {
    body.wakeCounter = max(body.wakeCounter - timeStep, sleep.delay);
    return;
  }
  const kept = splat(1 / (1 + sleep.damping * timeStep));
  body.wakeCounter = max<f32>(0, body.wakeCounter - timeStep);
  body.state.velocity = Velocity.of(body.state.velocity.linear * kept, body.state.velocity.angular * kept);
}

function clampLength(v: Vec3, maxLength: f32): Vec3 {
  const squared = lengthSquared(v);
  return squared > maxLength * maxLength ? v * splat(maxLength / sqrt(squared)) : v;
}
