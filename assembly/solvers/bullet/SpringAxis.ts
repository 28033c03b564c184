// What one axis of a joint asks of its row, as in Bullet's btGeneric6DofSpringConstraint, for which MMD models are
// tuned. With q the axis's coordinate, h the step, N the number of passes and e the profile's error reduction:
//
//   outside its limits    target −e · (q − limit) / h, acting only back towards the limits
//   inside, with spring   target −k · q / (N · h), with an impulse of at most |k · q| · h
//
// So a limit never anticipates, and a spring is a capped motor that also brakes.
import { Floats, Mask, PI, splat, zero } from "../../math/floats";
import { Symmetricx4 } from "../../math/Symmetricx4";
import { Vec3x4 } from "../../math/Vec3x4";
import { effectiveMass } from "./rows";
import { StepSettings } from "../../body/StepSettings";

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

  /**
   * Sets up the row of an axis whose coordinate is q. Returns the lanes that are at a limit, as a locked axis always
   * is.
   */
  prepare(axis: SpringAxis, q: Floats, settings: StepSettings): Mask {
    const lower = this.lower;
    const upper = this.upper;
    const isFree = lower > upper;
    const isLocked = lower.equals(upper);
    const isAtLower = (isLocked | (q < lower)).unless(isFree);
    const isAtUpper = (isLocked | (q > upper)).unless(isFree);
    const isAtLimit = isAtLower | isAtUpper;
    const correctionRate = splat(settings.profile.limitErrorReduction / settings.timeStep);
    const approachRate = splat(settings.profile.springErrorReduction / settings.timeStep);

    // The motor is slowed so that it aims no further than the limit that it is heading for.
    const force = this.stiffness * q;
    const motorSpeed = force * splat(-1 / (<f32>settings.passes * settings.timeStep));
    const slowed = motorSpeed.clamp((lower - q) * approachRate, (upper - q) * approachRate);
    const cap = (force.abs() * splat(settings.timeStep)).unless(isAtLimit);

    const correction = (q.clamp(lower, upper) - q) * correctionRate;
    axis.target = isAtLimit.choose(correction, isFree.choose(motorSpeed, slowed));
    axis.total = zero();
    axis.minImpulse = -((splat(Infinity) & isAtUpper) | cap);
    axis.maxImpulse = (splat(Infinity) & isAtLower) | cap;
    return isAtLimit;
  }
}
