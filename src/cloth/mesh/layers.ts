// Real clothes are stacks of sheets a few millimetres apart, with loose trimmings on top. This finds what lies on what,
// and ties it together, so that one coarse sheet can carry it all.
import { type Graph, piecesOf } from "./Graph.js";
import { boundsOf } from "./points.js";
import type { Sheet } from "./Sheet.js";

/** A point lies on a triangle if none of its barycentric weights is below this. It lets hems that coincide match. */
const MIN_WEIGHT = -0.15;

/** The search grid has at most this many cells a side. */
const MAX_CELLS = 32;

/** A sheet with its layers tied: each point is also a neighbour of the corners of the triangle that it lies on. */
export interface Layers extends Graph {
  /** For each point: it lies on a larger piece, which can carry it. */
  readonly isCarried: Uint8Array;
  /** The sheet's own pieces, the largest by area first. */
  readonly pieces: readonly (readonly number[])[];
  /** The area that nothing carries. */
  readonly area: number;
}

/**
 * @param gap The farthest that a point may be from a triangle that it lies on.
 * @param canTie Says whether two points belong together, however near they are.
 */
export function findLayers(sheet: Sheet, gap: number, canTie: (a: number, b: number) => boolean): Layers {
  const { positions, triangles } = sheet;
  const planes = planesOf(sheet);
  const { pieces, ranks } = rankPieces(sheet, planes);
  const grid = new PointGrid(positions, gap);
  const carriers = new Int32Array(sheet.pointCount).fill(-1);
  // A larger piece is always the better carrier. Among equals, the nearer triangle is.
  const costs = new Float32Array(sheet.pointCount).fill(Infinity);
  for (let face = 0; 3 * face < triangles.length; face++) {
    const [a, b, c] = [triangles[3 * face], triangles[3 * face + 1], triangles[3 * face + 2]];
    const count = grid.findNear(a, b, c, gap);
    for (let i = 0; i < count; i++) {
      const point = grid.found[i];
      if (ranks[point] < ranks[a]) continue;
      const height = heightOver(planes, face, positions, a, point);
      const cost = ranks[a] + height / gap;
      if (!(height < gap && cost < costs[point])) continue;
      const isBeside = point === a || point === b || point === c || sheet.neighbours[point].includes(a);
      if (isBeside || !(canTie(point, a) || canTie(point, b) || canTie(point, c))) continue;
      costs[point] = cost;
      carriers[point] = face;
    }
  }

  const neighbours = sheet.neighbours.map((own) => [...own]);
  const isCarried = new Uint8Array(sheet.pointCount);
  carriers.forEach((face, point) => {
    if (face < 0) return;
    isCarried[point] = Number(ranks[triangles[3 * face]] < ranks[point]);
    for (const corner of triangles.subarray(3 * face, 3 * face + 3)) {
      neighbours[point].push(corner);
      neighbours[corner].push(point);
    }
  });
  let area = 0;
  for (let i = 0; i < triangles.length; i++)
    if (!isCarried[triangles[i]]) area += planes[PLANE * Math.floor(i / 3) + AREA] / 3;
  return { positions, neighbours, isCarried, pieces, area };
}

/** The numbers of a triangle's plane: its unit normal, the gradients of its second and third weight, and its area. */
const PLANE = 10;
const [NORMAL, TO_B, TO_C, AREA] = [0, 3, 6, 9];

function planesOf({ positions: x, triangles }: Sheet): Float32Array {
  const planes = new Float32Array((PLANE * triangles.length) / 3);
  for (let i = 0, at = 0; i < triangles.length; i += 3, at += PLANE) {
    const [a, b, c] = [3 * triangles[i], 3 * triangles[i + 1], 3 * triangles[i + 2]];
    const [ux, uy, uz] = [x[b] - x[a], x[b + 1] - x[a + 1], x[b + 2] - x[a + 2]];
    const [vx, vy, vz] = [x[c] - x[a], x[c + 1] - x[a + 1], x[c + 2] - x[a + 2]];
    const [nx, ny, nz] = [uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx];
    const squared = nx * nx + ny * ny + nz * nz;
    const size = Math.sqrt(squared);
    planes.set([nx / size, ny / size, nz / size], at + NORMAL);
    planes.set(
      [(vy * nz - vz * ny) / squared, (vz * nx - vx * nz) / squared, (vx * ny - vy * nx) / squared],
      at + TO_B,
    );
    planes.set(
      [(ny * uz - nz * uy) / squared, (nz * ux - nx * uz) / squared, (nx * uy - ny * ux) / squared],
      at + TO_C,
    );
    planes[at + AREA] = size / 2;
  }
  return planes;
}

/** How far a point is from a triangle whose first corner is `a`, or Infinity if it does not lie over the triangle. */
function heightOver(planes: Float32Array, face: number, positions: Float32Array, a: number, point: number): number {
  const x = positions[3 * point] - positions[3 * a];
  const y = positions[3 * point + 1] - positions[3 * a + 1];
  const z = positions[3 * point + 2] - positions[3 * a + 2];
  const at = PLANE * face;
  const onB = x * planes[at + TO_B] + y * planes[at + TO_B + 1] + z * planes[at + TO_B + 2];
  const onC = x * planes[at + TO_C] + y * planes[at + TO_C + 1] + z * planes[at + TO_C + 2];
  if (!(onB >= MIN_WEIGHT && onC >= MIN_WEIGHT && 1 - onB - onC >= MIN_WEIGHT)) return Infinity;
  return Math.abs(x * planes[at + NORMAL] + y * planes[at + NORMAL + 1] + z * planes[at + NORMAL + 2]);
}

/** Sorts the pieces by area, and gives each point its piece's place in that order. */
function rankPieces(sheet: Sheet, planes: Float32Array): { pieces: number[][]; ranks: Int32Array } {
  const pointAreas = new Float64Array(sheet.pointCount);
  for (let face = 0; 3 * face < sheet.triangles.length; face++)
    pointAreas[sheet.triangles[3 * face]] += planes[PLANE * face + AREA];
  const pieces = piecesOf(sheet)
    .map((piece) => ({ piece, area: piece.reduce((sum, point) => sum + pointAreas[point], 0) }))
    .sort((a, b) => b.area - a.area)
    .map(({ piece }) => piece);
  const ranks = new Int32Array(sheet.pointCount);
  pieces.forEach((piece, rank) => piece.forEach((point) => (ranks[point] = rank)));
  return { pieces, ranks };
}

/** Points sorted into the cells of a uniform grid. */
class PointGrid {
  /** The result of the last search. */
  readonly found: Int32Array;
  readonly #positions: Float32Array;
  readonly #lower: readonly number[];
  readonly #perCell: number;
  readonly #side: number;
  /** The points in the order of their cells, and where each cell's begin. */
  readonly #points: Int32Array;
  readonly #starts: Int32Array;
  readonly #range = new Int32Array(6);

  constructor(positions: Float32Array, cellSize: number) {
    const { lower, size } = boundsOf(positions);
    this.#positions = positions;
    this.#lower = lower;
    this.#perCell = 1 / Math.max(cellSize, size / MAX_CELLS);
    const side = (this.#side = Math.floor(size * this.#perCell) + 1);
    const cells = new Int32Array(positions.length / 3).map((_, point) =>
      [0, 1, 2].reduce((cell, axis) => cell * side + this.#cellAlong(axis, positions[3 * point + axis]), 0),
    );
    const starts = (this.#starts = new Int32Array(side ** 3 + 1));
    for (const cell of cells) starts[cell]++;
    for (let cell = 1; cell < starts.length; cell++) starts[cell] += starts[cell - 1];
    this.#points = new Int32Array(cells.length);
    cells.forEach((cell, point) => (this.#points[--starts[cell]] = point));
    this.found = new Int32Array(cells.length);
  }

  /** Finds the points in the cells within `reach` of a triangle's bounds, and returns their number. */
  findNear(a: number, b: number, c: number, reach: number): number {
    const x = this.#positions;
    const range = this.#range;
    for (let axis = 0; axis < 3; axis++) {
      range[axis] = this.#cellAlong(axis, Math.min(x[3 * a + axis], x[3 * b + axis], x[3 * c + axis]) - reach);
      range[3 + axis] = this.#cellAlong(axis, Math.max(x[3 * a + axis], x[3 * b + axis], x[3 * c + axis]) + reach);
    }
    let count = 0;
    for (let i = range[0]; i <= range[3]; i++) {
      for (let k = range[1]; k <= range[4]; k++) {
        const row = (i * this.#side + k) * this.#side;
        for (let at = this.#starts[row + range[2]]; at < this.#starts[row + range[5] + 1]; at++)
          this.found[count++] = this.#points[at];
      }
    }
    return count;
  }

  #cellAlong(axis: number, coordinate: number): number {
    return Math.max(0, Math.min(this.#side - 1, Math.floor((coordinate - this.#lower[axis]) * this.#perCell)));
  }
}
