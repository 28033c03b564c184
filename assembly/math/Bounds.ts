import { Memory } from "../base/memory";
import { Floats, splat } from "./floats";
import { Vec3 } from "./vec3";
import { Vec3x4 } from "./Vec3x4";
import { Vec4x4 } from "./Vec4x4";

const XYZ = 0b111;

/** An axis-aligned bounding box. */
@value
export class Bounds {
  lower: Vec3;
  upper: Vec3;

  static of(lower: Vec3, upper: Vec3): Bounds {
    const result = Memory.temporary<Bounds>();
    result.lower = lower;
    result.upper = upper;
    return result;
  }

  /** The box round four boxes, which lie one in each lane. */
  static around(lower: Vec3x4, upper: Vec3x4): Bounds {
    const lowers = Vec4x4.scatter(lower);
    const uppers = Vec4x4.scatter(upper);
    return Bounds.of(
      lowers.x.min(lowers.y).min(lowers.z.min(lowers.w)),
      uppers.x.max(uppers.y).max(uppers.z.max(uppers.w)),
    );
  }

  /** The empty box, which holds nothing and overlaps nothing. */
  static empty(): Bounds {
    return Bounds.of(splat(Infinity), splat(-Infinity));
  }

  set(other: Bounds): void {
    this.lower = other.lower;
    this.upper = other.upper;
  }

  /** Widens the box to hold a point. */
  include(point: Vec3): void {
    this.lower = point.min(this.lower);
    this.upper = point.max(this.upper);
  }

  holds(point: Vec3): bool {
    return this.contains(Bounds.of(point, point));
  }

  center(): Vec3 {
    return (this.lower + this.upper) * splat(0.5);
  }

  grown(margin: Floats): Bounds {
    return Bounds.of(this.lower - margin, this.upper + margin);
  }

  /** The bounds of all that the box passes through as it moves. */
  swept(move: Vec3): Bounds {
    return Bounds.of((this.lower + move).min(this.lower), (this.upper + move).max(this.upper));
  }

  union(other: Bounds): Bounds {
    return Bounds.of(other.lower.min(this.lower), other.upper.max(this.upper));
  }

  overlaps(other: Bounds): bool {
    return (((this.lower <= other.upper) & (this.upper >= other.lower)).bits() & XYZ) == XYZ;
  }

  contains(other: Bounds): bool {
    return (((this.lower <= other.lower) & (this.upper >= other.upper)).bits() & XYZ) == XYZ;
  }
}
