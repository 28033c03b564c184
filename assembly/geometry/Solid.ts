import { Mat4 } from "../math/Mat4";
import { Vec3, Vec4 } from "../math/vec3";
import { Geometry } from "./Geometry";

export enum Shape {
  Box,
  /** Along Y. */
  Capsule,
  Sphere,
  Hull,
  /** The half space below y = 0. */
  Plane,
  Mesh,
}

/** A shape at a place. A box, capsule or sphere is a core box, which may be a segment or a point, grown by a radius. */
@unmanaged
export class Solid {
  /** Axes and origin in the world. */
  frame: Mat4;
  /** The core's half extents, and the radius. */
  size: Vec4;
  shape: Shape;
  /** Of a hull or a mesh. */
  geometry: Geometry | null;

  @inline get isRound(): bool {
    return this.shape == Shape.Capsule || this.shape == Shape.Sphere;
  }

  @inline get isConvex(): bool {
    return this.shape < Shape.Plane;
  }

  /** Half extents of a box with its edges sharp. */
  @inline get halfExtents(): Vec3 {
    return this.size + this.size.wwww();
  }
}
