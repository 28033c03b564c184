import { Floats } from "../../../math/floats";
import { Mat3x4 } from "../../../math/Mat3x4";
import { Vec3x4 } from "../../../math/Vec3x4";
import { Vec4x4 } from "../../../math/Vec4x4";
import { Collider } from "../../../body/Collider";

/** Cores nearer than this (units) count as crossed: rounding would decide the direction between them. */
export const CROSSED_DISTANCE = <f32>1e-4;

/** Four colliders, whose fields are read a collider to a lane. */
@value
export class ColliderQuad {
  a: Collider;
  b: Collider;
  c: Collider;
  d: Collider;

  get center(): Vec3x4 {
    return Vec3x4.gather(this.a.frame.origin, this.b.frame.origin, this.c.frame.origin, this.d.frame.origin);
  }

  /** One axis of each collider's frame. A capsule lies along axis 1. */
  axis(index: i32): Vec3x4 {
    return Vec3x4.gather(
      this.a.frame.axis(index),
      this.b.frame.axis(index),
      this.c.frame.axis(index),
      this.d.frame.axis(index),
    );
  }

  get axes(): Mat3x4 {
    return Mat3x4.of(this.axis(0), this.axis(1), this.axis(2));
  }

  get size(): Vec4x4 {
    return Vec4x4.transpose(this.a.size, this.b.size, this.c.size, this.d.size);
  }

  get halfExtents(): Vec3x4 {
    return Vec3x4.gather(this.a.halfExtents, this.b.halfExtents, this.c.halfExtents, this.d.halfExtents);
  }

  get breakingThreshold(): Floats {
    return f32x4(
      this.a.breakingThreshold,
      this.b.breakingThreshold,
      this.c.breakingThreshold,
      this.d.breakingThreshold,
    );
  }
}
