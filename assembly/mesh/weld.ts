// Joins a mesh's seams. The points come out along a Z-curve, so near indices lie near each other.
import { List } from "../base/Buffer";
import { scratch, scratchList } from "../base/scratch";
import { Vec3d } from "../math/Vec3d";
import { Groups, Memberships } from "./Groups";
import { PointSet } from "./PointSet";
import { Positions } from "./Positions";

/** Vertices nearer than this share of a mesh's size are one point, as on the two sides of a UV seam. */
const WELD_SHARE: f64 = 1e-5;

/** The Z-curve has this many bits for each axis. */
const MORTON_BITS = 10;
const MORTON_CELLS = 1 << MORTON_BITS;

/** Fills `points`, the point that each vertex lies on, and the `corners` of the triangles as points. */
export function weldVertices(
  coordinates: List<f64>,
  indices: List<i32>,
  points: Positions,
  pointOf: List<i32>,
  corners: List<i32>,
): void {
  // A stray vertex that no triangle uses has no say in the size.
  const lower = Vec3d.of(Infinity, Infinity, Infinity);
  const upper = Vec3d.of(-Infinity, -Infinity, -Infinity);
  for (let i = 0; i < indices.length; i++) {
    const position = vertexAt(coordinates, indices[i]);
    lower.set(lower.min(position));
    upper.set(upper.max(position));
  }
  const size = max(max(upper.x - lower.x, upper.y - lower.y), upper.z - lower.z);

  pointOf.resize(coordinates.length / 3);
  const set = PointSet.create(size > 0 ? size * WELD_SHARE : 1, pointOf.length);
  for (let vertex = 0; vertex < pointOf.length; vertex++) pointOf[vertex] = set.include(vertexAt(coordinates, vertex));

  const codes = scratchList<i32>(set.count);
  const side = size > 0 ? size : 1;
  for (let point = 0; point < set.count; point++) {
    const offset = set.at(point) - lower;
    codes[point] = spread(offset.x / side) | (spread(offset.y / side) << 1) | (spread(offset.z / side) << 2);
  }
  const order = orderOf(codes);
  const ranks = scratchList<i32>(set.count);
  for (let rank = 0; rank < order.length; rank++) {
    ranks[order[rank]] = rank;
    points.add(set.at(order[rank]).narrow());
  }
  for (let vertex = 0; vertex < pointOf.length; vertex++) pointOf[vertex] = ranks[pointOf[vertex]];
  corners.resize(indices.length);
  for (let i = 0; i < indices.length; i++) corners[i] = pointOf[indices[i]];
}

function vertexAt(coordinates: List<f64>, vertex: i32): Vec3d {
  return Vec3d.of(coordinates[3 * vertex], coordinates[3 * vertex + 1], coordinates[3 * vertex + 2]);
}

/** One axis's part of a Morton code: the bits of its cell, three places apart. */
function spread(share: f64): i32 {
  const cell = <i32>(<i64>floor(share * (MORTON_CELLS - 1)));
  let bits = 0;
  for (let bit = 0; bit < MORTON_BITS; bit++) bits |= ((cell >> bit) & 1) << (3 * bit);
  return bits;
}

/** The indices of the codes, from the least code to the greatest, by a stable radix sort. */
function orderOf(codes: List<i32>): List<i32> {
  const order = scratchList<i32>(codes.length);
  for (let i = 0; i < order.length; i++) order[i] = i;
  const digits = scratch<Memberships>();
  const sorted = scratch<Groups>();
  for (let shift = 0; shift < 3 * MORTON_BITS; shift += MORTON_BITS) {
    digits.clear();
    for (let i = 0; i < order.length; i++) digits.add((codes[order[i]] >> shift) & (MORTON_CELLS - 1), order[i]);
    sorted.collect(MORTON_CELLS, digits);
    for (let i = 0; i < order.length; i++) order[i] = sorted[sorted.start(0) + i];
  }
  return order;
}
