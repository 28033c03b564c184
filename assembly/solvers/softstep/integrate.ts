// The soft-step solver's integrator: semi-implicit Euler in substeps.
//
// The substeps add to a body's `delta`, which is added to its pose once in a step. Far from the origin, a substep's
// move would otherwise be lost to rounding.
import { BodySim } from "../../body/BodySim";
import { BodyQuad, Velocityx4 } from "../../body/BodyQuad";
import { StepSettings } from "../../body/StepSettings";
import { TINY, inverseOrZero, one, splat, zero } from "../../math/floats";
import { multiply, normalizeQuat, toRotationVector, unrotate } from "../../math/quat";
import { Transform, Velocity } from "../../math/Transform";
import { Transformx4 } from "../../math/Transformx4";
import { Vec3, dot, lengthSquared, lerp, vec3, vec4 } from "../../math/vec3";
import { Forces } from "../../body/Forces";
import { gyroscopicChange } from "../../body/gyroscopic";

/** The time (s) over which the sleep filter averages a velocity: several periods of a jitter from step to step. */
const SLEEP_FILTER_TIME = <f32>0.1;

/**
 * A body has diverged once its squared distance or speed exceeds this. Products of such lengths still fit in a float.
 */
const DIVERGED_SQUARED = <f32>1e21;

/**
 * Updates the inverse inertias in world axes, and applies the gyroscopic term for the whole step. Twice an implicit
 * half step is the midpoint rule, which conserves both energy and angular momentum well. Any energy that it would add
 * is scaled away. A body with a frozen axis gets no gyroscopic term, since the axis bears that torque.
 */
export function prepareRotations(bodies: BodyQuad, timeStep: f32): void {
  const axes = bodies.rotation.toMatrix();
  const free = bodies.angularFactor;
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

/** Removes a body's frozen axes from its inverse inertia. */
function lockAxes(body: BodySim): void {
  if (!body.hasLockedRotation) return;
  const x = body.lockedAngularResponse(vec3(body.def.angularFactor.x(), 0, 0));
  const y = body.lockedAngularResponse(vec3(0, body.def.angularFactor.y(), 0));
  const z = body.lockedAngularResponse(vec3(0, 0, body.def.angularFactor.z()));
  body.inverseInertiaDiagonal = vec4(x.x(), y.y(), z.z(), body.inverseMoments.w());
  body.inverseInertiaOpposite = vec3(y.z(), z.x(), x.y());
}

/** Computes the velocity increment and the damping factors of a body's substeps, and consumes its `force`. */
export function prepareBody(body: BodySim, forces: Forces, settings: StepSettings, substep: f32): void {
  const def = body.def;
  const time = splat(substep);
  const acceleration = settings.gravity * splat(def.gravityScale) + forces.accelerationOf(body, settings.timeStep);
  const forced = body.responseTo(body.force);
  body.velocityIncrement = Velocity.of((acceleration * def.linearFactor + forced.linear) * time, forced.angular * time);
  body.force = Velocity.rest();
  body.previousPose = body.state.pose;
  body.state.velocity.linear *= def.linearFactor;
  body.dampingFactors = one() / (one() + vec4(def.linearDamping, def.angularDamping, 0, 0) * time);
}

export function integrateVelocity(body: BodySim): void {
  const velocity = body.state.velocity;
  velocity.linear = (velocity.linear + body.velocityIncrement.linear) * body.dampingFactors.xxxx();
  velocity.angular = clampLength(
    (velocity.angular + body.velocityIncrement.angular) * body.dampingFactors.yyyy(),
    body.def.maxAngularSpeed,
  );
}

export function integratePositions(bodies: BodyQuad, substep: f32): void {
  const time = splat(substep);
  const velocity = bodies.velocity;
  const delta = bodies.delta;
  bodies.delta = Transformx4.of(delta.position + velocity.linear * time, delta.rotation.spun(velocity.angular, time));
}

/**
 * Adds a body's `delta` to its pose, and updates its wake counter.
 *
 * @returns False if the body has diverged. It then keeps its old pose, and stops.
 */
export function finalizeBody(body: BodySim, timeStep: f32): bool {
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
  state.velocity.angular = clampLength(state.velocity.angular, body.def.maxAngularSpeed);
  // Sleep is judged by the distance moved, since a body that is leaving an overlap moves without having a velocity.
  const rate = splat(1 / timeStep);
  if (body.def.sleep.delay < Infinity)
    updateWakeCounter(body, Velocity.of(delta.position * rate, toRotationVector(delta.rotation) * rate), timeStep);
  return true;
}

/** Counts a slow body's wake counter down and damps the body, or resets the counter of one that is not slow. */
function updateWakeCounter(body: BodySim, moved: Velocity, timeStep: f32): void {
  const sleep = body.def.sleep;
  const share = splat(sleep.isFiltered ? timeStep / (timeStep + SLEEP_FILTER_TIME) : 1);
  const linear = lerp(body.filteredVelocity.linear, moved.linear, share);
  const angular = lerp(body.filteredVelocity.angular, moved.angular, share);
  body.filteredVelocity = Velocity.of(linear, angular);
  const isSlow =
    sleep.energy > 0
      ? lengthSquared(linear) + twiceRotationalEnergy(body, angular) / body.def.mass < 2 * sleep.energy
      : lengthSquared(linear) < sleep.linearSpeed * sleep.linearSpeed &&
        lengthSquared(angular) < sleep.angularSpeed * sleep.angularSpeed;
  if (!isSlow) {
    body.wakeCounter = max(body.wakeCounter - timeStep, sleep.delay);
    return;
  }
  const kept = splat(1 / (1 + sleep.damping * timeStep));
  body.wakeCounter = max<f32>(0, body.wakeCounter - timeStep);
  body.state.velocity = Velocity.of(body.state.velocity.linear * kept, body.state.velocity.angular * kept);
}

/** Twice the kinetic energy of a body's rotation, at this angular velocity. */
function twiceRotationalEnergy(body: BodySim, angularVelocity: Vec3): f32 {
  const local = unrotate(body.state.pose.rotation, angularVelocity);
  return dot(local, local * body.inertia).x();
}

function clampLength(v: Vec3, maxLength: f32): Vec3 {
  const squared = lengthSquared(v);
  return squared > maxLength * maxLength ? v * splat(maxLength / sqrt(squared)) : v;
}
