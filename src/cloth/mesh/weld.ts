import type { Vec3 } from "../../support/tuples.js";
import { type Points, boundsOf, pick, pointAt } from "./points.js";
import { PointSet } from "./PointSet.js";
import { Sheet } from "./Sheet.js";

/** Vertices nearer than this share of a mesh's size are one point, as on the two sides of a UV seam. */
const WELD_SHARE = 1e-5;

const MORTON_BITS = 10;

export interface Welded {
  readonly sheet: Sheet;
  /** The sheet's point for each vertex of the mesh. */
  readonly pointOf: Int32Array;
}

/** Joins a mesh's seams and doubled faces. The points come out along a Z-curve, so near indices lie near each other. */
export function weld(positions: Points, indices: ArrayLike<number>): Welded {
  // A stray vertex that no triangle uses has no say in the size.
  const { lower, size } = boundsOf(pick(positions, [...new Set(Array.from(indices))]));
  const set = new PointSet(size * WELD_SHARE || 1);
  const found = Int32Array.from({ length: positions.length / 3 }, (_, vertex) =>
    set.include(pointAt(positions, vertex)),
  );

  const codes = set.points.map((point) => mortonCode(point, lower, size || 1));
  const order = [...codes.keys()].sort((a, b) => codes[a] - codes[b]);
  const rank = new Int32Array(order.length);
  order.forEach((point, i) => (rank[point] = i));
  const pointOf = found.map((point) => rank[point]);
  const sheet = new Sheet(
    Float32Array.from(order.flatMap((point) => set.points[point])),
    Int32Array.from(indices, (vertex) => pointOf[vertex]),
  );
  return { sheet, pointOf };
}

function mortonCode(point: Vec3, lower: Vec3, size: number): number {
  let code = 0;
  for (let axis = 0; axis < 3; axis++) {
    const cell = Math.floor(((point[axis] - lower[axis]) / size) * (2 ** MORTON_BITS - 1));
    for (let bit = 0; bit < MORTON_BITS; bit++) code |= ((cell >> bit) & 1) << (3 * bit + axis);
  }
  return code;
}
