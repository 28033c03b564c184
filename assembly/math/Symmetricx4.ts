import { Memory } from "../base/memory";
import { Floats, one } from "./floats";
import { Mat3x4 } from "./Mat3x4";
import { Vec3x4 } from "./Vec3x4";

/** Four symmetric 3 × 3 matrices, one to a lane. */
@value
export class Symmetricx4 {
  /** The entries xx, yy and zz. */
  diagonal: Vec3x4;
  /** The entries off the diagonal: yz, zx and xy. */
  opposite: Vec3x4;

  static of(diagonal: Vec3x4, opposite: Vec3x4): Symmetricx4 {
    const result = Memory.temporary<Symmetricx4>();
    result.diagonal = diagonal;
    result.opposite = opposite;
    return result;
  }

  /** Makes a symmetric matrix from columns, of which it reads only the entries on and above the diagonal. */
  static fromColumns(x: Vec3x4, y: Vec3x4, z: Vec3x4): Symmetricx4 {
    return Symmetricx4.of(Vec3x4.of(x.x, y.y, z.z), Vec3x4.of(z.y, z.x, y.x));
  }

  /** Aᵀ B, where that is known to be symmetric. */
  static product(a: Mat3x4, b: Mat3x4): Symmetricx4 {
    return Symmetricx4.of(
      Vec3x4.of(a.x.dot(b.x), a.y.dot(b.y), a.z.dot(b.z)),
      Vec3x4.of(a.y.dot(b.z), a.x.dot(b.z), a.x.dot(b.y)),
    );
  }

  get x(): Vec3x4 {
    return Vec3x4.of(this.diagonal.x, this.opposite.z, this.opposite.y);
  }

  get y(): Vec3x4 {
    return Vec3x4.of(this.opposite.z, this.diagonal.y, this.opposite.x);
  }

  get z(): Vec3x4 {
    return Vec3x4.of(this.opposite.y, this.opposite.x, this.diagonal.z);
  }

  @operator("*") times(v: Vec3x4): Vec3x4 {
    return this.x * v.x + this.y * v.y + this.z * v.z;
  }

  timesEach(columns: Mat3x4): Mat3x4 {
    return Mat3x4.of(this * columns.x, this * columns.y, this * columns.z);
  }

  @operator("+") plus(other: Symmetricx4): Symmetricx4 {
    return Symmetricx4.of(this.diagonal + other.diagonal, this.opposite + other.opposite);
  }

  scaled(factor: Floats): Symmetricx4 {
    return Symmetricx4.of(this.diagonal * factor, this.opposite * factor);
  }

  /** D · this · D, for the diagonal matrix D with these entries. */
  between(d: Vec3x4): Symmetricx4 {
    return Symmetricx4.of(
      this.diagonal.times(d.times(d)),
      this.opposite.times(Vec3x4.of(d.y * d.z, d.z * d.x, d.x * d.y)),
    );
  }

  /** The inverse of the matrix that has these entries off its diagonal and `diagonal` on it. */
  static inverseOf(diagonal: Floats, o: Vec3x4): Symmetricx4 {
    const cofactors = Symmetricx4.of(
      Vec3x4.of(diagonal, diagonal, diagonal) * diagonal - o.times(o),
      Vec3x4.of(o.y * o.z, o.z * o.x, o.x * o.y) - o * diagonal,
    );
    return cofactors.scaled(one() / cofactors.x.dot(Vec3x4.of(diagonal, o.z, o.y)));
  }
}
