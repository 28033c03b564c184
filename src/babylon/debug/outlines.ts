// Wire figures, as x, y and z of both ends of each line. Those of unit size are scaled to fit as they are drawn.
import { type GeometryData, edgesOf, vertexAt } from "../../solver/GeometryData.js";
import type { Vec3 } from "../../support/tuples.js";

/** A wire figure: six numbers for each line, which are its two ends. */
export type Outline = readonly number[];

const LINES_PER_TURN = 24;

/** A grid has this many cells from its centre to each side. */
const GRID_CELLS = 8;

const SIGNS = [-1, 1];

/** Returns part of a unit circle, which `place` lays in space. */
function arc(turns: number, place: (cos: number, sin: number) => Vec3): Outline {
  const step = (2 * Math.PI) / LINES_PER_TURN;
  const point = (i: number): Vec3 => place(Math.cos(i * step), Math.sin(i * step));
  return Array.from({ length: turns * LINES_PER_TURN }, (_, i) => [...point(i), ...point(i + 1)]).flat();
}

/** Returns the equator, and this much of two meridians that start on it and go up. */
function globe(turns: number): Outline {
  return [...arc(1, (c, s) => [c, 0, s]), ...arc(turns, (c, s) => [c, s, 0]), ...arc(turns, (c, s) => [0, s, c])];
}

export const UNIT_OUTLINES = {
  sphere: globe(1),
  /** Half a sphere. A capsule is two domes and a tube. */
  dome: globe(0.5),
  tube: SIGNS.flatMap((s) => [s, -1, 0, s, 1, 0, 0, -1, s, 0, 1, s]),
  box: SIGNS.flatMap((a) => SIGNS.flatMap((b) => [-1, a, b, 1, a, b, a, -1, b, a, 1, b, a, b, -1, a, b, 1])),
  grid: Array.from({ length: 2 * GRID_CELLS + 1 }, (_, i) => i - GRID_CELLS).flatMap((at) => [
    ...[at, 0, -GRID_CELLS, at, 0, GRID_CELLS],
    ...[-GRID_CELLS, 0, at, GRID_CELLS, 0, at],
  ]),
  /** An octahedron, which marks a point. */
  diamond: SIGNS.flatMap((a) => SIGNS.flatMap((b) => [a, 0, 0, 0, b, 0, 0, a, 0, 0, 0, b, 0, 0, a, b, 0, 0])),
  line: [0, 0, 0, 1, 0, 0],
} satisfies Record<string, Outline>;

export type Figure = keyof typeof UNIT_OUTLINES;

export function outlineOf(geometry: GeometryData): Outline {
  return edgesOf(geometry).flatMap((index) => vertexAt(geometry.vertices, index));
}
