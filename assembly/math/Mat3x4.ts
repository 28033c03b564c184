import { Memory } from "../base/memory";
import { Mat4 } from "./Mat4";
import { Vec3x4 } from "./Vec3x4";

/** Four 3 × 3 matrices, one to a lane, by columns. */
@value
export class Mat3x4 {
  x: Vec3x4;
  y: Vec3x4;
  z: Vec3x4;

  static of(x: Vec3x4, y: Vec3x4, z: Vec3x4): Mat3x4 {
    const result = Memory.temporary<Mat3x4>();
    result.x = x;
    result.y = y;
    result.z = z;
    return result;
  }

  /** Copies a matrix's three axes into every lane. */
  static repeat(m: Mat4): Mat3x4 {
    return Mat3x4.of(Vec3x4.repeat(m.x), Vec3x4.repeat(m.y), Vec3x4.repeat(m.z));
  }

  @operator("*") times(v: Vec3x4): Vec3x4 {
    return this.x * v.x + this.y * v.y + this.z * v.z;
  }

  @operator.prefix("-") negated(): Mat3x4 {
    return Mat3x4.of(-this.x, -this.y, -this.z);
  }

  /** Column 0, 1 or 2 of matrices that lie in memory. */
  column(index: i32): Vec3x4 {
    return Memory.after(this.x, index);
  }

  /** Multiplies by the transpose, which for a rotation takes a world vector into its frame. */
  transposedTimes(v: Vec3x4): Vec3x4 {
    return Vec3x4.of(this.x.dot(v), this.y.dot(v), this.z.dot(v));
  }

  transposed(): Mat3x4 {
    const x = this.x;
    const y = this.y;
    const z = this.z;
    return Mat3x4.of(Vec3x4.of(x.x, y.x, z.x), Vec3x4.of(x.y, y.y, z.y), Vec3x4.of(x.z, y.z, z.z));
  }

  abs(): Mat3x4 {
    return Mat3x4.of(this.x.abs(), this.y.abs(), this.z.abs());
  }
}
