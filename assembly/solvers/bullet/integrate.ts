// Semi-implicit Euler for four dynamic bodies at a time, with the damping and the gyroscopic term of the profile.
import { BodySim } from "../../body/BodySim";
import { BodyQuad, Velocityx4 } from "../../body/BodyQuad";
import { ReportKind, report } from "../../protocol/reports";
import { gyroscopicChange } from "../../body/gyroscopic";
import { Floats, one, splat, zero } from "../../math/floats";
import { Vec4, vec4 } from "../../math/vec3";
import { Quatx4 } from "../../math/Quatx4";
import { Vec3x4 } from "../../math/Vec3x4";
import { StepSettings } from "../../body/StepSettings";

/**
 * Bullet's additional damping: if both of a body's squared speeds are below this (units²/s² and rad²/s²), its
 * velocities are multiplied by `STANDSTILL_FACTOR`, which all but stops it.
 */
const STANDSTILL_SPEED_SQUARED = <f32>0.01;
const STANDSTILL_FACTOR = <f32>0.005;

/**
 * Bullet's additional damping: a speed that is below the body's speed loss, read as a speed, falls by this much
 * (units/s or rad/s) in each step.
 */
const SLOW_SPEED_LOSS = <f32>0.005;

/** A body has diverged at this speed (units/s or rad/s). Nothing that a dance does comes within a hundredth of it. */
const DIVERGED_SPEED = <f32>1e6;

/** Bullet's turn error reduction for split impulses: the share of the angular split velocity that turns a body. */
const SPLIT_TURN_SHARE = <f32>0.1;

/**
 * The gyroscopic term depends only on the ratios of the moments of inertia, but takes their cubes. Moments are scaled
 * down to this, so that those do not overflow.
 */
const MAX_GYROSCOPIC_MOMENT = <f32>1e8;

/** Computes a body's damping factors for steps of this length. */
export function setTimeStep(body: BodySim, timeStep: f32): void {
  const linear = body.def.linearSpeedLoss;
  const angular = body.def.angularSpeedLoss;
  body.dampingFactors = vec4(Mathf.pow(1 - linear, timeStep), Mathf.pow(1 - angular, timeStep), linear, angular);
}

/** The shares of a force (x) and of a torque (y) that are left to act on a dynamic body once it has been damped. */
export function forceSharesOf(body: BodySim, settings: StepSettings): Vec4 {
  return settings.profile.dampsForces ? body.dampingFactors : one();
}

/** Applies damping, gravity and the gyroscopic term, and updates the inverse inertias in world axes. */
export function integrateVelocities(bodies: BodyQuad, settings: StepSettings): void {
  const step = splat(settings.timeStep);
  const axes = bodies.rotation.toMatrix();
  bodies.storeInverseInertia(bodies.inverseInertiaAt(axes));
  const profile = settings.profile;
  const velocity = bodies.velocity;
  const damping = bodies.dampingFactors;
  const linear = velocity.linear * damping.x;
  const angular = velocity.angular * damping.y;
  if (profile.maxTurn < Infinity)
    angular.set(
      angular * (splat(profile.maxTurn / settings.timeStep) / velocity.angular.lengthSquared().sqrt()).min(one()),
    );
  if (profile.hasLowSpeedDamping) {
    const isStill = linear.lengthSquared().max(angular.lengthSquared()) < splat(STANDSTILL_SPEED_SQUARED);
    const factor = isStill.choose(splat(STANDSTILL_FACTOR), one());
    linear.set(dampSlowSpeed(linear * factor, damping.z));
    angular.set(dampSlowSpeed(angular * factor, damping.w));
  }
  if (profile.hasGyroscopicTerm) {
    const inertia = bodies.inertia;
    const moments = inertia * (splat(MAX_GYROSCOPIC_MOMENT) / inertia.largest()).min(one());
    angular.set(angular + axes * gyroscopicChange(axes.transposedTimes(angular), moments, step));
  }
  const fall = Vec3x4.repeat(settings.gravity * step) * (profile.dampsForces ? damping.x : one());
  bodies.velocity = Velocityx4.of(linear + fall, angular);
}

function dampSlowSpeed(velocity: Vec3x4, threshold: Floats): Vec3x4 {
  const speed = velocity.lengthSquared().sqrt();
  return velocity * (speed < threshold).choose((one() - splat(SLOW_SPEED_LOSS) / speed).max(zero()), one());
}

/** Moves the bodies by their velocities and their split velocities, and clears the split velocities. */
export function integratePositions(bodies: BodyQuad, timeStep: f32): void {
  const step = splat(timeStep);
  const velocity = bodies.velocity;
  const split = bodies.splitVelocity;
  const rotation = bodies.rotation;
  if ((split.linear.lengthSquared() + split.angular.lengthSquared() > zero()).any()) {
    rotation.set(rotation.spun(split.angular, step * splat(SPLIT_TURN_SHARE)));
    bodies.splitVelocity = Velocityx4.of(Vec3x4.zero(), Vec3x4.zero());
  }
  const position = bodies.position + (velocity.linear + split.linear) * step;
  const turned = rotation.spun(velocity.angular, step);

  // A body that has diverged stays where it was, and stops.
  const speeds = velocity.linear.lengthSquared() + velocity.angular.lengthSquared();
  const isValid =
    (speeds < splat(DIVERGED_SPEED * DIVERGED_SPEED)) &
    (position.lengthSquared() + turned.dot(turned) < splat(Infinity));
  if (isValid.bits() != 0b1111) {
    for (let lanes = ~isValid.bits() & 0b1111; lanes; lanes &= lanes - 1)
      report(ReportKind.Rescue, bodies.lane(ctz(lanes)).def.tag);
    position.set(Vec3x4.choose(isValid, position, bodies.position));
    turned.set(Quatx4.choose(isValid, turned, bodies.rotation));
    bodies.velocity = Velocityx4.of(velocity.linear & isValid, velocity.angular & isValid);
    bodies.splitVelocity = Velocityx4.of(Vec3x4.zero(), Vec3x4.zero());
  }
  bodies.position = position;
  bodies.rotation = turned;
}
