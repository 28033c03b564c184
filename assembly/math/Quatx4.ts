import { Memory } from "../base/memory";
import { Floats, Mask, one, splat } from "./floats";
import { Mat3x4 } from "./Mat3x4";
import { LARGEST_HALF_TURN_SQUARED, Quat } from "./quat";
import { cosOfRoot, sinc } from "./trig";
import { Vec3x4 } from "./Vec3x4";
import { Vec4x4 } from "./Vec4x4";

/** Four rotations, one to a lane. */
@value
export class Quatx4 {
  vector: Vec3x4;
  w: Floats;

  static of(vector: Vec3x4, w: Floats): Quatx4 {
    const result = Memory.temporary<Quatx4>();
    result.vector = vector;
    result.w = w;
    return result;
  }

  static gather(a: Quat, b: Quat, c: Quat, d: Quat): Quatx4 {
    const lanes = Vec4x4.transpose(a, b, c, d);
    return Quatx4.of(lanes.xyz(), lanes.w);
  }

  /** The four quaternions, as x, y, z and w. */
  scatter(): Vec4x4 {
    return Vec4x4.transpose(this.vector.x, this.vector.y, this.vector.z, this.w);
  }

  static choose(mask: Mask, ifTrue: Quatx4, ifFalse: Quatx4): Quatx4 {
    return Quatx4.of(Vec3x4.choose(mask, ifTrue.vector, ifFalse.vector), mask.choose(ifTrue.w, ifFalse.w));
  }

  set(other: Quatx4): void {
    this.vector = other.vector;
    this.w = other.w;
  }

  /** The rotation that turns by `inner` first, and then by this. */
  @operator("*") times(inner: Quatx4): Quatx4 {
    const vector = inner.vector * this.w + this.vector * inner.w + this.vector.cross(inner.vector);
    return Quatx4.of(vector, this.w * inner.w - this.vector.dot(inner.vector));
  }

  conjugate(): Quatx4 {
    return Quatx4.of(-this.vector, this.w);
  }

  dot(other: Quatx4): Floats {
    return this.vector.dot(other.vector) + this.w * other.w;
  }

  rotate(v: Vec3x4): Vec3x4 {
    const twice = (this.vector + this.vector).cross(v);
    return v + twice * this.w + this.vector.cross(twice);
  }

  /** Integrates four rotations over `time`, as `spin` in quat.ts does one. */
  spun(angularVelocity: Vec3x4, time: Floats): Quatx4 {
    const half = angularVelocity * (time * splat(0.5));
    const squared = half.lengthSquared().min(splat(LARGEST_HALF_TURN_SQUARED));
    const turned = Quatx4.of(half * sinc(squared), cosOfRoot(squared)) * this;
    const scale = one() / turned.dot(turned).sqrt();
    return Quatx4.of(turned.vector * scale, turned.w * scale);
  }

  toMatrix(): Mat3x4 {
    const v = this.vector;
    const twice = v + v;
    const squares = v.times(twice);
    const turns = twice * this.w;
    const xy = v.x * twice.y;
    const yz = v.y * twice.z;
    const zx = v.z * twice.x;
    return Mat3x4.of(
      Vec3x4.of(one() - squares.y - squares.z, xy + turns.z, zx - turns.y),
      Vec3x4.of(xy - turns.z, one() - squares.z - squares.x, yz + turns.x),
      Vec3x4.of(zx + turns.y, yz - turns.x, one() - squares.x - squares.y),
    );
  }
}
