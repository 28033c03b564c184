import { Memory } from "../base/memory";
import { Vec3, vec3 } from "./vec3";

/** A vector in double precision, for what is worked out once from a mesh, whose slivers would drown in rounding. */
@value
export class Vec3d {
  /** Two doubles each. */
  private xy: v128;
  private zz: v128;

  static of(x: f64, y: f64, z: f64): Vec3d {
    return Vec3d.join(f64x2(x, y), f64x2.splat(z));
  }

  static from(v: Vec3): Vec3d {
    return Vec3d.join(f64x2.promote_low_f32x4(v), f64x2.promote_low_f32x4(v.zzzz()));
  }

  private static join(xy: v128, zz: v128): Vec3d {
    const result = Memory.temporary<Vec3d>();
    result.xy = xy;
    result.zz = zz;
    return result;
  }

  @inline get x(): f64 {
    return f64x2.extract_lane(this.xy, 0);
  }

  @inline get y(): f64 {
    return f64x2.extract_lane(this.xy, 1);
  }

  @inline get z(): f64 {
    return f64x2.extract_lane(this.zz, 0);
  }

  set(other: Vec3d): void {
    this.xy = other.xy;
    this.zz = other.zz;
  }

  @operator("+") plus(other: Vec3d): Vec3d {
    return Vec3d.join(f64x2.add(this.xy, other.xy), f64x2.add(this.zz, other.zz));
  }

  @operator("-") minus(other: Vec3d): Vec3d {
    return Vec3d.join(f64x2.sub(this.xy, other.xy), f64x2.sub(this.zz, other.zz));
  }

  @operator("*") times(factor: f64): Vec3d {
    return Vec3d.join(f64x2.mul(this.xy, f64x2.splat(factor)), f64x2.mul(this.zz, f64x2.splat(factor)));
  }

  min(other: Vec3d): Vec3d {
    return Vec3d.join(f64x2.pmin(this.xy, other.xy), f64x2.pmin(this.zz, other.zz));
  }

  max(other: Vec3d): Vec3d {
    return Vec3d.join(f64x2.pmax(this.xy, other.xy), f64x2.pmax(this.zz, other.zz));
  }

  dot(other: Vec3d): f64 {
    return this.x * other.x + this.y * other.y + this.z * other.z;
  }

  cross(b: Vec3d): Vec3d {
    return Vec3d.of(this.y * b.z - this.z * b.y, this.z * b.x - this.x * b.z, this.x * b.y - this.y * b.x);
  }

  length(): f64 {
    return sqrt(this.dot(this));
  }

  /** The vector in single precision. */
  narrow(): Vec3 {
    return vec3(<f32>this.x, <f32>this.y, <f32>this.z);
  }
}
