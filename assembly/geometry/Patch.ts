import { Floats } from "../math/floats";
import { Vec3 } from "../math/vec3";
import { Vec3x4 } from "../math/Vec3x4";

/** Where two solids touch, or nearly: up to four points that share a normal, one to a lane. */
@unmanaged
export class Patch {
  /** From the first solid to the second. */
  normal: Vec3;
  /** Halfway between the surfaces. The lanes from `count` on mean nothing. */
  points: Vec3x4;
  /** Between the surfaces, along the normal. Negative in overlap. */
  distances: Floats;
  count: i32;
}
