// The shapes that both actors and cloth colliders can have.
import * as is from "../support/checks.js";
import { type Vector, newVector, toVec3 } from "../support/vectors.js";
import type { PrimitiveDef } from "./shapes.js";

export type PrimitiveGeometry =
  | { readonly kind: "sphere"; readonly radius: number }
  | { readonly kind: "box"; readonly halfExtents: Readonly<Vector> }
  /** A capsule lies along Y. Its length is measured between the centres of its caps. */
  | { readonly kind: "capsule"; readonly radius: number; readonly length: number };

const halfExtents: is.Check<Readonly<Vector>> = (name, value) =>
  newVector(is.size(`${name}.x`, value?.x), is.size(`${name}.y`, value?.y), is.size(`${name}.z`, value?.z));

export const PRIMITIVE_SIZES = {
  sphere: { radius: is.size },
  box: { halfExtents },
  capsule: { radius: is.size, length: is.between(0, 1e9) },
};

const kind = is.oneOf(...(Object.keys(PRIMITIVE_SIZES) as PrimitiveGeometry["kind"][]));

export const checkPrimitive: is.Check<PrimitiveGeometry> = (name, value) => {
  const sizes = PRIMITIVE_SIZES[kind(`${name}.kind`, value?.kind)];
  const copy: Record<string, unknown> = { ...is.checked<object>(name, value, { kind, ...sizes }) };
  for (const key of Object.keys(sizes)) is.required(`${name}.${key}`, copy[key]);
  return copy as PrimitiveGeometry;
};

export function describePrimitive(geometry: PrimitiveGeometry): PrimitiveDef {
  return geometry.kind === "box" ? { kind: "box", halfExtents: toVec3(geometry.halfExtents) } : geometry;
}
