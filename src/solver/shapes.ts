import type { Vec3 } from "../support/tuples.js";
import { Shape } from "../wasm/records.generated.js";

export type PrimitiveDef =
  | { readonly kind: "sphere"; readonly radius: number }
  | { readonly kind: "box"; readonly halfExtents: Vec3 }
  /** A capsule lies along Y. Its length is measured between the centres of its caps. */
  | { readonly kind: "capsule"; readonly radius: number; readonly length: number };

/** To the solver each of these shapes is a core box, which may be a segment or a point, grown by a radius. */
export function roundedBoxOf(shape: PrimitiveDef): { readonly core: Vec3; readonly radius: number } {
  if (shape.kind === "box") return { core: shape.halfExtents, radius: 0 };
  return { core: [0, shape.kind === "capsule" ? shape.length / 2 : 0, 0], radius: shape.radius };
}

const CODES = {
  box: Shape.Box,
  capsule: Shape.Capsule,
  sphere: Shape.Sphere,
  hull: Shape.Hull,
  plane: Shape.Plane,
  mesh: Shape.Mesh,
};

export function shapeCodeOf(kind: keyof typeof CODES): number {
  return CODES[kind];
}
