// @inline-all

/** Four unrelated numbers: the same quantity for four bodies, joints or pairs. */
export type Floats = v128;

/** Four 32-bit integers. */
export type Ints = v128;

/** The outcome of a comparison in each lane: all bits set, or none. */
export type Mask = v128;

/** The spacing of f32 near 1. Bullet treats anything at or below it as zero. */
export const EPSILON: f32 = 1.1920929e-7;

/** A number to add to a divisor, or to bound it by. It keeps a quotient finite without changing one that matters. */
export const TINY: f32 = 1e-30;

export const PI: f32 = 3.14159265;

export function splat(value: f32): Floats {
  return f32x4.splat(value);
}

export function zero(): Floats {
  return f32x4.splat(0);
}

export function one(): Floats {
  return f32x4.splat(1);
}

/** The largest of four numbers, in all four lanes. */
export function highest(values: Floats): Floats {
  const pairs = values.max(f32x4.shuffle(values, values, 1, 0, 3, 2));
  return pairs.max(f32x4.shuffle(pairs, pairs, 2, 3, 0, 1));
}

/** The first lane that holds the largest number. Among NaNs it is still a valid lane. */
export function highestLane(values: Floats): i32 {
  return ctz(values.equals(highest(values)).bits()) & 3;
}

/** 1 / value, or zero where that is not above zero: the mass of a row that nothing can move. */
export function inverseOrZero(value: Floats): Floats {
  return (one() / value) & (value > splat(TINY));
}

/** Each lane in the place of the next, and zero in the first. */
export function shiftedDown(lanes: v128): v128 {
  return f32x4.shuffle(zero(), lanes, 0, 4, 5, 6);
}

export function maskOf(a: bool, b: bool, c: bool, d: bool): Mask {
  return i32x4.neg(i32x4(i32(a), i32(b), i32(c), i32(d)));
}

/** What every `v128` can do, lane by lane. tools/dialect/laneOperators.ts moves these members onto the type itself. */
export class Lanes {
  @operator("+") static add(a: v128, b: v128): v128 {
    return f32x4.add(a, b);
  }
  @operator("-") static subtract(a: v128, b: v128): v128 {
    return f32x4.sub(a, b);
  }
  @operator("*") static multiply(a: v128, b: v128): v128 {
    return f32x4.mul(a, b);
  }
  @operator("/") static divide(a: v128, b: v128): v128 {
    return f32x4.div(a, b);
  }
  @operator.prefix("-") static negate(a: v128): v128 {
    return f32x4.neg(a);
  }

  @operator("<") static less(a: v128, b: v128): v128 {
    return f32x4.lt(a, b);
  }
  @operator("<=") static atMost(a: v128, b: v128): v128 {
    return f32x4.le(a, b);
  }
  @operator(">") static greater(a: v128, b: v128): v128 {
    return f32x4.gt(a, b);
  }
  @operator(">=") static atLeast(a: v128, b: v128): v128 {
    return f32x4.ge(a, b);
  }
  equals(this: v128, other: v128): v128 {
    return f32x4.eq(this, other);
  }

  /** The bitwise and. `value & mask` is the value where the mask holds, and zero elsewhere. */
  @operator("&") static both(a: v128, b: v128): v128 {
    return v128.and(a, b);
  }
  @operator("|") static either(a: v128, b: v128): v128 {
    return v128.or(a, b);
  }
  /** This value where the mask does not hold, and zero where it does. */
  unless(this: v128, mask: v128): v128 {
    return v128.andnot(this, mask);
  }
  /** Selects `ifTrue` in the lanes where this mask holds, and `ifFalse` in the others. */
  choose(this: v128, ifTrue: v128, ifFalse: v128): v128 {
    return v128.bitselect(ifTrue, ifFalse, this);
  }
  any(this: v128): bool {
    return v128.any_true(this);
  }
  /** This mask as an integer, in which bit i is set if the mask holds in lane i. */
  bits(this: v128): i32 {
    return i32x4.bitmask(this);
  }

  abs(this: v128): v128 {
    return f32x4.abs(this);
  }
  sqrt(this: v128): v128 {
    return f32x4.sqrt(this);
  }
  round(this: v128): v128 {
    return f32x4.nearest(this);
  }
  /** The smaller value in each lane. A NaN gives way to the bound, here and in `max` and `clamp`. */
  min(this: v128, bound: v128): v128 {
    return f32x4.pmin(bound, this);
  }
  max(this: v128, bound: v128): v128 {
    return f32x4.pmax(bound, this);
  }
  clamp(this: v128, lower: v128, upper: v128): v128 {
    return f32x4.pmin(upper, f32x4.pmax(lower, this));
  }
  /** This value, negated in the lanes where `sign` is negative. */
  timesSign(this: v128, sign: v128): v128 {
    return v128.xor(this, v128.and(sign, f32x4.splat(-0.0)));
  }

  /** The sum of the lanes, in every lane. */
  sum(this: v128): v128 {
    const pairs = f32x4.add(this, f32x4.shuffle(this, this, 1, 0, 3, 2));
    return f32x4.add(pairs, f32x4.shuffle(pairs, pairs, 2, 3, 0, 1));
  }

  x(this: v128): f32 {
    return f32x4.extract_lane(this, 0);
  }
  y(this: v128): f32 {
    return f32x4.extract_lane(this, 1);
  }
  z(this: v128): f32 {
    return f32x4.extract_lane(this, 2);
  }
  w(this: v128): f32 {
    return f32x4.extract_lane(this, 3);
  }
  /** Lane `index` in all four lanes. */
  spread(this: v128, index: i32): v128 {
    return i8x16.swizzle(this, i32x4.splat(0x03020100 + index * 0x04040404));
  }
  lane(this: v128, index: i32): f32 {
    return this.spread(index).x();
  }

  withLane(this: v128, index: i32, value: f32): v128 {
    return i32x4.eq(i32x4.splat(index), i32x4(0, 1, 2, 3)).choose(f32x4.splat(value), this);
  }

  xxxx(this: v128): v128 {
    return f32x4.shuffle(this, this, 0, 0, 0, 0);
  }
  yyyy(this: v128): v128 {
    return f32x4.shuffle(this, this, 1, 1, 1, 1);
  }
  zzzz(this: v128): v128 {
    return f32x4.shuffle(this, this, 2, 2, 2, 2);
  }
  wwww(this: v128): v128 {
    return f32x4.shuffle(this, this, 3, 3, 3, 3);
  }
  yzx(this: v128): v128 {
    return f32x4.shuffle(this, this, 1, 2, 0, 3);
  }
  zxy(this: v128): v128 {
    return f32x4.shuffle(this, this, 2, 0, 1, 3);
  }
  /** The first three lanes, and zero. */
  xyz(this: v128): v128 {
    return v128.and(this, i32x4(-1, -1, -1, 0));
  }
  /** The first three lanes, and the last lane of `other`. */
  withW(this: v128, other: v128): v128 {
    return f32x4.shuffle(this, other, 0, 1, 2, 7);
  }
}
