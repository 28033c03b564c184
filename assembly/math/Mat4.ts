import { Memory } from "../base/memory";
import { Floats, TINY, one, splat, zero } from "./floats";
import { Quat, fromAxes } from "./quat";
import { Vec3, Vec4, dot, lengthSquared, normalize, vec3, vec4 } from "./vec3";
import { Vec3x4 } from "./Vec3x4";

/** An affine map, laid out as Babylon's `Matrix` is: the images of the three axes, then of the origin. */
@value
export class Mat4 {
  x: Vec4;
  y: Vec4;
  z: Vec4;
  origin: Vec4;

  static of(x: Vec4, y: Vec4, z: Vec4, origin: Vec4): Mat4 {
    const result = Memory.temporary<Mat4>();
    result.x = x;
    result.y = y;
    result.z = z;
    result.origin = origin;
    return result;
  }

  static identity(): Mat4 {
    return Mat4.of(vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1), vec4(0, 0, 0, 1));
  }

  static compose(q: Quat, position: Vec3): Mat4 {
    const twice = q + q;
    const squares = q * twice;
    const diagonal = (one() - squares.yzx() - squares.zxy()).xyz();
    const products = q.yzx() * twice.zxy();
    const turns = q * twice.wwww();
    const sums = products + turns; // (yz + xw, zx + yw, xy + zw)
    const differences = products - turns;
    const forXZ = f32x4.shuffle(sums, differences, 2, 5, 1, 4);
    const forY = f32x4.shuffle(sums, differences, 6, 0, 6, 0);
    return Mat4.of(
      f32x4.shuffle(diagonal, forXZ, 0, 4, 5, 3),
      f32x4.shuffle(diagonal, forY, 4, 1, 5, 3),
      f32x4.shuffle(diagonal, forXZ, 6, 7, 2, 3),
      position.withW(one()),
    );
  }

  set(other: Mat4): void {
    this.x = other.x;
    this.y = other.y;
    this.z = other.z;
    this.origin = other.origin;
  }

  /** The composition that applies `inner` first, and then this. */
  @operator("*") times(inner: Mat4): Mat4 {
    const m = Mat4.of(this.x, this.y, this.z, this.origin);
    return Mat4.of(m.direction(inner.x), m.direction(inner.y), m.direction(inner.z), m.point(inner.origin));
  }

  @operator("+") plus(other: Mat4): Mat4 {
    return Mat4.of(this.x + other.x, this.y + other.y, this.z + other.z, this.origin + other.origin);
  }

  weighted(weight: Floats): Mat4 {
    return Mat4.of(this.x * weight, this.y * weight, this.z * weight, this.origin * weight);
  }

  /** The inverse, if the axes are orthonormal. */
  rigidInverse(): Mat4 {
    const x = this.transposedDirection(vec3(1, 0, 0));
    const y = this.transposedDirection(vec3(0, 1, 0));
    const z = this.transposedDirection(vec3(0, 0, 1));
    return Mat4.of(x, y, z, this.transposedDirection(-this.origin).withW(one()));
  }

  /** The axes of the inverse, if they are orthonormal, about the origin. */
  transposedAxes(): Mat4 {
    const rows = Vec3x4.gather(this.x, this.y, this.z, zero());
    return Mat4.of(rows.x, rows.y, rows.z, zero());
  }

  /** This frame relative to an orthonormal one. The origins are subtracted first, so distance costs no accuracy. */
  seenFrom(viewer: Mat4): Mat4 {
    const back = viewer.transposedAxes();
    const origin = back.direction(this.origin - viewer.origin);
    return Mat4.of(back.direction(this.x), back.direction(this.y), back.direction(this.z), origin);
  }

  /** The half extents, along the outer axes, of a box with these half extents along the matrix's own. */
  extents(half: Vec3): Vec3 {
    return this.x.abs() * half.xxxx() + this.y.abs() * half.yyyy() + this.z.abs() * half.zzzz();
  }

  direction(v: Vec3): Vec3 {
    return this.x * v.xxxx() + this.y * v.yyyy() + this.z * v.zzzz();
  }

  point(p: Vec3): Vec3 {
    return this.direction(p) + this.origin;
  }

  /** The inverse of `direction`, if the axes are orthonormal. */
  transposedDirection(v: Vec3): Vec3 {
    const xy = f32x4.shuffle(dot(this.x, v), dot(this.y, v), 0, 4, 1, 5);
    return f32x4.shuffle(xy, dot(this.z, v).withW(zero()), 0, 1, 6, 7);
  }

  /** The inverse of `direction`, if the axes are at right angles. An axis of no length gives zero. */
  inverseDirection(v: Vec3): Vec3 {
    const squares = vec3(lengthSquared(this.x), lengthSquared(this.y), lengthSquared(this.z));
    return this.transposedDirection(v) / squares.max(splat(TINY));
  }

  /** Column 0, 1 or 2 of a matrix that lies in memory. */
  axis(index: i32): Vec3 {
    return load<v128>(changetype<usize>(this) + <usize>index * sizeof<v128>());
  }

  scale(factors: Vec3): void {
    this.x *= factors.xxxx();
    this.y *= factors.yyyy();
    this.z *= factors.zzzz();
  }

  /** The matrix's rotation, with any scale taken out. */
  rotation(): Quat {
    return fromAxes(normalize(this.x), normalize(this.y), normalize(this.z));
  }
}
