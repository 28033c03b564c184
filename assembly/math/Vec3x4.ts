// @inline-all
import { Memory } from "../base/memory";
import { Floats, Mask, TINY, one, splat, zero } from "./floats";
import { Vec3 } from "./vec3";

/** Four vectors, one to a lane. */
@value
export class Vec3x4 {
  x: Floats;
  y: Floats;
  z: Floats;

  static of(x: Floats, y: Floats, z: Floats): Vec3x4 {
    const result = Memory.temporary<Vec3x4>();
    result.x = x;
    result.y = y;
    result.z = z;
    return result;
  }

  static zero(): Vec3x4 {
    return Vec3x4.of(zero(), zero(), zero());
  }

  /** The unit vector along axis 0, 1 or 2, in every lane. */
  static unit(axis: i32): Vec3x4 {
    return Vec3x4.repeat(zero().withLane(axis, 1));
  }

  static repeat(v: Vec3): Vec3x4 {
    return Vec3x4.of(v.xxxx(), v.yyyy(), v.zzzz());
  }

  static gather(a: Vec3, b: Vec3, c: Vec3, d: Vec3): Vec3x4 {
    const lowAB = interleaveLow(a, b);
    const lowCD = interleaveLow(c, d);
    return Vec3x4.of(
      lowHalves(lowAB, lowCD),
      highHalves(lowAB, lowCD),
      lowHalves(interleaveHigh(a, b), interleaveHigh(c, d)),
    );
  }

  static choose(mask: Mask, ifTrue: Vec3x4, ifFalse: Vec3x4): Vec3x4 {
    return Vec3x4.of(
      mask.choose(ifTrue.x, ifFalse.x),
      mask.choose(ifTrue.y, ifFalse.y),
      mask.choose(ifTrue.z, ifFalse.z),
    );
  }

  /** The vector in lane `index`. */
  lane(index: i32): Vec3 {
    return lowHalves(interleaveLow(this.x.spread(index), this.y.spread(index)), this.z.spread(index));
  }

  /** Component 0, 1 or 2 of four vectors that lie in memory. */
  component(axis: i32): Floats {
    return load<v128>(changetype<usize>(this) + <usize>axis * sizeof<v128>());
  }

  /** One vector of four that lie in memory, in every lane. */
  spread(index: i32): Vec3x4 {
    const address = changetype<usize>(this) + <usize>index * sizeof<f32>();
    return Vec3x4.of(
      v128.load32_splat(address, offsetof<Vec3x4>("x")),
      v128.load32_splat(address, offsetof<Vec3x4>("y")),
      v128.load32_splat(address, offsetof<Vec3x4>("z")),
    );
  }

  /** Replaces one vector of four that lie in memory. */
  setLane(index: i32, v: Vec3): void {
    const address = changetype<usize>(this) + <usize>index * sizeof<f32>();
    store<f32>(address, v.x(), offsetof<Vec3x4>("x"));
    store<f32>(address, v.y(), offsetof<Vec3x4>("y"));
    store<f32>(address, v.z(), offsetof<Vec3x4>("z"));
  }

  set(other: Vec3x4): void {
    this.x = other.x;
    this.y = other.y;
    this.z = other.z;
  }

  @operator("+") plus(other: Vec3x4): Vec3x4 {
    return Vec3x4.of(this.x + other.x, this.y + other.y, this.z + other.z);
  }

  @operator("-") minus(other: Vec3x4): Vec3x4 {
    return Vec3x4.of(this.x - other.x, this.y - other.y, this.z - other.z);
  }

  @operator.prefix("-") negated(): Vec3x4 {
    return Vec3x4.of(-this.x, -this.y, -this.z);
  }

  @operator("*") scaled(factor: Floats): Vec3x4 {
    return Vec3x4.of(this.x * factor, this.y * factor, this.z * factor);
  }

  /** The vectors in the lanes where the mask holds, and zero in the others. */
  @operator("&") where(mask: Mask): Vec3x4 {
    return Vec3x4.of(this.x & mask, this.y & mask, this.z & mask);
  }

  /** The vectors in the lanes where the mask does not hold, and zero in the others. */
  unless(mask: Mask): Vec3x4 {
    return Vec3x4.of(this.x.unless(mask), this.y.unless(mask), this.z.unless(mask));
  }

  /** The product, component by component. */
  times(other: Vec3x4): Vec3x4 {
    return Vec3x4.of(this.x * other.x, this.y * other.y, this.z * other.z);
  }

  dot(other: Vec3x4): Floats {
    return this.x * other.x + this.y * other.y + this.z * other.z;
  }

  cross(other: Vec3x4): Vec3x4 {
    const a = Vec3x4.of(this.x, this.y, this.z);
    const b = Vec3x4.of(other.x, other.y, other.z);
    return Vec3x4.of(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
  }

  lengthSquared(): Floats {
    return this.dot(this);
  }

  /** The vectors scaled to unit length. Zero vectors stay zero. */
  normalized(): Vec3x4 {
    return this * (one() / this.lengthSquared().max(splat(TINY)).sqrt());
  }

  abs(): Vec3x4 {
    return Vec3x4.of(this.x.abs(), this.y.abs(), this.z.abs());
  }

  min(other: Vec3x4): Vec3x4 {
    return Vec3x4.of(this.x.min(other.x), this.y.min(other.y), this.z.min(other.z));
  }

  max(other: Vec3x4): Vec3x4 {
    return Vec3x4.of(this.x.max(other.x), this.y.max(other.y), this.z.max(other.z));
  }

  /** The lanes in which no component is above the other vector's. */
  allAtMost(other: Vec3x4): Mask {
    return (this.x <= other.x) & (this.y <= other.y) & (this.z <= other.z);
  }

  largest(): Floats {
    return this.x.max(this.y).max(this.z);
  }

  /** The nearest point of the box with these half extents about the origin. */
  clampedTo(half: Vec3x4): Vec3x4 {
    return Vec3x4.of(this.x.clamp(-half.x, half.x), this.y.clamp(-half.y, half.y), this.z.clamp(-half.z, half.z));
  }
}

export function interleaveLow(a: v128, b: v128): v128 {
  return f32x4.shuffle(a, b, 0, 4, 1, 5);
}

export function interleaveHigh(a: v128, b: v128): v128 {
  return f32x4.shuffle(a, b, 2, 6, 3, 7);
}

export function lowHalves(a: v128, b: v128): v128 {
  return f32x4.shuffle(a, b, 0, 1, 4, 5);
}

export function highHalves(a: v128, b: v128): v128 {
  return f32x4.shuffle(a, b, 2, 3, 6, 7);
}
