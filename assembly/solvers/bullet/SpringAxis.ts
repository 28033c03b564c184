// What one axis of a joint asks of its row, as in Bullet's btGeneric6DofSpringConstraint, for which MMD models are
// tuned. With q the axis's coordinate, h the step, N the number of passes and e the profile's error reduction:
//
//   outside its limits    target −e · (q − limit) / h, acting only back towards the limits
//   inside, with spring   target −k · q / (N · h), with an impulse of at most |k · q| · h
//
// So a limit never anticipates, and a spring is a capped motor that also brakes.
import { Memory } from "../../base/memory";
import { Floats, Mask, PI, splat, zero } from "../../math/floats";
import { Symmetricx4 } from "../../math/Symmetricx4";
import { Vec3x4 } from "../../math/Vec3x4";
import { effectiveMass } from "./rows";
import { SpringAxesDef } from "../../protocol/SpringJointDef";
import { StepSettings } from "../../body/StepSettings";

/** What a step's settings come to for every axis, in all four lanes. */
@value
export class SpringRates {
  timeStep: Floats;
  /** The speed that a unit of error asks for: back from beyond a limit, and at most on the way to one (1/s). */
  correction: Floats;
  approach: Floats;
  /** The speed that a unit of a spring's force asks for. */
  motor: Floats;

  set(settings: StepSettings): void {
    this.timeStep = splat(settings.timeStep);
    this.correction = splat(settings.profile.limitErrorReduction / settings.timeStep);
    this.approach = splat(settings.profile.springErrorReduction / settings.timeStep);
    this.motor = splat(-1 / (<f32>settings.passes * settings.timeStep));
  }
}

/** The row of one axis, in each of four joints. */
@value
export class SpringAxis {
  /** The speed that the row aims for. */
  target: Floats;
  /** The row's accumulated impulse. */
  total: Floats;
  minImpulse: Floats;
  maxImpulse: Floats;
  mass: Floats;

  /** The lanes that are at a limit, as a locked axis always is. */
  get isAtLimit(): Mask {
    return (this.maxImpulse - this.minImpulse).equals(splat(Infinity));
  }

  /** The accumulated impulse that would bring `speed` to the target, were there no bounds. */
  wanted(speed: Floats): Floats {
    return this.total + (this.target - speed) * this.mass;
  }

  /** Sets the accumulated impulse to `wanted`, clamped to its bounds, and returns the change. */
  accumulate(wanted: Floats): Floats {
    const before = this.total;
    const total = wanted.clamp(this.minImpulse, this.maxImpulse);
    this.total = total;
    return total - before;
  }
}

/** The three linear rows of a joint, or the three angular ones. */
@value
export class SpringRows {
  x: SpringAxis;
  y: SpringAxis;
  z: SpringAxis;
  /** The impulse that a later row need not give, for each unit that an earlier one has given. */
  private yByX: Floats;
  private zByX: Floats;
  private zByY: Floats;

  /** A row whose own response is at most `minK` is dropped. */
  setResponse(response: Symmetricx4, minK: Floats): void {
    this.x.mass = effectiveMass(response.diagonal.x, minK);
    this.y.mass = effectiveMass(response.diagonal.y, minK);
    this.z.mass = effectiveMass(response.diagonal.z, minK);
    this.yByX = response.x.y * this.y.mass;
    this.zByX = response.x.z * this.z.mass;
    this.zByY = response.y.z * this.z.mass;
  }

  /** Raises the targets by these speeds. */
  shiftTargets(speeds: Vec3x4): void {
    this.x.target += speeds.x;
    this.y.target += speeds.y;
    this.z.target += speeds.z;
  }

  /** Solves the three rows in turn, and returns the impulses that this adds. */
  solve(speeds: Vec3x4): Vec3x4 {
    const x = this.x.accumulate(this.x.wanted(speeds.x));
    const y = this.y.accumulate(this.y.wanted(speeds.y) - this.yByX * x);
    return Vec3x4.of(x, y, this.z.accumulate(this.z.wanted(speeds.z) - this.zByX * x - this.zByY * y));
  }
}

/** The limits and the spring of one axis, in each of four joints. */
@value
export class SpringAxisLimits {
  lower: Floats;
  upper: Floats;
  stiffness: Floats;

  set(lower: Floats, upper: Floats, stiffness: Floats): void {
    this.lower = lower;
    this.upper = upper;
    this.stiffness = stiffness;
  }

  /** The angle plus or minus a whole turn, whichever lies nearest to the limits. A free axis keeps it as it is. */
  nearest(angle: Floats): Floats {
    const middle = (this.lower + this.upper) * splat(0.5);
    const turns = ((angle - middle) * splat(0.5 / PI)).round() & (this.lower <= this.upper);
    return angle - turns * splat(2 * PI);
  }

  /** Sets up the row of an axis whose coordinate is q. */
  prepare(axis: SpringAxis, q: Floats, rates: SpringRates): void {
    const lower = this.lower;
    const upper = this.upper;
    const isFree = lower > upper;
    const isLocked = lower.equals(upper);
    const isAtLower = (isLocked | (q < lower)).unless(isFree);
    const isAtUpper = (isLocked | (q > upper)).unless(isFree);
    const isAtLimit = isAtLower | isAtUpper;

    // The motor is slowed so that it aims no further than the limit that it is heading for.
    const force = this.stiffness * q;
    const motorSpeed = force * rates.motor;
    const slowed = motorSpeed.clamp((lower - q) * rates.approach, (upper - q) * rates.approach);
    const cap = (force.abs() * rates.timeStep).unless(isAtLimit);

    const correction = (q.clamp(lower, upper) - q) * rates.correction;
    axis.target = isAtLimit.choose(correction, isFree.choose(motorSpeed, slowed));
    axis.total = zero();
    axis.minImpulse = -((splat(Infinity) & isAtUpper) | cap);
    axis.maxImpulse = (splat(Infinity) & isAtLower) | cap;
  }

  /** What `prepare` comes to if the axis is locked in all four joints. */
  prepareLocked(axis: SpringAxis, q: Floats, rates: SpringRates): void {
    axis.target = (this.lower - q) * rates.correction;
    axis.total = zero();
    axis.minImpulse = splat(-Infinity);
    axis.maxImpulse = splat(Infinity);
  }
}

/** The limits and springs of the three linear axes of four joints, or of the three angular ones. */
@value
export class SpringLimits {
  x: SpringAxisLimits;
  y: SpringAxisLimits;
  z: SpringAxisLimits;
  /** Whether all twelve axes were locked when they were gathered, as most linear ones are. */
  isLocked: bool;

  gather(a: SpringAxesDef, b: SpringAxesDef, c: SpringAxesDef, d: SpringAxesDef): void {
    const lower = Vec3x4.gather(a.lower, b.lower, c.lower, d.lower);
    const upper = Vec3x4.gather(a.upper, b.upper, c.upper, d.upper);
    const stiffness = Vec3x4.gather(a.stiffness, b.stiffness, c.stiffness, d.stiffness);
    this.x.set(lower.x, upper.x, stiffness.x);
    this.y.set(lower.y, upper.y, stiffness.y);
    this.z.set(lower.z, upper.z, stiffness.z);
    this.isLocked = (lower.x.equals(upper.x) & lower.y.equals(upper.y) & lower.z.equals(upper.z)).bits() == 0b1111;
  }

  /** Sets up the rows of three axes with these coordinates, which must lie in memory. */
  prepare(rows: SpringRows, coordinates: Vec3x4, rates: SpringRates): void {
    for (let axis = 0; axis < 3; axis++) {
      const limits = Memory.after(this.x, axis);
      if (this.isLocked) limits.prepareLocked(Memory.after(rows.x, axis), coordinates.component(axis), rates);
      else limits.prepare(Memory.after(rows.x, axis), coordinates.component(axis), rates);
    }
  }
}
