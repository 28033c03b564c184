import type { Vec3 } from "../support/tuples.js";
import { Shape as Code } from "../wasm/records.generated.js";
import type { Shape } from "./definitions.js";

/** To the solver each of these shapes is a core box, which may be a segment or a point, grown by a radius. */
export function roundedBoxOf(shape: Shape): { readonly core: Vec3; readonly radius: number } {
  if (shape.kind === "box") return { core: shape.halfExtents, radius: 0 };
  return { core: [0, shape.kind === "capsule" ? shape.length / 2 : 0, 0], radius: shape.radius };
}

const CODES = {
  box: Code.Box,
  capsule: Code.Capsule,
  sphere: Code.Sphere,
  hull: Code.Hull,
  plane: Code.Plane,
  mesh: Code.Mesh,
};

export function shapeCodeOf(kind: keyof typeof CODES): number {
  return CODES[kind];
}
