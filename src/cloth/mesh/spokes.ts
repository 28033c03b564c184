import { cross, dot, length, scale } from "../../support/algebra.js";
import type { Spoke } from "../../wasm/records.generated.js";
import { between } from "./points.js";
import type { Sheet } from "./Sheet.js";

/**
 * The weights under which the edges from a point sum to two orthonormal tangents. They are a least-squares fit, so on
 * a deformed sheet the same sums give the deformed tangents. A point whose edges span no plane has none.
 */
export function spokesOf({ positions, neighbours }: Sheet, point: number): Spoke[] {
  const edges = neighbours[point].map((neighbour) => between(positions, point, neighbour));
  if (edges.length < 2) return [];
  const first = scale(edges[0], 1 / length(edges[0]));
  const normal = edges
    .map((edge) => cross(first, edge))
    .reduce((best, next) => (length(next) > length(best) ? next : best));
  const second = scale(cross(normal, first), 1 / length(normal));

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
