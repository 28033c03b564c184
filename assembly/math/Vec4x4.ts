import { Memory } from "../base/memory";
import { Floats } from "./floats";
import { Vec4 } from "./vec3";
import { Vec3x4, highHalves, interleaveHigh, interleaveLow, lowHalves } from "./Vec3x4";

/** A 4 × 4 block of numbers: the way between four records and their fields in lanes. */
@value
export class Vec4x4 {
  x: Floats;
  y: Floats;
  z: Floats;
  w: Floats;

  /** Transposes four vectors, so that lane i of the result comes from argument i. It also takes lanes back to records. */
  static transpose(a: Vec4, b: Vec4, c: Vec4, d: Vec4): Vec4x4 {
    const lowAB = interleaveLow(a, b);
    const lowCD = interleaveLow(c, d);
    const highAB = interleaveHigh(a, b);
    const highCD = interleaveHigh(c, d);
    const result = Memory.temporary<Vec4x4>();
    result.x = lowHalves(lowAB, lowCD);
    result.y = highHalves(lowAB, lowCD);
    result.z = lowHalves(highAB, highCD);
    result.w = highHalves(highAB, highCD);
    return result;
  }

  /** Component `index` of each argument. */
  static column(a: Vec4, b: Vec4, c: Vec4, d: Vec4, index: i32): Floats {
    return lowHalves(interleaveLow(a.spread(index), b.spread(index)), interleaveLow(c.spread(index), d.spread(index)));
  }

  /** The four vectors of `v`, as x, y, z and w. */
  static scatter(v: Vec3x4): Vec4x4 {
    return Vec4x4.transpose(v.x, v.y, v.z, v.z);
  }

  xyz(): Vec3x4 {
    return Vec3x4.of(this.x, this.y, this.z);
  }
}
