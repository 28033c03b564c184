// Four manifolds, solved in substeps (Macklin et al., Small Steps in Physics Simulation, 2019) with a soft push and a
// relaxing pass (Catto, Solver2D, 2024). In its own frame, whose Z is the normal, a manifold has six speeds:
//
//   pressing   (Ωx, Ωy, uz)   a point at (x, y) parts at g · pressing, with g = (y, −x, 1)
//   rubbing    (ux, uy, Ωz)   held at zero by a force of at most μ N, and a torque of at most μ N · lever
//
// A pass gathers the six, works on them alone through their 6 × 6 response, and scatters one impulse and one twist.
// Four points then cost little more than one.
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

/** The share of an overlap that one substep removes. */
const ERROR_REDUCTION = <f32>0.06;

/**
 * The share of its impulse that a point in overlap keeps in a substep. The loss makes it a very stiff, damped spring.
 * It must be over half of ERROR_REDUCTION: otherwise the push lags the overlap, and a stack sways more and more.
 */
const IMPULSE_RETENTION = <f32>0.96;

/**
 * A point that answers less than this share of what its bodies would along a free axis lies along frozen ones. To part
 * it would fling them sideways.
 */
const MIN_RESPONSE = <f32>1e-3;

/** Sweeps over a manifold's points when it bounces, enough for a box that lands flat to leave flat. */
const RESTITUTION_PASSES = 8;

@value
class PointRow {
  /** The first two components of g. */
  leverX: Floats;
  leverY: Floats;
  /** What a unit impulse here adds to `normalSpeeds`. */
  responseColumn: Vec3x4;
  mass: Floats;
  distance: Floats;
  impulse: Floats;
  /** The distance when the step began, and the impulses of its substeps so far. */
  baseDistance: Floats;
  totalImpulse: Floats;
  /** The speed at which it must part after an impact. */
  restitutionSpeed: Floats;

  speedOf(normalSpeeds: Vec3x4): Floats {
    return normalSpeeds.x * this.leverX + normalSpeeds.y * this.leverY + normalSpeeds.z;
  }

  /** An impulse here, as twists about X and Y and an impulse along Z. */
  generalized(impulse: Floats): Vec3x4 {
    return Vec3x4.of(this.leverX * impulse, this.leverY * impulse, impulse);
  }

  /** Aims for a parting speed, and adds the effect to `normalSpeeds` and the impulse to `applied`. */
  solveNormal(target: Floats, retention: Floats, normalSpeeds: Vec3x4, applied: Vec3x4): void {
    const impulse = ((this.impulse + (target - this.speedOf(normalSpeeds)) * this.mass) * retention).max(zero());
    const change = impulse - this.impulse;
    this.impulse = impulse;
    normalSpeeds.set(normalSpeeds + this.responseColumn * change);
    applied.set(applied + this.generalized(change));
  }
}

@unmanaged
export class ManifoldBatch {
  private jacobian: PointJacobian;
  private axes: Mat3x4;
  /** What twists about X and Y and an impulse along Z add to `frictionSpeeds`. */
  private frictionByNormal: Mat3x4;
  /** What impulses along X and Y add to Ωz. */
  private twistByX: Floats;
  private twistByY: Floats;
  private slideMass: Floats;
  private twistMass: Floats;
  private friction: Floats;
  private twistLever: Floats;
  /** Impulses along X and Y, and the twist about Z. */
  private frictionImpulse: Vec3x4;
  /** The most points that any of the four has. */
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
    a.offset = between + frameB.position;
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

  /** The pass before the bodies move, which also pushes them out of overlap. */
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

  /** The pass after they have moved, which takes back the speed that the push gave them. */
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

  /** Keeps the forces for the next step. Call it before `restitutionSpeed`, whose impulses are not to be repeated. */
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

  /** After the substeps, which have stopped every impact dead: sends off the points that were struck. */
  applyRestitution(): void {
    const a = this.jacobian.a.bodies.velocity;
    const b = this.jacobian.b.bodies.velocity;
    const normalSpeeds = this.normalSpeedsOf(this.jacobian.relative(a, b));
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
    this.apply(applied, Vec3x4.zero(), a, b);
  }

  /** Keeps what a client may ask about. */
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

  /** Fills in how friction answers, and returns the response of `normalSpeeds` to its own impulses. */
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

  /** A point ends the step at the surface, so it bounces with the speed that it would have had on reaching that. */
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

  /** Friction, once the points have `applied` their impulses. Returns what it adds to `frictionImpulse`. */
  private solveFriction(relative: Velocityx4, applied: Vec3x4, normalImpulse: Floats): Vec3x4 {
    const frictionSpeeds = this.frictionSpeedsOf(relative) + this.frictionByNormal * applied;
    const limit = this.friction * normalImpulse;
    const before = Vec3x4.of(this.frictionImpulse.x, this.frictionImpulse.y, this.frictionImpulse.z);
    const x = before.x - frictionSpeeds.x * this.slideMass;
    const y = before.y - frictionSpeeds.y * this.slideMass;
    const share = (limit / (x * x + y * y + splat(TINY)).sqrt()).min(one());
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
