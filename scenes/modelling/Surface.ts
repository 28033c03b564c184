import type { PmxSkinDef, Vec2, Vec3 } from "../formats/index.js";
import { clamp } from "../math/curves.js";
import { cross, normalize, subtract } from "../math/vector.js";

/** A patch over the unit square. Seen from its front, u runs right and v runs down. */
export type Shape = (u: number, v: number) => Vec3;

/** A shape, and how to turn it into triangles. */
export interface Surface<Material extends string> {
  material: Material;
  /** Quads along u and along v. */
  grid: Vec2;
  shape: Shape;
  /** One bone, or weights by place. */
  skin: string | ((position: Vec3, u: number, v: number) => PmxSkinDef);
  /** Default: (u, v). */
  uv?: (position: Vec3, u: number, v: number) => Vec2;
  /** Default: the shape's own. */
  normal?: Shape;
  /** Reflects the result in X, so that a part is described for the left side only. */
  mirrored?: boolean;
  /** The shape at full weight, by the name of a vertex morph. */
  morphs?: Readonly<Record<string, Shape>>;
  /** The texture coordinates at full weight, by the name of a UV morph. */
  uvMorphs?: Readonly<Record<string, (u: number, v: number) => Vec2>>;
}

const STEP = 0.002;

export function normalAt(shape: Shape, u: number, v: number): Vec3 {
  // Shapes close to a point at either end of v, where they have no tangent along u.
  const inside = clamp(v, 2 * STEP, 1 - 2 * STEP);
  const alongU = subtract(shape(u + STEP, inside), shape(u - STEP, inside));
  const alongV = subtract(shape(u, inside + STEP), shape(u, inside - STEP));
  return normalize(cross(alongU, alongV));
}
