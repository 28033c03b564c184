// A coarse sheet that stands in for a dense one: evenly spread points, joined where their territories meet.
import type { Four } from "../../support/tuples.js";
import type { Influences } from "../../wasm/records.generated.js";
import type { Workspace } from "../../wasm/Workspace.js";
import { Geodesics } from "./Geodesics.js";
import type { Layers } from "./layers.js";
import { distance, pick } from "./points.js";
import { Sheet } from "./Sheet.js";

export const NO_OWNER = -1;

/** Weights go by inverse distance, with this share of the spacing added. Steeper ones would stretch the mesh's short edges. */
const SOFTENING = 0.5;

export interface Proxy {
  readonly sheet: Sheet;
  /** The dense point that each coarse one lies on. */
  readonly origins: readonly number[];
  /** For each dense point, the nearest coarse one along the cloth. A piece too small for a triangle has NO_OWNER. */
  readonly owners: Int32Array;
  /** The coarse points that a dense one follows. It must have an owner. */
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

export function buildProxy(
  space: Workspace,
  dense: Sheet,
  layers: Layers,
  isPinned: Uint8Array,
  spacing: number,
): Proxy {
  const seeds = spreadSeeds(dense, layers, isPinned, spacing);
  // A seed in no triangle has no frame to carry anything by, so its territory goes to its neighbours.
  const trial = joinSeeds(space, dense, layers, seeds);
  const origins = seeds.filter((_, seed) => trial.sheet.neighbours[seed].length > 0);
  const { sheet, owners } = origins.length < seeds.length ? joinSeeds(space, dense, layers, origins) : trial;

  const influencesOn = (point: number): Influences => {
    const lengthTo = (index: number): number => distance(dense.positions, point, origins[index]);
    // The way along the cloth may lead through a tie between layers, and so past a nearer point.
    let nearest = owners[point];
    for (let from = NO_OWNER; from !== nearest;) {
      from = nearest;
      for (const index of sheet.neighbours[from]) if (lengthTo(index) < lengthTo(nearest)) nearest = index;
    }
    const near = [nearest, ...sheet.neighbours[nearest]].map((index) => [index, lengthTo(index)] as const);
    // A weight fades to nothing as its point becomes the fifth nearest, so that the surface has no steps.
    const sorted = near.map(([, length]) => length).sort((a, b) => a - b);
    const horizon = 1.001 * (sorted[4] ?? 1.5 * sorted[sorted.length - 1]);
    const weightAt = (length: number): number => Math.max(0, 1 - length / horizon) / (length + SOFTENING * spacing);
    return heaviestFour(near.map(([index, length]) => [index, weightAt(length)]));
  };
  return { sheet, origins, owners, influencesOn };
}

/** Poisson-disc sampling along the cloth. The line of pins and the borders come first, so that the outline is kept. */
function spreadSeeds(dense: Sheet, layers: Layers, isPinned: Uint8Array, spacing: number): number[] {
  const isBorder = new Uint8Array(dense.pointCount);
  for (const { a, b, wings } of dense.edges) if (wings.length === 1) isBorder[a] = isBorder[b] = 1;
  const isOnPinLine = (point: number): boolean =>
    isPinned[point] !== 0 && dense.neighbours[point].some((next) => !isPinned[next]);
  const candidates = Array.from(layers.pieces.members);
  const bearing = candidates.filter((point) => !layers.isCarried[point]);
  const territories = new Geodesics(layers);
  const seeds: number[] = [];
  for (const point of [...candidates.filter(isOnPinLine), ...bearing.filter((point) => isBorder[point]), ...bearing]) {
    if (territories.distances[point] < spacing) continue;
    territories.add([point], spacing);
    seeds.push(point);
  }
  return seeds.sort((a, b) => a - b);
}

/** Joins the seeds whose territories meet in a triangle that nothing else carries. */
function joinSeeds(
  space: Workspace,
  dense: Sheet,
  layers: Layers,
  seeds: readonly number[],
): Pick<Proxy, "sheet" | "owners"> {
  const indexOf = new Map(seeds.map((point, index) => [point, index]));
  const owners = new Geodesics(layers, seeds).sources.map((source) => indexOf.get(source) ?? NO_OWNER);
  const { triangles } = dense;
  const corners: number[] = [];
  for (let i = 0; i < triangles.length; i += 3) {
    const [a, b, c] = [triangles[i], triangles[i + 1], triangles[i + 2]];
    if (!(layers.isCarried[a] && layers.isCarried[b] && layers.isCarried[c]))
      corners.push(owners[a], owners[b], owners[c]);
  }
  return { sheet: new Sheet(space, pick(dense.positions, seeds), new Int32Array(corners)), owners };
}
