import { Memory } from "../base/memory";
import { Bounds } from "./Bounds";
import { Floats } from "./floats";
import { rotate } from "./quat";
import { Transform } from "./Transform";
import { Vec3, Vec4, lerp } from "./vec3";
import { Vec3x4 } from "./Vec3x4";

/** The convex hull of two spheres. Each is its centre, with its radius in the fourth lane. */
@shared
@value
export class TaperedCapsule {
  a: Vec4;
  b: Vec4;
  /** A unit vector across the axis, which shows how the capsule is turned about it. */
  side: Vec3;

  static of(a: Vec4, b: Vec4, side: Vec3): TaperedCapsule {
    const result = Memory.temporary<TaperedCapsule>();
    result.a = a;
    result.b = b;
    result.side = side;
    return result;
  }

  set(other: TaperedCapsule): void {
    this.a = other.a;
    this.b = other.b;
    this.side = other.side;
  }

  /** The centres of the spheres that lie these shares of the way from `a` to `b`. */
  centresAt(shares: Floats): Vec3x4 {
    return Vec3x4.repeat(this.a) + Vec3x4.repeat(this.b - this.a) * shares;
  }

  radiiAt(shares: Floats): Floats {
    return lerp(this.a.wwww(), this.b.wwww(), shares);
  }

  bounds(): Bounds {
    const a = this.a;
    const b = this.b;
    return Bounds.of((a - a.wwww()).min(b - b.wwww()), (a + a.wwww()).max(b + b.wwww()));
  }

  towards(other: TaperedCapsule, fraction: Floats): TaperedCapsule {
    const side = lerp(this.side, other.side, fraction);
    return TaperedCapsule.of(lerp(this.a, other.a, fraction), lerp(this.b, other.b, fraction), side);
  }

  shifted(shift: Vec3): TaperedCapsule {
    return TaperedCapsule.of(this.a + shift.xyz(), this.b + shift.xyz(), this.side);
  }

  moved(motion: Transform): TaperedCapsule {
    const side = rotate(motion.rotation, this.side);
    return TaperedCapsule.of(motion.point(this.a).withW(this.a), motion.point(this.b).withW(this.b), side);
  }
}
