// Four manifolds, solved in substeps (Macklin et al., Small Steps in Physics Simulation, 2019) with a biased pass and a
// relaxing pass (Catto, Solver2D, 2024). In its own frame, whose Z is the normal, a manifold has six speeds:
//
//   normal speeds     (Ωx, Ωy, uz)   a point at (x, y) separates at g · (Ωx, Ωy, uz), with g = (y, −x, 1)
//   friction speeds   (ux, uy, Ωz)   held at zero by a force of at most μ N, and a torque of at most μ N · lever
//
// A pass gathers the six, works on them alone through their 6 × 6 response, and scatters one linear and one angular
// impulse. Four points then cost little more than one.
import { Velocityx4 } from "../../body/BodyQuad";
import { ManifoldQuad } from "./collision/Manifold";
import { MAX_DEPENETRATION_SPEED, RESTITUTION_THRESHOLD } from "./tolerances";
import { Memory } from "../../base/memory";
import { Floats, TINY, inverseOrZero, one, splat, zero } from "../../math/floats";
import { Mat3x4 } from "../../math/Mat3x4";
import { Symmetricx4 } from "../../math/Symmetricx4";
import { Transformx4 } from "../../math/Transformx4";
import { Vec3x4 } from "../../math/Vec3x4";
import { Vec4x4 } from "../../math/Vec4x4";
import { PointJacobian } from "./PointJacobian";
import { Substep } from "./Substep";

/** The error reduction (Baumgarte factor): the share of an overlap that one substep removes. */
const ERROR_REDUCTION = <f32>0.06;

/**
 * The share of its impulse that a point in overlap keeps in a substep. The loss makes the contact a very stiff, damped
 * spring. The loss must exceed half of `ERROR_REDUCTION`: otherwise the impulse lags the overlap, and a stack sways
 * more and more.
 */
const IMPULSE_RETENTION = <f32>0.96;

/**
 * A point gets no impulse if its inverse effective mass is below this share of its bodies' largest inverse mass. Its
 * normal then lies along frozen axes, and separating it would fling the bodies sideways.
 */
const MIN_RESPONSE = <f32>1e-3;

/** The number of passes over a manifold's points in a bounce: enough for a box that lands flat to leave flat. */
const RESTITUTION_PASSES = 8;

/** Friction impulses are squared at this scale, a power of two, so that those on a mass of 1e20 do not overflow. */
const FRICTION_SCALE = <f32>(1.0 / 4096);

/** The normal constraint of one point, in each of four manifolds. */
@value
class PointRow {
  /** The first two components of the point's Jacobian g = (y, −x, 1). */
  leverX: Floats;
  leverY: Floats;
  /** What a unit impulse at this point adds to the normal speeds. */
  responseColumn: Vec3x4;
  mass: Floats;
  distance: Floats;
  impulse: Floats;
  /** The distance between the surfaces when the step began. */
  baseDistance: Floats;
  /** The sum of the impulses of the step's substeps so far. */
  totalImpulse: Floats;
  /** The speed at which the point must separate after an impact. */
  restitutionSpeed: Floats;

  speedOf(normalSpeeds: Vec3x4): Floats {
    return normalSpeeds.x * this.leverX + normalSpeeds.y * this.leverY + normalSpeeds.z;
  }

  /** An impulse at this point, as angular impulses about X and Y and an impulse along Z. */
  generalized(impulse: Floats): Vec3x4 {
    return Vec3x4.of(this.leverX * impulse, this.leverY * impulse, impulse);
  }

  /** Solves the point for a separating speed. It adds the effect to `normalSpeeds`, and the impulse to `applied`. */
  solveNormal(target: Floats, retention: Floats, normalSpeeds: Vec3x4, applied: Vec3x4): void {
    const impulse = ((this.impulse + (target - this.speedOf(normalSpeeds)) * this.mass) * retention).max(zero());
    const change = impulse - this.impulse;
    this.impulse = impulse;
    normalSpeeds.set(normalSpeeds + this.responseColumn * change);
    applied.set(applied + this.generalized(change));
  }
}

/** The contact constraints of four manifolds that share no dynamic body, a manifold to a lane. */
@unmanaged
export class ManifoldBatch {
  private jacobian: PointJacobian;
  private axes: Mat3x4;
  /** What angular impulses about X and Y and an impulse along Z add to the friction speeds. */
  private frictionByNormal: Mat3x4;
  /** What impulses along X and Y add to Ωz, the speed of twisting about the normal. */
  private twistByX: Floats;
  private twistByY: Floats;
  private slideMass: Floats;
  private twistMass: Floats;
  private friction: Floats;
  private twistLever: Floats;
  /** The friction impulses along X and Y, and the angular one about Z. */
  private frictionImpulse: Vec3x4;
  /** The largest number of points in any of the four manifolds. */
  private count: i32;
  hasRestitution: bool;
  private point0: PointRow;
  private point1: PointRow;
  private point2: PointRow;
  private point3: PointRow;

  prepare(manifolds: ManifoldQuad, substep: Substep): void {
    const m0 = manifolds.a;
    const m1 = manifolds.b;
    const m2 = manifolds.c;
    const m3 = manifolds.d;
    const a = this.jacobian.a;
    const b = this.jacobian.b;
    a.assign(m0.bodyA, m1.bodyA, m2.bodyA, m3.bodyA);
    b.assign(m0.bodyB, m1.bodyB, m2.bodyB, m3.bodyB);
    const dominanceA = a.bodies.dominance;
    const dominanceB = b.bodies.dominance;
    if (i32x4.ne(dominanceA, dominanceB).any()) {
      a.keepMovableWhere(i32x4.le_s(dominanceA, dominanceB) | i32x4.eq(b.bodies.isDynamic, zero()));
      b.keepMovableWhere(i32x4.le_s(dominanceB, dominanceA) | i32x4.eq(a.bodies.isDynamic, zero()));
    }

    const frameA = Transformx4.gather(m0.frameA, m1.frameA, m2.frameA, m3.frameA).turnedBy(a.bodies.rotation);
    const frameB = Transformx4.gather(m0.frameB, m1.frameB, m2.frameB, m3.frameB).turnedBy(b.bodies.rotation);
    const between = b.bodies.position - a.bodies.position;
    const drift = between + frameB.position - frameA.position;
    const turn = frameB.rotation * frameA.rotation.conjugate();
    this.axes = frameA.rotation.toMatrix();
    a.offset = between + frameB.position + Vec3x4.gather(m0.lead, m1.lead, m2.lead, m3.lead);
    b.offset = frameB.position;
    const normalDrift = this.normalSpeedsOf(Velocityx4.of(drift, turn.vector * splat(2).timesSign(turn.w)));
    const response = this.prepareResponse();

    const minResponse = ((a.inverseMassByAxis + b.inverseMassByAxis).largest() * splat(MIN_RESPONSE)).max(splat(TINY));
    const time = splat(substep.time);
    const forces = Vec4x4.transpose(m0.frictionForce, m1.frictionForce, m2.frictionForce, m3.frictionForce);
    this.frictionImpulse = forces.xyz() * time;
    this.twistLever = forces.w;
    this.friction = f32x4(m0.friction, m1.friction, m2.friction, m3.friction);
    this.count = max(max(m0.count, m1.count), max(m2.count, m3.count));
    for (let i = 0; i < this.count; i++) {
      const point = this.point(i);
      point.leverX = Vec4x4.column(m0.y, m1.y, m2.y, m3.y, i);
      point.leverY = -Vec4x4.column(m0.x, m1.x, m2.x, m3.x, i);
      point.responseColumn = response * point.generalized(one());
      const own = point.speedOf(point.responseColumn);
      point.mass = (one() / own) & (own > minResponse);
      const distance = Vec4x4.column(m0.distances, m1.distances, m2.distances, m3.distances, i);
      point.baseDistance = point.distance = distance + point.speedOf(normalDrift);
      point.impulse = Vec4x4.column(m0.normalForces, m1.normalForces, m2.normalForces, m3.normalForces, i) * time;
      point.totalImpulse = zero();
    }
    const restitution = f32x4(m0.restitution, m1.restitution, m2.restitution, m3.restitution);
    this.hasRestitution = (restitution > zero()).any();
    if (this.hasRestitution) this.prepareRestitution(restitution, substep);
  }

  @inline warmStart(): void {
    const normalImpulses = Vec3x4.zero();
    for (let i = 0; i < this.count; i++)
      normalImpulses.set(normalImpulses + this.point(i).generalized(this.point(i).impulse));
    this.apply(normalImpulses, this.frictionImpulse, this.jacobian.a.bodies.velocity, this.jacobian.b.bodies.velocity);
  }

  /** The biased pass, before the bodies move. It also gives them the speed that removes overlap. */
  solve(substep: Substep): void {
    const a = this.jacobian.a.bodies.velocity;
    const b = this.jacobian.b.bodies.velocity;
    const relative = this.jacobian.relative(a, b);
    const normalSpeeds = this.normalSpeedsOf(relative);
    const applied = Vec3x4.zero();
    const maxSpeed = splat(MAX_DEPENETRATION_SPEED * substep.meter);
    let normalImpulse = zero();
    for (let i = 0; i < this.count; i++) {
      const point = this.point(i);
      const closing = point.distance * splat(-substep.rate);
      const isApart = point.distance > zero();
      const target = isApart.choose(closing, (closing * splat(ERROR_REDUCTION)).min(maxSpeed));
      point.solveNormal(target, isApart.choose(one(), splat(IMPULSE_RETENTION)), normalSpeeds, applied);
      normalImpulse += point.impulse;
    }
    this.apply(applied, this.solveFriction(relative, applied, normalImpulse), a, b);
  }

  /** The relaxing pass, after the bodies have moved. It takes back the speed that the bias gave them. */
  relax(substep: Substep): void {
    const jacobian = this.jacobian;
    const moved = this.normalSpeedsOf(jacobian.relative(jacobian.a.bodies.smallDelta, jacobian.b.bodies.smallDelta));
    const a = jacobian.a.bodies.velocity;
    const b = jacobian.b.bodies.velocity;
    const relative = jacobian.relative(a, b);
    const normalSpeeds = this.normalSpeedsOf(relative);
    const applied = Vec3x4.zero();
    let normalImpulse = zero();
    for (let i = 0; i < this.count; i++) {
      const point = this.point(i);
      point.distance = point.baseDistance + point.speedOf(moved);
      point.solveNormal(point.distance.max(zero()) * splat(-substep.rate), one(), normalSpeeds, applied);
      point.totalImpulse += point.impulse;
      normalImpulse += point.impulse;
    }
    this.apply(applied, this.solveFriction(relative, applied, normalImpulse), a, b);
  }

  /** Saves the warm start for the next step. Call it before `applyRestitution`, whose impulses must not be repeated. */
  saveForces(manifolds: ManifoldQuad, substep: Substep): void {
    for (let i = this.count; i < 4; i++) {
      this.point(i).impulse = this.point(i).totalImpulse = zero();
      this.point(i).distance = splat(Infinity);
    }
    const rate = splat(substep.rate);
    const impulses = Vec4x4.transpose(
      this.point0.impulse,
      this.point1.impulse,
      this.point2.impulse,
      this.point3.impulse,
    );
    manifolds.a.normalForces = impulses.x * rate;
    manifolds.b.normalForces = impulses.y * rate;
    manifolds.c.normalForces = impulses.z * rate;
    manifolds.d.normalForces = impulses.w * rate;
    const forces = Vec4x4.transpose(
      this.frictionImpulse.x * rate,
      this.frictionImpulse.y * rate,
      this.frictionImpulse.z * rate,
      this.twistLever,
    );
    manifolds.a.frictionForce = forces.x;
    manifolds.b.frictionForce = forces.y;
    manifolds.c.frictionForce = forces.z;
    manifolds.d.frictionForce = forces.w;
  }

  /**
   * Restitution: gives the points that were struck their bounce, and its share of friction, after the substeps have
   * stopped every impact dead.
   */
  applyRestitution(): void {
    const a = this.jacobian.a.bodies.velocity;
    const b = this.jacobian.b.bodies.velocity;
    const relative = this.jacobian.relative(a, b);
    const normalSpeeds = this.normalSpeedsOf(relative);
    const applied = Vec3x4.zero();
    for (let i = 0; i < this.count; i++) this.point(i).impulse = zero();
    for (let pass = 0; pass < RESTITUTION_PASSES; pass++) {
      for (let i = 0; i < this.count; i++) {
        const point = this.point(i);
        point.solveNormal(
          point.restitutionSpeed,
          one() & (point.restitutionSpeed.min(point.totalImpulse) > zero()),
          normalSpeeds,
          applied,
        );
      }
    }
    for (let i = 0; i < this.count; i++) this.point(i).totalImpulse += this.point(i).impulse;
    this.frictionImpulse = Vec3x4.zero();
    this.apply(applied, this.solveFriction(relative, applied, applied.z), a, b);
  }

  /** Saves each point's total impulse and final distance, for reports and queries. */
  saveOutcome(manifolds: ManifoldQuad): void {
    const totalImpulse = Vec4x4.transpose(
      this.point0.totalImpulse,
      this.point1.totalImpulse,
      this.point2.totalImpulse,
      this.point3.totalImpulse,
    );
    manifolds.a.impulses = totalImpulse.x;
    manifolds.b.impulses = totalImpulse.y;
    manifolds.c.impulses = totalImpulse.z;
    manifolds.d.impulses = totalImpulse.w;
    const separations = Vec4x4.transpose(
      this.point0.distance,
      this.point1.distance,
      this.point2.distance,
      this.point3.distance,
    );
    manifolds.a.separations = separations.x;
    manifolds.b.separations = separations.y;
    manifolds.c.separations = separations.z;
    manifolds.d.separations = separations.w;
  }

  private point(index: i32): PointRow {
    return Memory.after(this.point0, index);
  }

  private normalSpeedsOf(relative: Velocityx4): Vec3x4 {
    const axes = this.axes;
    return Vec3x4.of(axes.x.dot(relative.angular), axes.y.dot(relative.angular), axes.z.dot(relative.linear));
  }

  private frictionSpeedsOf(relative: Velocityx4): Vec3x4 {
    const axes = this.axes;
    return Vec3x4.of(axes.x.dot(relative.linear), axes.y.dot(relative.linear), axes.z.dot(relative.angular));
  }

  /**
   * Computes the effective masses and coupling terms of friction, and returns the response of the normal speeds to
   * their own impulses.
   */
  private prepareResponse(): Symmetricx4 {
    const axes = this.axes;
    const inverseInertia = this.jacobian.inverseInertia;
    const byX = this.jacobian.responseTo(axes.x);
    const byY = this.jacobian.responseTo(axes.y);
    const byZ = this.jacobian.responseTo(axes.z);
    const aboutX = axes.transposedTimes(inverseInertia * axes.x);
    const aboutY = axes.transposedTimes(inverseInertia * axes.y);
    const spinByX = axes.transposedTimes(byX.angular);
    const spinByY = axes.transposedTimes(byY.angular);
    this.frictionByNormal = Mat3x4.of(
      Vec3x4.of(spinByX.x, spinByY.x, aboutX.z),
      Vec3x4.of(spinByX.y, spinByY.y, aboutY.z),
      this.frictionSpeedsOf(byZ),
    );
    this.twistByX = spinByX.z;
    this.twistByY = spinByY.z;
    this.twistMass = inverseOrZero(axes.z.dot(inverseInertia * axes.z));

    // One mass for both tangents keeps sliding friction opposite to the slide. The larger eigenvalue never overshoots.
    const xx = axes.x.dot(byX.linear);
    const yy = axes.y.dot(byY.linear);
    const xy = axes.x.dot(byY.linear);
    const half = (xx - yy) * splat(0.5);
    this.slideMass = inverseOrZero(yy + half + (half * half + xy * xy).sqrt());
    return Symmetricx4.fromColumns(aboutX, aboutY, this.normalSpeedsOf(byZ));
  }

  /**
   * Sets each point's `restitutionSpeed`. A point ends the step at the surface, so it bounces with the speed that it
   * would have had on reaching the surface.
   */
  private prepareRestitution(restitution: Floats, substep: Substep): void {
    const a = this.jacobian.a.bodies;
    const b = this.jacobian.b.bodies;
    const normalSpeeds = this.normalSpeedsOf(this.jacobian.relative(a.velocity, b.velocity));
    const falling = this.axes.z.dot(a.linearIncrement - b.linearIncrement) * splat(2 * substep.rate);
    for (let i = 0; i < this.count; i++) {
      const point = this.point(i);
      const closing = -point.speedOf(normalSpeeds);
      const impact = (closing * closing + falling * point.baseDistance.max(zero())).max(zero()).sqrt();
      point.restitutionSpeed = (restitution * impact) & (closing > splat(RESTITUTION_THRESHOLD * substep.meter));
    }
  }

  /**
   * Solves friction, after the points have added the normal impulses in `applied`. Returns the change in
   * `frictionImpulse`.
   */
  private solveFriction(relative: Velocityx4, applied: Vec3x4, normalImpulse: Floats): Vec3x4 {
    const frictionSpeeds = this.frictionSpeedsOf(relative) + this.frictionByNormal * applied;
    const limit = this.friction * normalImpulse;
    const before = Vec3x4.of(this.frictionImpulse.x, this.frictionImpulse.y, this.frictionImpulse.z);
    const x = before.x - frictionSpeeds.x * this.slideMass;
    const y = before.y - frictionSpeeds.y * this.slideMass;
    const scale = splat(FRICTION_SCALE);
    const squared = x * scale * (x * scale) + y * scale * (y * scale) + splat(TINY * FRICTION_SCALE * FRICTION_SCALE);
    const share = ((limit * scale) / squared.sqrt()).min(one());
    const twisting = frictionSpeeds.z + this.twistByX * (x * share - before.x) + this.twistByY * (y * share - before.y);
    const maxTwist = limit * this.twistLever;
    this.frictionImpulse = Vec3x4.of(
      x * share,
      y * share,
      (before.z - twisting * this.twistMass).clamp(-maxTwist, maxTwist),
    );
    return this.frictionImpulse - before;
  }

  private apply(normalImpulses: Vec3x4, frictionImpulses: Vec3x4, a: Velocityx4, b: Velocityx4): void {
    const impulse = this.axes * Vec3x4.of(frictionImpulses.x, frictionImpulses.y, normalImpulses.z);
    const angularImpulse = this.axes * Vec3x4.of(normalImpulses.x, normalImpulses.y, frictionImpulses.z);
    this.jacobian.apply(Velocityx4.of(impulse, angularImpulse), a, b);
  }
}
