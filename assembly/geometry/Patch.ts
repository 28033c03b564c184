import { Floats } from "../math/floats";
import { Vec3 } from "../math/vec3";
import { Vec3x4 } from "../math/Vec3x4";

/** A contact patch, the result of a collision test: up to four points that share a normal, a point to a lane. */
@unmanaged
export class Patch {
  /** The normal, from the first solid to the second. */
  normal: Vec3;
  /** The points, halfway between the surfaces. The lanes from `count` on mean nothing. */
  points: Vec3x4;
  /** The distance between the surfaces at each point, along the normal. It is negative in overlap. */
  distances: Floats;
  count: i32;
}
