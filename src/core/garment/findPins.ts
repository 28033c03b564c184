import { pointAt } from "../../cloth/mesh/points.js";
import { PointSet } from "../../cloth/mesh/PointSet.js";
import type { Sheet } from "../../cloth/mesh/Sheet.js";
import { MeshPatch } from "./MeshPatch.js";
import type { Triangles } from "./region.js";

/** Vertices this near (model units, about 0.1 mm) are sewn together. */
export const SEAM_TOLERANCE = 1e-3;

/** With less of its weight on simulated bones, the author meant a vertex to stay put; with over half, to swing. */
export const STILL_WEIGHT = 0.05;
const SWINGING_WEIGHT = 0.5;

/** A piece that nothing else holds hangs from its top: from this share of its height. */
const TOP_SHARE = 0.04;

/**
 * Pins a sheet where it is sewn to the rest of the model, and where its author has it not swing. A piece that has
 * neither is pinned along its top.
 *
 * @param pieces The sets of points that hang together, through their layers too.
 * @param others The triangles of the model that are not cloth.
 * @param swing For each point, its weight on simulated bones.
 */
export function findPins(
  sheet: Sheet,
  pieces: readonly number[][],
  others: readonly Triangles[],
  swing: readonly number[],
): Uint8Array {
  const isPinned = new Uint8Array(sheet.pointCount);
  const seams = new PointSet(SEAM_TOLERANCE);
  const placeOf = swing.map((_, point) => seams.include(pointAt(sheet.positions, point)));
  const sewn = new Set<number>();
  for (const { mesh, corners } of others) {
    const positions = MeshPatch.original(mesh, "position");
    for (const corner of new Set(corners)) sewn.add(seams.find(pointAt(positions, corner)));
  }

  for (const piece of pieces) {
    const swings = piece.some((point) => swing[point] > SWINGING_WEIGHT);
    const held = piece.filter((point) => sewn.has(placeOf[point]) || (swings && swing[point] < STILL_WEIGHT));
    for (const point of held.length ? held : topOf(sheet, piece)) isPinned[point] = 1;
  }
  return isPinned;
}

function topOf({ positions }: Sheet, piece: readonly number[]): number[] {
  const heightOf = (point: number): number => positions[3 * point + 1];
  const top = piece.reduce((most, point) => Math.max(most, heightOf(point)), -Infinity);
  const bottom = piece.reduce((least, point) => Math.min(least, heightOf(point)), Infinity);
  return piece.filter((point) => heightOf(point) >= top - TOP_SHARE * (top - bottom));
}
