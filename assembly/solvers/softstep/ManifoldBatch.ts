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
import { FASTEST_PARTING, SLOWEST_BOUNCE } from "../../geometry/tolerances";
import { Memory } from "../../base/memory";
import { Floats, TINY, inverseOrZero, one, splat, zero } from "../../math/floats";
import { Mat3x4 } from "../../math/Mat3x4";
import { Symmetricx4 } from "../../math/Symmetricx4";
import { Transformx4 } from "../../math/Transformx4";
import { Vec3x4 } from "../../math/Vec3x4";
import { Vec4x4 } from "../../math/Vec4x4";
import { Coupling } from "./Coupling";
import { Substep } from "./Substep";

/** The share of an overlap that one substep removes. */
const ERROR_REDUCTION = <f32>0.06;

/**
 * The share of its impulse that a point in overlap keeps in a substep. The loss makes it a very stiff, damped spring.
 * It must be over half of ERROR_REDUCTION: otherwise the push lags the overlap, and a stack sways more and more.
 */
const FIRMNESS = <f32>0.96;

/**
 * A point that answers less than this share of what its bodies would along a free axis lies along frozen ones. To part
 * it would fling them sideways.
 */
const MIN_RESPONSE = <f32>1e-3;

/** Sweeps over a manifold's points when it bounces, enough for a box that lands flat to leave flat. */
const BOUNCE_SWEEPS = 8;

@value
class PointRow {
  /** The first two components of g. */
  leverX: Floats;
  leverY: Floats;
  /** What a unit impulse here adds to `pressing`. */
  answer: Vec3x4;
  mass: Floats;
  distance: Floats;
  impulse: Floats;
  /** The distance when the step began, and the impulses of its substeps so far. */
  start: Floats;
  spent: Floats;
  /** The speed at which it must part after an impact. */
  bounce: Floats;

  along(pressing: Vec3x4): Floats {
    return pressing.x * this.leverX + pressing.y * this.leverY + pressing.z;
  }

  /** An impulse here, as twists about X and Y and an impulse along Z. */
  spread(impulse: Floats): Vec3x4 {
    return Vec3x4.of(this.leverX * impulse, this.leverY * impulse, impulse);
  }

  /** Aims for a parting speed, and adds the effect to `pressing` and the impulse to `given`. */
  press(target: Floats, kept: Floats, pressing: Vec3x4, given: Vec3x4): void {
    const impulse = ((this.impulse + (target - this.along(pressing)) * this.mass) * kept).max(zero());
    const change = impulse - this.impulse;
    this.impulse = impulse;
    pressing.set(pressing + this.answer * change);
    given.set(given + this.spread(change));
  }
}

@unmanaged
export class ManifoldBatch {
  private coupling: Coupling;
  private axes: Mat3x4;
  /** What twists about X and Y and an impulse along Z add to `rubbing`. */
  private rubbingByPress: Mat3x4;
  /** What impulses along X and Y add to Ωz. */
  private twistByX: Floats;
  private twistByY: Floats;
  private slideMass: Floats;
  private twistMass: Floats;
  private friction: Floats;
  private twistLever: Floats;
  /** Impulses along X and Y, and the twist about Z. */
  private grip: Vec3x4;
  /** The most points that any of the four has. */
  private count: i32;
  bounces: bool;
  private point0: PointRow;
  private point1: PointRow;
  private point2: PointRow;
  private point3: PointRow;

  prepare(manifolds: ManifoldQuad, substep: Substep): void {
    const m0 = manifolds.a;
    const m1 = manifolds.b;
    const m2 = manifolds.c;
    const m3 = manifolds.d;
    const a = this.coupling.a;
    const b = this.coupling.b;
    a.assign(m0.bodyA, m1.bodyA, m2.bodyA, m3.bodyA);
    b.assign(m0.bodyB, m1.bodyB, m2.bodyB, m3.bodyB);
    const ranksA = a.bodies.dominance;
    const ranksB = b.bodies.dominance;
    if (i32x4.ne(ranksA, ranksB).any()) {
      a.yieldWhere(i32x4.le_s(ranksA, ranksB) | i32x4.eq(b.bodies.isDynamic, zero()));
      b.yieldWhere(i32x4.le_s(ranksB, ranksA) | i32x4.eq(a.bodies.isDynamic, zero()));
    }

    const frameA = Transformx4.gather(m0.frameA, m1.frameA, m2.frameA, m3.frameA).turnedBy(a.bodies.rotation);
    const frameB = Transformx4.gather(m0.frameB, m1.frameB, m2.frameB, m3.frameB).turnedBy(b.bodies.rotation);
    const between = b.bodies.position - a.bodies.position;
    const drift = between + frameB.position - frameA.position;
    const turn = frameB.rotation * frameA.rotation.conjugate();
    this.axes = frameA.rotation.toMatrix();
    a.offset = between + frameB.position;
    b.offset = frameB.position;
    const settled = this.pressingOf(Velocityx4.of(drift, turn.vector * splat(2).timesSign(turn.w)));
    const response = this.prepareResponse();

    const least = ((a.mobility + b.mobility).largest() * splat(MIN_RESPONSE)).max(splat(TINY));
    const time = splat(substep.time);
    const grip = Vec4x4.transpose(m0.grip, m1.grip, m2.grip, m3.grip);
    this.grip = grip.xyz() * time;
    this.twistLever = grip.w;
    this.friction = f32x4(m0.friction, m1.friction, m2.friction, m3.friction);
    this.count = max(max(m0.count, m1.count), max(m2.count, m3.count));
    for (let i = 0; i < this.count; i++) {
      const point = this.point(i);
      point.leverX = Vec4x4.column(m0.y, m1.y, m2.y, m3.y, i);
      point.leverY = -Vec4x4.column(m0.x, m1.x, m2.x, m3.x, i);
      point.answer = response * point.spread(one());
      const own = point.along(point.answer);
      point.mass = (one() / own) & (own > least);
      const distance = Vec4x4.column(m0.distances, m1.distances, m2.distances, m3.distances, i);
      point.start = point.distance = distance + point.along(settled);
      point.impulse = Vec4x4.column(m0.pressures, m1.pressures, m2.pressures, m3.pressures, i) * time;
      point.spent = zero();
    }
    const restitution = f32x4(m0.restitution, m1.restitution, m2.restitution, m3.restitution);
    this.bounces = (restitution > zero()).any();
    if (this.bounces) this.prepareBounce(restitution, substep);
  }

  @inline warmStart(): void {
    const pressed = Vec3x4.zero();
    for (let i = 0; i < this.count; i++) pressed.set(pressed + this.point(i).spread(this.point(i).impulse));
    this.apply(pressed, this.grip, this.coupling.a.bodies.velocity, this.coupling.b.bodies.velocity);
  }

  /** The pass before the bodies move, which also pushes them out of overlap. */
  solve(substep: Substep): void {
    const a = this.coupling.a.bodies.velocity;
    const b = this.coupling.b.bodies.velocity;
    const relative = this.coupling.relative(a, b);
    const pressing = this.pressingOf(relative);
    const given = Vec3x4.zero();
    const fastest = splat(FASTEST_PARTING * substep.meter);
    let load = zero();
    for (let i = 0; i < this.count; i++) {
      const point = this.point(i);
      const closing = point.distance * splat(-substep.rate);
      const isApart = point.distance > zero();
      const target = isApart.choose(closing, (closing * splat(ERROR_REDUCTION)).min(fastest));
      point.press(target, isApart.choose(one(), splat(FIRMNESS)), pressing, given);
      load += point.impulse;
    }
    this.apply(given, this.rub(relative, given, load), a, b);
  }

  /** The pass after they have moved, which takes back the speed that the push gave them. */
  relax(substep: Substep): void {
    const coupling = this.coupling;
    const moved = this.pressingOf(coupling.relative(coupling.a.bodies.smallMove, coupling.b.bodies.smallMove));
    const a = coupling.a.bodies.velocity;
    const b = coupling.b.bodies.velocity;
    const relative = coupling.relative(a, b);
    const pressing = this.pressingOf(relative);
    const given = Vec3x4.zero();
    let load = zero();
    for (let i = 0; i < this.count; i++) {
      const point = this.point(i);
      point.distance = point.start + point.along(moved);
      point.press(point.distance.max(zero()) * splat(-substep.rate), one(), pressing, given);
      point.spent += point.impulse;
      load += point.impulse;
    }
    this.apply(given, this.rub(relative, given, load), a, b);
  }

  /** Keeps the forces for the next step. Call it before `bounce`, whose impulses are not to be repeated. */
  saveForces(manifolds: ManifoldQuad, substep: Substep): void {
    for (let i = this.count; i < 4; i++) {
      this.point(i).impulse = this.point(i).spent = zero();
      this.point(i).distance = splat(Infinity);
    }
    const rate = splat(substep.rate);
    const impulses = Vec4x4.transpose(
      this.point0.impulse,
      this.point1.impulse,
      this.point2.impulse,
      this.point3.impulse,
    );
    manifolds.a.pressures = impulses.x * rate;
    manifolds.b.pressures = impulses.y * rate;
    manifolds.c.pressures = impulses.z * rate;
    manifolds.d.pressures = impulses.w * rate;
    const grip = Vec4x4.transpose(this.grip.x * rate, this.grip.y * rate, this.grip.z * rate, this.twistLever);
    manifolds.a.grip = grip.x;
    manifolds.b.grip = grip.y;
    manifolds.c.grip = grip.z;
    manifolds.d.grip = grip.w;
  }

  /** After the substeps, which have stopped every impact dead: sends off the points that were struck. */
  bounce(): void {
    const a = this.coupling.a.bodies.velocity;
    const b = this.coupling.b.bodies.velocity;
    const pressing = this.pressingOf(this.coupling.relative(a, b));
    const given = Vec3x4.zero();
    for (let i = 0; i < this.count; i++) this.point(i).impulse = zero();
    for (let sweep = 0; sweep < BOUNCE_SWEEPS; sweep++) {
      for (let i = 0; i < this.count; i++) {
        const point = this.point(i);
        point.press(point.bounce, one() & (point.bounce.min(point.spent) > zero()), pressing, given);
      }
    }
    for (let i = 0; i < this.count; i++) this.point(i).spent += this.point(i).impulse;
    this.apply(given, Vec3x4.zero(), a, b);
  }

  /** Keeps what a client may ask about. */
  saveOutcome(manifolds: ManifoldQuad): void {
    const spent = Vec4x4.transpose(this.point0.spent, this.point1.spent, this.point2.spent, this.point3.spent);
    manifolds.a.impulses = spent.x;
    manifolds.b.impulses = spent.y;
    manifolds.c.impulses = spent.z;
    manifolds.d.impulses = spent.w;
    const gaps = Vec4x4.transpose(
      this.point0.distance,
      this.point1.distance,
      this.point2.distance,
      this.point3.distance,
    );
    manifolds.a.gaps = gaps.x;
    manifolds.b.gaps = gaps.y;
    manifolds.c.gaps = gaps.z;
    manifolds.d.gaps = gaps.w;
  }

  private point(index: i32): PointRow {
    return Memory.after(this.point0, index);
  }

  private pressingOf(relative: Velocityx4): Vec3x4 {
    const axes = this.axes;
    return Vec3x4.of(axes.x.dot(relative.angular), axes.y.dot(relative.angular), axes.z.dot(relative.linear));
  }

  private rubbingOf(relative: Velocityx4): Vec3x4 {
    const axes = this.axes;
    return Vec3x4.of(axes.x.dot(relative.linear), axes.y.dot(relative.linear), axes.z.dot(relative.angular));
  }

  /** Fills in how friction answers, and returns the response of `pressing` to its own impulses. */
  private prepareResponse(): Symmetricx4 {
    const axes = this.axes;
    const turning = this.coupling.turning;
    const byX = this.coupling.answerToPush(axes.x);
    const byY = this.coupling.answerToPush(axes.y);
    const byZ = this.coupling.answerToPush(axes.z);
    const aboutX = axes.transposedTimes(turning * axes.x);
    const aboutY = axes.transposedTimes(turning * axes.y);
    const spinByX = axes.transposedTimes(byX.angular);
    const spinByY = axes.transposedTimes(byY.angular);
    this.rubbingByPress = Mat3x4.of(
      Vec3x4.of(spinByX.x, spinByY.x, aboutX.z),
      Vec3x4.of(spinByX.y, spinByY.y, aboutY.z),
      this.rubbingOf(byZ),
    );
    this.twistByX = spinByX.z;
    this.twistByY = spinByY.z;
    this.twistMass = inverseOrZero(axes.z.dot(turning * axes.z));

    // One mass for both tangents keeps sliding friction opposite to the slide. The larger eigenvalue never overshoots.
    const xx = axes.x.dot(byX.linear);
    const yy = axes.y.dot(byY.linear);
    const xy = axes.x.dot(byY.linear);
    const half = (xx - yy) * splat(0.5);
    this.slideMass = inverseOrZero(yy + half + (half * half + xy * xy).sqrt());
    return Symmetricx4.fromColumns(aboutX, aboutY, this.pressingOf(byZ));
  }

  /** A point ends the step at the surface, so it bounces with the speed that it would have had on reaching that. */
  private prepareBounce(restitution: Floats, substep: Substep): void {
    const a = this.coupling.a.bodies;
    const b = this.coupling.b.bodies;
    const pressing = this.pressingOf(this.coupling.relative(a.velocity, b.velocity));
    const falling = this.axes.z.dot(a.linearKick - b.linearKick) * splat(2 * substep.rate);
    for (let i = 0; i < this.count; i++) {
      const point = this.point(i);
      const closing = -point.along(pressing);
      const impact = (closing * closing + falling * point.start.max(zero())).max(zero()).sqrt();
      point.bounce = (restitution * impact) & (closing > splat(SLOWEST_BOUNCE * substep.meter));
    }
  }

  /** Friction, once the points have `given` their impulses. Returns what it adds to `grip`. */
  private rub(relative: Velocityx4, given: Vec3x4, load: Floats): Vec3x4 {
    const rubbing = this.rubbingOf(relative) + this.rubbingByPress * given;
    const limit = this.friction * load;
    const before = Vec3x4.of(this.grip.x, this.grip.y, this.grip.z);
    const x = before.x - rubbing.x * this.slideMass;
    const y = before.y - rubbing.y * this.slideMass;
    const share = (limit / (x * x + y * y + splat(TINY)).sqrt()).min(one());
    const twisting = rubbing.z + this.twistByX * (x * share - before.x) + this.twistByY * (y * share - before.y);
    const mostTwist = limit * this.twistLever;
    this.grip = Vec3x4.of(x * share, y * share, (before.z - twisting * this.twistMass).clamp(-mostTwist, mostTwist));
    return this.grip - before;
  }

  private apply(pressed: Vec3x4, rubbed: Vec3x4, a: Velocityx4, b: Velocityx4): void {
    const impulse = this.axes * Vec3x4.of(rubbed.x, rubbed.y, pressed.z);
    const twist = this.axes * Vec3x4.of(pressed.x, pressed.y, rubbed.z);
    this.coupling.apply(Velocityx4.of(impulse, twist), a, b);
  }
}
