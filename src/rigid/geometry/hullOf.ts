import quickHull from "quickhull3d/dist/quickhull3d.js";
import { cross, dot, length, scale, subtract } from "../../support/algebra.js";
import { checkPositions } from "../../support/checks.js";
import type { Vec3 } from "../../support/tuples.js";
import { type GeometryData, vertexAt } from "../../solver/GeometryData.js";

const MAX_HULL_POINTS = 20_000;

/** The kernel's polygons have room for this many vertices. */
const MAX_HULL_VERTICES = 256;

/** Merging faces drops vertices, but a hull with more than this before it is refused unmerged. */
const MAX_ROUGH_VERTICES = 8 * MAX_HULL_VERTICES;

/** Shares of the hull's width: how far a face may be from flat, and how near two vertices, or two sides, may be. */
const FLATNESS = 1e-5;
const FINEST_DETAIL = 1e-4;

/** No hull may be narrower than this, since the kernel squares areas in 32-bit floats. */
const MIN_WIDTH = 1e-6;

/** The convex hull of points, given as x, y and z of each. Errors name `field`. */
export function hullOf(field: string, points: ArrayLike<number>): GeometryData {
  if (points?.length > 3 * MAX_HULL_POINTS) {
    throw new RangeError(`${field} may have ${MAX_HULL_POINTS} points, and has ${Math.ceil(points.length / 3)}.`);
  }
  checkPositions(field, points);
  const rounded = Float32Array.from(points);
  const cloud = Array.from({ length: points.length / 3 }, (_, i) => vertexAt(rounded, i));
  const width = solidWidth(field, cloud);

  const outer = [...new Set(quickHull(cloud).flat())].map((index) => cloud[index]);
  checkVertexCount(field, outer.length, MAX_ROUGH_VERTICES);
  const corners: Vec3[] = [];
  for (const point of outer) {
    if (corners.every((other) => length(subtract(point, other)) > FINEST_DETAIL * width)) corners.push(point);
  }
  solidWidth(field, corners);

  const faces = withoutStraightCorners(mergeTriangles(corners, quickHull(corners), FLATNESS * width));
  const used = [...new Set(faces.flat())];
  checkVertexCount(field, used.length, MAX_HULL_VERTICES);
  return {
    isMesh: false,
    vertices: Float32Array.from(used.flatMap((index) => corners[index])),
    indices: Int32Array.from(faces.flatMap((face) => [face.length, ...face.map((index) => used.indexOf(index))])),
  };
}

function checkVertexCount(field: string, count: number, most: number): void {
  if (count <= most) return;
  throw new RangeError(`The hull of ${field} may have ${MAX_HULL_VERTICES} vertices, and has ${count}.`);
}

/** About the greatest distance between the points. Throws unless they span a volume. */
function solidWidth(field: string, points: readonly Vec3[]): number {
  if (points.length >= 4) {
    const farthest = (measure: (point: Vec3) => number): Vec3 =>
      points.reduce((best, point) => (measure(point) > measure(best) ? point : best));
    const start = farthest((point) => length(subtract(point, points[0])));
    const from = (point: Vec3): Vec3 => subtract(point, start);
    const line = from(farthest((point) => length(from(point))));
    const normal = cross(line, from(farthest((point) => length(cross(line, from(point))))));
    const height = (point: Vec3): number => Math.abs(dot(normal, from(point))) / length(normal);
    const width = length(line);
    if (width >= MIN_WIDTH && height(farthest(height)) > FINEST_DETAIL * width) return width;
  }
  throw new RangeError(`${field} must span a volume, but the hull is flat: it needs four points not in one plane.`);
}

/** Grows each face from the largest triangle that is left, over the neighbours that lie in its plane. */
function mergeTriangles(points: readonly Vec3[], triangles: readonly number[][], tolerance: number): number[][] {
  const keyOf = (from: number, to: number): number => from * points.length + to;
  const areas = triangles.map(([a, b, c]) => cross(subtract(points[b], points[a]), subtract(points[c], points[a])));
  const owners = new Map(triangles.flatMap((t, index) => t.map((from, i) => [keyOf(from, t[(i + 1) % 3]), index])));
  const left = new Set([...triangles.keys()].sort((a, b) => length(areas[b]) - length(areas[a])));
  const faces: number[][] = [];
  for (const seed of left) {
    left.delete(seed);
    const loop = [...triangles[seed]];
    const normal = scale(areas[seed], 1 / length(areas[seed]));
    const origin = points[loop[0]];
    /** Takes in the triangle beyond the edge that starts at `at`, if the loop stays flat and simple. */
    const absorb = (at: number): boolean => {
      const [before, from, to, after] = [-1, 0, 1, 2].map((step) => loop[(at + step + loop.length) % loop.length]);
      const neighbour = owners.get(keyOf(to, from)) ?? -1;
      if (!left.has(neighbour)) return false;
      const apex = triangles[neighbour].find((index) => index !== from && index !== to)!;
      if (!(Math.abs(dot(normal, subtract(points[apex], origin))) <= tolerance)) return false;
      if (!loop.includes(apex)) loop.splice(at + 1, 0, apex);
      else if (loop.length > 3 && (apex === before || apex === after)) {
        loop.splice(loop.indexOf(apex === before ? from : to), 1);
      } else return false;
      return left.delete(neighbour);
    };
    for (let at = 0, idle = 0; idle < loop.length; at %= loop.length) {
      if (absorb(at)) idle = 0;
      else [at, idle] = [at + 1, idle + 1];
    }
    faces.push(loop);
  }
  return faces;
}

/** Drops the vertices that only two faces share, since they lie along an edge. */
function withoutStraightCorners(faces: readonly number[][]): number[][] {
  const counts = new Map<number, number>();
  for (const index of faces.flat()) counts.set(index, (counts.get(index) ?? 0) + 1);
  return faces.map((face) => face.filter((index) => counts.get(index)! > 2)).filter((face) => face.length > 2);
}
