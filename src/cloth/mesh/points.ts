// Geometry on flat arrays of three numbers to a point.
import { length } from "../../support/algebra.js";
import type { Vec3 } from "../../support/tuples.js";

export type Points = ArrayLike<number>;

export function pointAt(points: Points, index: number): Vec3 {
  return [points[3 * index], points[3 * index + 1], points[3 * index + 2]];
}

/** From point `from` to point `to`. */
export function between(points: Points, from: number, to: number): Vec3 {
  return [
    points[3 * to] - points[3 * from],
    points[3 * to + 1] - points[3 * from + 1],
    points[3 * to + 2] - points[3 * from + 2],
  ];
}

export function distance(points: Points, a: number, b: number): number {
  return length(between(points, a, b));
}

/** The points with these indices, in that order. */
export function pick(points: Points, indices: ArrayLike<number>): Float32Array {
  const picked = new Float32Array(3 * indices.length);
  for (let i = 0; i < indices.length; i++) copyPoint(points, 3 * indices[i], picked, 3 * i);
  return picked;
}

/** The places at which a list of zeros and ones has a one. */
export function indicesMarked(marks: Uint8Array): Int32Array {
  const indices = [];
  for (let at = marks.indexOf(1); at >= 0; at = marks.indexOf(1, at + 1)) indices.push(at);
  return new Int32Array(indices);
}

/** Unit normals, weighted by area, that point to the side from which the triangles run anticlockwise. */
export function computeNormals(points: Points, triangles: ArrayLike<number>, normals: Float32Array): void {
  normals.fill(0);
  for (let i = 0; i < triangles.length; i += 3) {
    const a = 3 * triangles[i];
    const b = 3 * triangles[i + 1];
    const c = 3 * triangles[i + 2];
    for (let axis = 0; axis < 3; axis++) {
      const u = (axis + 1) % 3;
      const v = (axis + 2) % 3;
      const part =
        (points[b + u] - points[a + u]) * (points[c + v] - points[a + v]) -
        (points[b + v] - points[a + v]) * (points[c + u] - points[a + u]);
      normals[a + axis] += part;
      normals[b + axis] += part;
      normals[c + axis] += part;
    }
  }
  for (let i = 0; i < normals.length; i += 3) {
    const size = Math.sqrt(normals[i] ** 2 + normals[i + 1] ** 2 + normals[i + 2] ** 2) || 1;
    for (let axis = 0; axis < 3; axis++) normals[i + axis] /= size;
  }
}

/** Copies three numbers. The places count numbers, not points. */
export function copyPoint(source: Points, from: number, target: Float32Array, to: number): void {
  target[to] = source[from];
  target[to + 1] = source[from + 1];
  target[to + 2] = source[from + 2];
}
