import { ZERO, add, cross, dot, length, scale } from "../../support/algebra.js";
import type { Vec3 } from "../../support/tuples.js";
import type { Spoke } from "../../wasm/records.generated.js";
import { between } from "./points.js";
import type { Sheet } from "./Sheet.js";

/**
 * The weights under which the edges from a point sum to two orthonormal tangents. They are a least-squares fit, so on
 * a deformed sheet the same sums give the deformed tangents. A point whose edges span no plane has none.
 */
export function spokesOf(sheet: Sheet, point: number): Spoke[] {
  const { positions, neighbours } = sheet;
  const edges = neighbours[point].map((neighbour) => between(positions, point, neighbour));
  if (edges.length < 2) return [];
  const normal = normalAt(sheet, point);
  const longest = edges
    .map((edge) => cross(normal, edge))
    .reduce((best, next) => (length(next) > length(best) ? next : best));
  const first = scale(longest, 1 / length(longest));
  const second = cross(normal, first);

  const flat = edges.map((edge) => [dot(edge, first), dot(edge, second)]);
  const moment = (i: number, k: number): number => flat.reduce((sum, edge) => sum + edge[i] * edge[k], 0);
  const [uu, uv, vv] = [moment(0, 0), moment(0, 1), moment(1, 1)];
  const determinant = uu * vv - uv * uv;
  if (!(determinant > 1e-6 * (uu + vv) ** 2)) return [];
  return flat.map(([u, v], i) => ({
    particle: point,
    neighbour: neighbours[point][i],
    alongFirst: (vv * u - uv * v) / determinant,
    alongSecond: (uu * v - uv * u) / determinant,
  }));
}

/** The unit normal of the plane that a point's edges lie nearest to, on either side. It is zero if they span none. */
export function normalAt({ positions, neighbours }: Sheet, point: number): Vec3 {
  const edges = neighbours[point].map((neighbour) => between(positions, point, neighbour));
  const normals = edges.flatMap((a, i) => edges.slice(0, i).map((b) => cross(a, b)));
  const largest = normals.reduce((best, next) => (length(next) > length(best) ? next : best), ZERO);
  const sum = normals.reduce((total, next) => add(total, scale(next, dot(next, largest))), ZERO);
  return scale(sum, 1 / (length(sum) || 1));
}
