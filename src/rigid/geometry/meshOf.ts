import { cross, dot, length, subtract } from "../../support/algebra.js";
import { checkIndices, checkPositions } from "../../support/checks.js";
import type { Vec3 } from "../../support/tuples.js";
import { type GeometryData, vertexAt } from "../../solver/GeometryData.js";

const MAX_MESH_TRIANGLES = 500_000;
const MAX_MESH_VERTICES = 3 * MAX_MESH_TRIANGLES;

/** In 32-bit floats a triangle has no normal if it is thinner than this share of its length, or has less area. */
const THINNEST = 1e-6;
const SMALLEST_AREA = 1e-14;

/**
 * A triangle mesh without its triangles that have no area. Vertices at the same place in 32-bit floats are welded, so
 * that bodies slide over seams. Errors name `field`.
 */
export function meshOf(field: string, positions: ArrayLike<number>, indices: ArrayLike<number>): GeometryData {
  checkCount(field, "vertices", positions?.length / 3, MAX_MESH_VERTICES);
  checkCount(field, "triangles", indices?.length / 3, MAX_MESH_TRIANGLES);
  checkPositions(`${field}.positions`, positions);
  checkIndices(`${field}.indices`, indices, positions.length / 3);
  if (indices.length % 3) throw new RangeError(`${field}.indices must hold three numbers for each triangle.`);

  const rounded = Float32Array.from(positions);
  const vertices: number[] = [];
  const byPlace = new Map<string, number>();
  const welded = new Int32Array(positions.length / 3).fill(-1);
  const weld = (index: number): number => {
    if (welded[index] >= 0) return welded[index];
    const vertex = vertexAt(rounded, index);
    const place = vertex.join();
    if (!byPlace.has(place)) byPlace.set(place, vertices.push(...vertex) / 3 - 1);
    return (welded[index] = byPlace.get(place)!);
  };
  const kept: number[] = [];
  for (let i = 0; i < indices.length; i += 3) {
    const [a, b, c] = [indices[i], indices[i + 1], indices[i + 2]];
    if (hasArea(vertexAt(rounded, a), vertexAt(rounded, b), vertexAt(rounded, c))) kept.push(weld(a), weld(b), weld(c));
  }
  if (!kept.length) throw new RangeError(`${field} must have a triangle with an area.`);
  return { isMesh: true, vertices: Float32Array.from(vertices), indices: Int32Array.from(kept) };
}

function checkCount(field: string, what: string, count: number, most: number): void {
  if (count > most) throw new RangeError(`${field} may have ${most} ${what}, and has ${Math.ceil(count)}.`);
}

function hasArea(a: Vec3, b: Vec3, c: Vec3): boolean {
  const [u, v] = [subtract(b, a), subtract(c, a)];
  return length(cross(u, v)) > Math.max(THINNEST * Math.max(dot(u, u), dot(v, v)), SMALLEST_AREA);
}
