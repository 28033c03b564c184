// Three coordinates q of four joints, linear or angular. With K their response, h the substep, and u₀ the speed that a
// coordinate would have without the row's own impulse λ:
//
//   spring   λ = h (k (target − q) − (k h + c) u₀) / (1 + h (k h + c) K)     implicit, so stable at any stiffness
//   motor    λ = (speed − u₀) / K, within ± force · h
//   limit    λ = (u − u₀) / K, for the nearest u that ends the substep within the limits
//   locks    the same, for all the locked coordinates at once, through the inverse of their part of K
import { Memory } from "../../base/memory";
import { Floats, Mask, PI, TINY, one, splat, zero } from "../../math/floats";
import { Symmetricx4 } from "../../math/Symmetricx4";
import { wrapAngle } from "../../math/trig";
import { Vec3x4 } from "../../math/Vec3x4";
import { Vec4x4 } from "../../math/Vec4x4";
import { AxesDef, AxesForces } from "./JointSim";
import { Substep } from "./Substep";

/** The error reduction (Baumgarte factor): the share of a limit's violation that one substep removes. */
const ERROR_REDUCTION = <f32>0.2;

/**
 * The share of its impulse that a lock or a limit keeps in a substep. The loss must be at least half of
 * `ERROR_REDUCTION`: otherwise the correction lags the error, and a long beam or a loaded chain shakes itself apart.
 */
const IMPULSE_RETENTION = <f32>0.9;

/** The share by which the diagonal of the locks' response is raised, so that redundant locks stay solvable. */
const LOCK_COMPLIANCE = <f32>1e-4;

/**
 * A row with less than this share of the largest response gets no impulse. It lies along a frozen axis, and only
 * rounding moves it.
 */
const MIN_RESPONSE = <f32>1e-9;

/** Twist limits at most this far apart (rad) leave room to tell from the angle alone which one has been passed. */
const NARROW_LIMITS = <f32>1.5 * PI;

/** The limit, spring and motor of one coordinate, in each of four joints. */
@value
class AxisRow {
  lower: Floats;
  upper: Floats;
  stiffness: Floats;
  damping: Floats;
  target: Floats;
  motorSpeed: Floats;
  motorForce: Floats;
  value: Floats;
  /** The row's column of the response matrix K. */
  responseColumn: Vec3x4;
  /** The row's entry on the diagonal of K, whose inverse is `mass`. */
  response: Floats;
  mass: Floats;
  /** The accumulated impulses of the limit or lock, of the spring and of the motor. */
  limit: Floats;
  spring: Floats;
  motor: Floats;

  get isLocked(): Mask {
    return this.lower.equals(this.upper);
  }

  get isLimited(): Mask {
    return (this.lower < this.upper) & ((this.lower > splat(-Infinity)) | (this.upper < splat(Infinity)));
  }

  /** The bias: the speed at which a lock removes its share of the error. */
  bias(rate: f32): Floats {
    return ((this.lower - this.value) * splat(rate)) & this.isLocked;
  }

  /** Solves the spring and the motor, and returns the impulse that they add. */
  solveSpringAndMotor(speed: Floats, time: Floats, isAngle: bool): Floats {
    const before = this.spring + this.motor;
    const drag = this.stiffness * time + this.damping;
    const unsprung = speed - this.response * this.spring;
    let stretch = this.target - this.value;
    // The short way round may lie through a limit.
    if (isAngle) stretch = this.isLimited.choose(stretch, wrapAngle(stretch));
    this.spring = (time * (this.stiffness * stretch - drag * unsprung)) / (one() + time * drag * this.response);
    const maxImpulse = this.motorForce * time;
    this.motor = (this.motor + (this.motorSpeed - unsprung - this.response * this.spring) * this.mass).clamp(
      -maxImpulse,
      maxImpulse,
    );
    return this.spring + this.motor - before;
  }

  /** Solves the limits, and returns the impulse that they add. */
  solveLimits(speed: Floats, rate: f32, biasRate: f32): Floats {
    const below = this.lower - this.value;
    const above = this.upper - this.value;
    const minSpeed = below.min(zero()) * splat(rate) + below.max(zero()) * splat(biasRate);
    const maxSpeed = above.max(zero()) * splat(rate) + above.min(zero()) * splat(biasRate);
    const free = speed - this.response * this.limit;
    const change = ((free.clamp(minSpeed, maxSpeed) - free) * this.mass - this.limit).unless(this.isLocked);
    this.limit += change;
    return change;
  }
}

/** The three linear or the three angular coordinates of four joints. */
@value
export class JointAxes {
  /** The inverse of the locked part of K, and zero elsewhere. */
  lockMass: Symmetricx4;
  response: Symmetricx4;
  private x: AxisRow;
  private y: AxisRow;
  private z: AxisRow;
  /** A bit for each coordinate on which any of the four joints has a spring or motor, a limit, or a lock. */
  private driven: i32;
  private limited: i32;
  private locked: i32;

  get impulse(): Vec3x4 {
    const x = this.x;
    const y = this.y;
    const z = this.z;
    return Vec3x4.of(x.limit + x.spring + x.motor, y.limit + y.spring + y.motor, z.limit + z.spring + z.motor);
  }

  define(a: AxesDef, b: AxesDef, c: AxesDef, d: AxesDef): void {
    this.driven = this.limited = this.locked = 0;
    for (let i = 0; i < 3; i++) {
      const row = this.row(i);
      row.lower = Vec4x4.column(a.lower, b.lower, c.lower, d.lower, i);
      row.upper = Vec4x4.column(a.upper, b.upper, c.upper, d.upper, i);
      row.stiffness = Vec4x4.column(a.stiffness, b.stiffness, c.stiffness, d.stiffness, i);
      row.damping = Vec4x4.column(a.damping, b.damping, c.damping, d.damping, i);
      row.target = Vec4x4.column(a.target, b.target, c.target, d.target, i);
      row.motorSpeed = Vec4x4.column(a.motorSpeed, b.motorSpeed, c.motorSpeed, d.motorSpeed, i);
      row.motorForce = Vec4x4.column(a.motorForce, b.motorForce, c.motorForce, d.motorForce, i);
      this.driven |= i32((row.stiffness + row.damping + row.motorForce > zero()).any()) << i;
      this.limited |= i32(row.isLimited.any()) << i;
      this.locked |= i32(row.isLocked.any()) << i;
    }
  }

  /** Loads the warm start. A limit, spring or motor that the joint no longer has starts from zero. */
  loadForces(a: AxesForces, b: AxesForces, c: AxesForces, d: AxesForces, time: Floats): void {
    for (let i = 0; i < 3; i++) {
      const row = this.row(i);
      row.limit = (Vec4x4.column(a.limit, b.limit, c.limit, d.limit, i) * time) & (row.isLimited | row.isLocked);
      row.spring =
        (Vec4x4.column(a.spring, b.spring, c.spring, d.spring, i) * time) & (row.stiffness + row.damping > zero());
      row.motor = (Vec4x4.column(a.motor, b.motor, c.motor, d.motor, i) * time) & (row.motorForce > zero());
    }
  }

  saveForces(forces: AxesForces, lane: i32, rate: Floats): void {
    forces.limit = this.limits.lane(lane) * rate;
    forces.spring = Vec3x4.of(this.x.spring, this.y.spring, this.z.spring).lane(lane) * rate;
    forces.motor = Vec3x4.of(this.x.motor, this.y.motor, this.z.motor).lane(lane) * rate;
  }

  /** Takes the coordinates and their response at the bodies' present poses. */
  setCoordinates(values: Vec3x4, response: Symmetricx4): void {
    this.response = response;
    const minResponse = (response.diagonal.largest() * splat(MIN_RESPONSE)).max(splat(TINY));
    this.setRow(this.x, values.x, response.x, response.diagonal.x, minResponse);
    this.setRow(this.y, values.y, response.y, response.diagonal.y, minResponse);
    this.setRow(this.z, values.z, response.z, response.diagonal.z, minResponse);
    // Scaled to a unit diagonal, the inverse is as accurate for a needle as for a ball.
    const scale = Vec3x4.of(this.lockScale(this.x), this.lockScale(this.y), this.lockScale(this.z));
    this.lockMass = Symmetricx4.inverseOf(splat(1 + LOCK_COMPLIANCE), response.between(scale).opposite).between(scale);
  }

  /**
   * Unwraps the first coordinate as an angle, and returns it. It gets the whole turns that bring it nearest to the
   * middle of narrow limits or, within wide ones, to its last value.
   */
  unwrapTwist(last: Floats): Floats {
    const twist = this.x;
    const isNarrow = twist.upper - twist.lower <= splat(NARROW_LIMITS);
    const near = isNarrow.choose((twist.lower + twist.upper) * splat(0.5), last & twist.isLimited);
    twist.value -= ((twist.value - near) * splat(0.5 / PI)).round() * splat(2 * PI);
    return twist.value;
  }

  /**
   * Solves the three coordinates once, and returns the impulses that this adds.
   *
   * @param speeds The speeds of the three coordinates. They are overwritten.
   * @param useBias Whether this is the biased pass, which alone runs the springs and motors and removes errors.
   */
  solve(speeds: Vec3x4, substep: Substep, useBias: bool, isAngle: bool): Vec3x4 {
    const biasRate = useBias ? ERROR_REDUCTION * substep.rate : <f32>0;
    const driven = useBias ? this.driven : 0;
    const applied = Vec3x4.zero();
    for (let rows = driven | this.limited; rows; rows &= rows - 1) {
      const i = ctz(rows);
      const row = this.row(i);
      const axis = Vec3x4.unit(i);
      const speed = speeds.dot(axis);
      let impulse = zero();
      if ((driven >> i) & 1) impulse = row.solveSpringAndMotor(speed, splat(substep.time), isAngle && i == 0);
      if ((this.limited >> i) & 1) impulse += row.solveLimits(speed + row.response * impulse, substep.rate, biasRate);
      speeds.set(speeds + row.responseColumn * impulse);
      applied.set(applied + axis * impulse);
    }
    if (this.locked) {
      const wanted = Vec3x4.of(this.x.bias(biasRate), this.y.bias(biasRate), this.z.bias(biasRate));
      applied.set(applied + this.solveLocks(speeds - wanted - this.complianceSpeeds()));
    }
    return applied;
  }

  /** Adds the impulses by which the locks cancel these speeds, and returns them. */
  solveLocks(speeds: Vec3x4): Vec3x4 {
    return this.addToLimits(-(this.lockMass * speeds));
  }

  /** Softens the locks and limits in the biased pass, by giving up a share of their impulses. Returns the change. */
  soften(useBias: bool): Vec3x4 {
    return this.addToLimits(this.limits * splat(useBias ? IMPULSE_RETENTION - 1 : 0));
  }

  private get limits(): Vec3x4 {
    return Vec3x4.of(this.x.limit, this.y.limit, this.z.limit);
  }

  private addToLimits(impulse: Vec3x4): Vec3x4 {
    this.x.limit += impulse.x;
    this.y.limit += impulse.y;
    this.z.limit += impulse.z;
    return impulse;
  }

  private row(index: i32): AxisRow {
    return Memory.after(this.x, index);
  }

  private setRow(row: AxisRow, value: Floats, responseColumn: Vec3x4, response: Floats, minResponse: Floats): void {
    row.value = value;
    row.responseColumn = responseColumn;
    row.response = response;
    row.mass = (one() / response) & (response > minResponse);
  }

  private lockScale(row: AxisRow): Floats {
    return row.mass.sqrt() & row.isLocked;
  }

  /** The speeds at which the locks give way under their impulses. */
  private complianceSpeeds(): Vec3x4 {
    return this.limits.times(this.response.diagonal) * splat(-LOCK_COMPLIANCE);
  }
}
