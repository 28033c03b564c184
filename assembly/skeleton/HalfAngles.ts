import { Memory } from "../base/memory";
import { Floats, Mask, TINY, one, splat, zero } from "../math/floats";

/**
 * Four angles within ±π, each as the sine and the cosine of its half, which is the quaternion of a turn about one axis.
 * They can be compared and mirrored as they are, where an arc tangent and its reverse would take twice as long.
 */
@value
export class HalfAngles {
  sine: Floats;
  cosine: Floats;

  /** The angles of the directions (x, y), which may have any length. */
  static of(y: Floats, x: Floats): HalfAngles {
    // tan(θ / 2) = y / (r + x) = (r − x) / y, of which one form has no cancellation.
    const radius = (x * x + y * y).max(splat(TINY)).sqrt();
    const sum = radius + x.abs();
    const scale = one() / (splat(2) * radius * sum).sqrt();
    const isAhead = x >= zero();
    const result = Memory.temporary<HalfAngles>();
    result.sine = isAhead.choose(y, sum.timesSign(y)) * scale;
    result.cosine = isAhead.choose(sum, y.abs()) * scale;
    return result;
  }

  static choose(mask: Mask, ifTrue: HalfAngles, ifFalse: HalfAngles): HalfAngles {
    const result = Memory.temporary<HalfAngles>();
    result.sine = mask.choose(ifTrue.sine, ifFalse.sine);
    result.cosine = mask.choose(ifTrue.cosine, ifFalse.cosine);
    return result;
  }

  setLane(lane: i32, sine: f32, cosine: f32): void {
    this.sine = this.sine.withLane(lane, sine);
    this.cosine = this.cosine.withLane(lane, cosine);
  }

  /** The two angles must be less than a whole turn apart. */
  isBelow(other: HalfAngles): Mask {
    return this.sine * other.cosine < this.cosine * other.sine;
  }

  /**
   * What `limitRotation` in ikLimits.ts does to one Euler angle.
   *
   * @param isOpenBelow Where a mirrored angle may pass `lower`, which then stands for a limit far beyond −π.
   */
  limitedTo(lower: HalfAngles, upper: HalfAngles, isOpenBelow: Mask, reflects: bool): HalfAngles {
    const isUnder = this.isBelow(lower);
    const isOutside = isUnder | upper.isBelow(this);
    const limit = HalfAngles.choose(isUnder, lower, upper);
    const mirrored = this.mirroredAt(limit);
    const fits =
      isUnder.choose(mirrored.isBelow(upper), lower.isBelow(mirrored) | isOpenBelow) & i32x4.splat(-i32(reflects));
    return HalfAngles.choose(isOutside, HalfAngles.choose(fits, mirrored, limit), this);
  }

  /** Twice the other angle, less this one. */
  private mirroredAt(other: HalfAngles): HalfAngles {
    const sine = splat(2) * other.sine * other.cosine;
    const cosine = other.cosine * other.cosine - other.sine * other.sine;
    const result = Memory.temporary<HalfAngles>();
    result.sine = sine * this.cosine - cosine * this.sine;
    result.cosine = cosine * this.cosine + sine * this.sine;
    return result;
  }
}
