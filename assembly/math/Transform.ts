import { Memory } from "../base/memory";
import { splat, zero } from "./floats";
import {
  Quat,
  conjugate,
  identityQuat,
  multiply,
  normalizeQuat,
  rotate,
  slerp,
  spin,
  toRotationVector,
  unrotate,
} from "./quat";
import { Vec3, lerp, cross } from "./vec3";

/** A rigid motion: a rotation, then a translation. */
@shared
@value
export class Transform {
  position: Vec3;
  rotation: Quat;

  static of(position: Vec3, rotation: Quat): Transform {
    const result = Memory.temporary<Transform>();
    result.position = position;
    result.rotation = rotation;
    return result;
  }

  static identity(): Transform {
    return Transform.of(zero(), identityQuat());
  }

  set(other: Transform): void {
    this.position = other.position;
    this.rotation = other.rotation;
  }

  isSame(other: Transform): bool {
    return (this.position.xyz().equals(other.position.xyz()) & this.rotation.equals(other.rotation)).bits() == 0b1111;
  }

  /** The composition that applies `inner` first, and then this. */
  @operator("*") times(inner: Transform): Transform {
    return Transform.of(this.point(inner.position), multiply(this.rotation, inner.rotation));
  }

  inverse(): Transform {
    return Transform.of(unrotate(this.rotation, -this.position), conjugate(this.rotation));
  }

  point(p: Vec3): Vec3 {
    return rotate(this.rotation, p) + this.position;
  }

  localPoint(p: Vec3): Vec3 {
    return unrotate(this.rotation, p - this.position);
  }

  towards(other: Transform, fraction: f32): Transform {
    const rotation = normalizeQuat(slerp(this.rotation, other.rotation, fraction));
    return Transform.of(lerp(this.position, other.position, splat(fraction)), rotation);
  }

  /** Where this pose is after moving at `velocity` for `time`, which may be negative. */
  advanced(velocity: Velocity, time: f32): Transform {
    const t = splat(time);
    return Transform.of(this.position + velocity.linear * t, spin(this.rotation, velocity.angular, t));
  }

  /** The steady velocity that reaches `other` in `time`. */
  velocityTo(other: Transform, time: f32): Velocity {
    const rate = splat(1 / time);
    const turn = toRotationVector(multiply(other.rotation, conjugate(this.rotation)));
    return Velocity.of((other.position - this.position) * rate, turn * rate);
  }
}

@shared
@value
export class Velocity {
  linear: Vec3;
  angular: Vec3;

  static of(linear: Vec3, angular: Vec3): Velocity {
    const result = Memory.temporary<Velocity>();
    result.linear = linear;
    result.angular = angular;
    return result;
  }

  static rest(): Velocity {
    return Velocity.of(zero(), zero());
  }

  @operator("+") plus(other: Velocity): Velocity {
    return Velocity.of(this.linear + other.linear, this.angular + other.angular);
  }

  /** The velocity, or the small move, of the point at a lever from the centre. */
  at(lever: Vec3): Vec3 {
    return this.linear + cross(this.angular, lever);
  }

  rotated(q: Quat): Velocity {
    return Velocity.of(rotate(q, this.linear), rotate(q, this.angular));
  }
}
