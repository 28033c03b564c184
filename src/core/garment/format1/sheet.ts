// How format 1 welded a garment's vertices into points, ordered them, and thinned them out. Frozen: see layOut.ts.
import TinyQueue from "tinyqueue";
import { length, subtract } from "../../../support/algebra.js";
import type { Vec3 } from "../../../support/tuples.js";

export interface Graph {
  readonly points: readonly Vec3[];
  /** Three points for each triangle. */
  readonly corners: readonly number[];
  /** In the order in which triangles first use the edges. */
  readonly neighbours: readonly (readonly number[])[];
  /** The ends of each edge that has only one triangle. */
  readonly border: readonly number[];
}

interface PointFinder {
  readonly points: readonly Vec3[];
  /** Returns the index of a point within the tolerance, or −1. */
  readonly find: (point: Vec3) => number;
  /** Adds the point unless one is found, and returns the index of either. */
  readonly include: (point: Vec3) => number;
}

/** Vertices nearer than this share of the garment's size were one point. */
const WELD_SHARE = 1e-5;

/** Points were sorted along a Z-curve with this many bits for each axis. */
const MORTON_BITS = 10;

/** A cell of the hash grid is this many tolerances wide. */
const CELL_TOLERANCES = 32;

export function pointFinder(tolerance: number): PointFinder {
  const points: Vec3[] = [];
  const cells = new Map<number, number[]>();
  const perCell = 1 / (CELL_TOLERANCES * tolerance);
  const cellOf = (coordinate: number): number => Math.round(coordinate * perCell);
  const keyOf = (x: number, y: number, z: number): number =>
    (Math.imul(x, 73856093) ^ Math.imul(y, 19349663) ^ Math.imul(z, 83492791)) & 0x3fff_ffff;
  const find = (point: Vec3): number => {
    const [xs, ys, zs] = point.map((value) => new Set([cellOf(value - tolerance), cellOf(value + tolerance)]));
    const isNear = (index: number): boolean => length(subtract(points[index], point)) <= tolerance;
    for (const x of xs) {
      for (const y of ys) {
        for (const z of zs) {
          const found = cells.get(keyOf(x, y, z))?.find(isNear);
          if (found !== undefined) return found;
        }
      }
    }
    return -1;
  };
  const include = (point: Vec3): number => {
    const known = find(point);
    if (known >= 0) return known;
    const key = keyOf(cellOf(point[0]), cellOf(point[1]), cellOf(point[2]));
    if (!cells.get(key)?.push(points.length)) cells.set(key, [points.length]);
    return points.push(point) - 1;
  };
  return { points, find, include };
}

/** Returns the welded points with their edges, and the point of each vertex. */
export function weld(vertices: readonly Vec3[], corners: readonly number[]): { graph: Graph; pointOf: number[] } {
  const lower = [0, 1, 2].map((axis) => vertices.reduce((least, vertex) => Math.min(least, vertex[axis]), Infinity));
  const size = vertices.reduce(
    (most, vertex) => Math.max(most, ...vertex.map((value, axis) => value - lower[axis])),
    0,
  );
  const finder = pointFinder(size * WELD_SHARE || 1);
  const found = vertices.map(finder.include);
  const codes = finder.points.map((point) => {
    let code = 0;
    for (let axis = 0; axis < 3; axis++) {
      const cell = Math.floor(((point[axis] - lower[axis]) / (size || 1)) * (2 ** MORTON_BITS - 1));
      for (let bit = 0; bit < MORTON_BITS; bit++) code |= ((cell >> bit) & 1) << (3 * bit + axis);
    }
    return code;
  });
  const order = [...codes.keys()].sort((a, b) => codes[a] - codes[b]);
  const ranks = new Map(order.map((point, rank) => [point, rank]));
  const pointOf = found.map((point) => ranks.get(point) as number);
  const points = order.map((point) => finder.points[point]);
  return {
    graph: connect(
      points,
      corners.map((vertex) => pointOf[vertex]),
    ),
    pointOf,
  };
}

/** Triangles that repeat a corner, or another triangle, do not count. */
function connect(points: readonly Vec3[], corners: readonly number[]): Graph {
  const edges = new Map<number, { readonly ends: number[]; readonly wings: number[] }>();
  const neighbours = points.map((): number[] => []);
  const keyOf = (a: number, b: number): number => Math.min(a, b) * points.length + Math.max(a, b);
  const addWing = (a: number, b: number, wing: number): void => {
    if (edges.get(keyOf(a, b))?.wings.push(wing)) return;
    edges.set(keyOf(a, b), { ends: [a, b], wings: [wing] });
    neighbours[a].push(b);
    neighbours[b].push(a);
  };
  for (let i = 0; i < corners.length; i += 3) {
    const [a, b, c] = corners.slice(i, i + 3);
    if (a === b || b === c || c === a || edges.get(keyOf(a, b))?.wings.includes(c)) continue;
    addWing(a, b, c);
    addWing(b, c, a);
    addWing(c, a, b);
  }
  return {
    points,
    corners,
    neighbours,
    border: [...edges.values()].flatMap(({ ends, wings }) => (wings.length === 1 ? ends : [])),
  };
}

/** Returns the sets of points that hang together. */
export function piecesOf({ neighbours }: Graph): number[][] {
  const reached = new Set<number>();
  return neighbours.flatMap((_, start) => {
    if (reached.has(start)) return [];
    const piece = new Set([start]);
    for (const point of piece) for (const next of neighbours[point]) piece.add(next);
    for (const point of piece) reached.add(point);
    return [[...piece]];
  });
}

/**
 * Returns the points of a proxy in their order, with the proxy's own graph. A point was taken if no earlier one lay
 * within `spacing` along the edges, and each triangle then joined the taken points nearest to its corners.
 */
export function thinOut(
  { points, corners, neighbours, border }: Graph,
  pins: ReadonlySet<number>,
  spacing: number,
): { taken: number[]; graph: Graph } {
  const all = [...points.keys()];
  const pinLine = all.filter((point) => pins.has(point) && neighbours[point].some((next) => !pins.has(next)));
  const distances = points.map(() => Infinity);
  const owners = points.map(() => -1);
  for (const seed of [...pinLine, ...border, ...all]) {
    if (distances[seed] < spacing) continue;
    owners[seed] = seed;
    distances[seed] = 0;
    const open = new TinyQueue([{ point: seed, far: 0 }], (a, b) => a.far - b.far);
    for (let entry = open.pop(); entry; entry = open.pop()) {
      if (entry.far > distances[entry.point]) continue;
      for (const point of neighbours[entry.point]) {
        const far = entry.far + length(subtract(points[point], points[entry.point]));
        if (far >= distances[point] || far > spacing) continue;
        distances[point] = far;
        owners[point] = seed;
        open.push({ point, far });
      }
    }
  }
  const taken = all.filter((point) => owners[point] === point);
  const numbers = new Map(taken.map((point, number) => [point, number]));
  const coarse = corners.map((point) => numbers.get(owners[point]) as number);
  return {
    taken,
    graph: connect(
      taken.map((point) => points[point]),
      coarse,
    ),
  };
}
