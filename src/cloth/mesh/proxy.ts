// A coarse sheet that stands in for a dense one: evenly spread points, joined where their territories meet.
import type { Four } from "../../support/tuples.js";
import type { Influences } from "../../wasm/records.generated.js";
import { Geodesics } from "./Geodesics.js";
import { distance, pick } from "./points.js";
import { Sheet } from "./Sheet.js";

export interface Proxy {
  readonly sheet: Sheet;
  /** The dense point that each coarse one lies on. */
  readonly origins: readonly number[];
  /** The coarse points that a dense one follows. */
  influencesOn(point: number): Influences;
}

export function heaviestFour(weights: Iterable<readonly [index: number, weight: number]>): Influences {
  const kept = [...weights].sort((a, b) => b[1] - a[1]).slice(0, 4);
  const total = kept.reduce((sum, [, weight]) => sum + weight, 0);
  const four = (read: (slot: number) => number): Four => [read(0), read(1), read(2), read(3)];
  return {
    indices: four((slot) => (kept[slot] ?? kept[0])[0]),
    weights: four((slot) => (kept[slot]?.[1] ?? 0) / total),
  };
}

/** The proxy in which every point stands for itself. */
export function noProxy(sheet: Sheet): Proxy {
  return { sheet, origins: [...sheet.neighbours.keys()], influencesOn: (point) => heaviestFour([[point, 1]]) };
}

export function buildProxy(dense: Sheet, isPinned: Uint8Array, spacing: number): Proxy {
  // The line of pins and the borders are seeded first, so that the coarse sheet keeps the outline.
  const points = [...dense.neighbours.keys()];
  const pinLine = points.filter((point) => isPinned[point] && dense.neighbours[point].some((next) => !isPinned[next]));
  const border = dense.edges.flatMap(({ a, b, wings }) => (wings.length === 1 ? [a, b] : []));
  const territories = new Geodesics(dense);
  for (const point of [...pinLine, ...border, ...points])
    if (territories.distances[point] >= spacing) territories.add([point], spacing);

  const origins = points.filter((point) => territories.sources[point] === point);
  const coarseOf = new Map(origins.map((point, index) => [point, index]));
  const ownerOf = (point: number): number => coarseOf.get(territories.sources[point]) ?? 0;
  const sheet = new Sheet(pick(dense.positions, origins), dense.triangles.map(ownerOf));

  const influencesOn = (point: number): Influences => {
    const owner = ownerOf(point);
    if (origins[owner] === point) return heaviestFour([[owner, 1]]);
    const near = [owner, ...sheet.neighbours[owner]].map(
      (index) => [index, distance(dense.positions, point, origins[index])] as const,
    );
    // A weight fades to nothing as its point becomes the fifth nearest, so that the surface has no steps.
    const sorted = near.map(([, far]) => far).sort((a, b) => a - b);
    const horizon = 1.001 * (sorted[4] ?? 1.5 * sorted[sorted.length - 1]);
    return heaviestFour(near.map(([index, far]) => [index, Math.max(0, 1 - far / horizon) ** 2 / far]));
  };
  return { sheet, origins, influencesOn };
}
