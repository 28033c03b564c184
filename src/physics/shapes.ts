import type { Vec3 } from "../support/tuples.js";
import type { Shape } from "./definitions.js";

/** To the solver every shape is a core box, which may be a segment or a point, grown by a radius. */
export function roundedBoxOf(shape: Shape): { readonly core: Vec3; readonly radius: number } {
  if (shape.kind === "box") return { core: shape.halfExtents, radius: 0 };
  return { core: [0, shape.kind === "capsule" ? shape.length / 2 : 0, 0], radius: shape.radius };
}
