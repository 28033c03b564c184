import { Mat4 } from "../math/Mat4";
import { Vec3, Vec4 } from "../math/vec3";
import { Geometry } from "./Geometry";

/** The kinds of shape. The convex ones with a finite size come before `Plane`, which `Solid.isConvex` relies on. */
export enum Shape {
  Box,
  /** A capsule along the Y axis. */
  Capsule,
  Sphere,
  Hull,
  /** The half space below y = 0. */
  Plane,
  Mesh,
}

/** A shape at a pose. A box, capsule or sphere is a core box, which may be a segment or a point, grown by a radius. */
@unmanaged
export class Solid {
  /** The solid's axes and origin in world space. */
  frame: Mat4;
  /** The core's half extents, with the radius in the fourth lane. */
  size: Vec4;
  shape: Shape;
  /** The vertices and faces of a hull or a mesh. Null for other shapes. */
  geometry: Geometry | null;

  @inline get isRound(): bool {
    return this.shape == Shape.Capsule || this.shape == Shape.Sphere;
  }

  @inline get isConvex(): bool {
    return this.shape < Shape.Plane;
  }

  /** The half extents of a box, as if its edges were sharp. */
  @inline get halfExtents(): Vec3 {
    return this.size + this.size.wwww();
  }
}
