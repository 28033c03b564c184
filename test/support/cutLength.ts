// How much two triangle meshes pass through each other. Points are [x, y, z], and a face is three of their indices.
import { cross, dot, length, mix, subtract } from "../../scenes/math/vector.js";

const AXES = [0, 1, 2];

function triangleOf(points, face) {
  const corners = face.map((vertex) => points[vertex]);
  const [a, b, c] = corners;
  return {
    corners,
    normal: cross(subtract(b, a), subtract(c, a)),
    min: AXES.map((axis) => Math.min(a[axis], b[axis], c[axis])),
    max: AXES.map((axis) => Math.max(a[axis], b[axis], c[axis])),
  };
}

function boxesOverlap({ min, max }, other) {
  for (let axis = 0; axis < 3; axis++) if (min[axis] > other.max[axis] || max[axis] < other.min[axis]) return false;
  return true;
}

/** A bounding volume hierarchy, in which each node halves its triangles along its longest side. */
function treeOf(triangles) {
  if (triangles.length === 1) return triangles[0];
  const min = AXES.map((axis) => triangles.reduce((least, { min }) => Math.min(least, min[axis]), Infinity));
  const max = AXES.map((axis) => triangles.reduce((most, { max }) => Math.max(most, max[axis]), -Infinity));
  const sides = AXES.map((axis) => max[axis] - min[axis]);
  const axis = sides.indexOf(Math.max(...sides));
  triangles.sort((a, b) => a.min[axis] - b.min[axis]);
  const half = triangles.length >> 1;
  return { min, max, children: [treeOf(triangles.slice(0, half)), treeOf(triangles.slice(half))] };
}

/**
 * The two points at which a triangle's edges cross another's plane, or none. A corner in the plane counts as above it,
 * so a cut that runs along an edge belongs to only one of the triangles that share it.
 */
function crossings({ corners }, plane) {
  const heights = corners.map((corner) => dot(subtract(corner, plane.corners[0]), plane.normal));
  return heights.flatMap((height, i) => {
    const next = (i + 1) % 3;
    if (height < 0 === heights[next] < 0) return [];
    return [mix(corners[i], corners[next], height / (height - heights[next]))];
  });
}

/** Each triangle covers an interval of the line in which their planes meet, and the cut is where those overlap. */
function cutOfPair(a, b) {
  const ends = [crossings(a, b), crossings(b, a)];
  const line = cross(a.normal, b.normal);
  const scale = length(line);
  if (!ends[0].length || !ends[1].length || scale === 0) return 0;
  const [first, second] = ends.map((pair) => pair.map((end) => dot(end, line) / scale));
  const from = Math.max(Math.min(...first), Math.min(...second));
  return Math.max(0, Math.min(Math.max(...first), Math.max(...second)) - from);
}

function cutOf(triangle, node) {
  if (!boxesOverlap(triangle, node)) return 0;
  return node.children
    ? cutOf(triangle, node.children[0]) + cutOf(triangle, node.children[1])
    : cutOfPair(triangle, node);
}

/**
 * The length of the curve along which two sets of faces cut each other. Unlike a count of vertices that are inside,
 * it hardly depends on how fine either set is. It is NaN if a corner is not finite.
 */
export function cutLength(points, these, those) {
  const isFinite = (face) => face.every((vertex) => points[vertex].every(Number.isFinite));
  if (!these.every(isFinite) || !those.every(isFinite)) return NaN;
  const [fewer, more] = these.length < those.length ? [these, those] : [those, these];
  if (!fewer.length) return 0;
  const tree = treeOf(fewer.map((face) => triangleOf(points, face)));
  return more.reduce((sum, face) => sum + cutOf(triangleOf(points, face), tree), 0);
}

/** The length of all the curves along which any of these sets of faces cuts another. */
export function mutualCutLength(points, pieces) {
  return pieces.reduce((sum, piece, i) => sum + cutLength(points, piece, pieces.slice(i + 1).flat()), 0);
}
