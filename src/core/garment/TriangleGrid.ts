import { cross, dot, scale, subtract } from "../../support/algebra.js";
import type { Vec3 } from "../../support/tuples.js";
import { boundsOf, pointAt } from "../../cloth/mesh/points.js";
import { MeshPatch } from "./MeshPatch.js";
import { type Triangles, type Vertex, vertexOf } from "./region.js";

/** The side of a cell (model units), unless the garment is so large that there would be too many. */
const CELL_SIZE = 0.5;

/** The grid has at most this many cells a side, however large the garment is. */
const MAX_CELLS = 128;

/** A surface nearer than this (model units) is one that the ray starts on. */
const MIN_DISTANCE = 1e-3;

interface Face {
  readonly owner: Triangles;
  readonly positions: Float32Array;
  /** Where the face's corners begin among its owner's. */
  readonly first: number;
}

export interface Hit {
  readonly distance: number;
  /** A corner of the triangle that was hit. */
  readonly vertex: Vertex;
}

/** A uniform grid of the triangles around a garment, for short rays from the garment's points. */
export class TriangleGrid {
  readonly #reach: number;
  readonly #lower: Vec3;
  readonly #cellSize: number;
  readonly #side: number;
  readonly #cells = new Map<number, Face[]>();

  constructor(surfaces: readonly Triangles[], garment: Float32Array, reach: number) {
    const { lower, size } = boundsOf(garment);
    this.#reach = reach;
    this.#lower = subtract(lower, [reach, reach, reach]);
    this.#cellSize = Math.max(CELL_SIZE, (size + 2 * reach) / MAX_CELLS);
    this.#side = Math.ceil((size + 2 * reach) / this.#cellSize);
    for (const owner of surfaces) {
      const positions = MeshPatch.original(owner.mesh, "position");
      for (let first = 0; first < owner.corners.length; first += 3) {
        const face = { owner, positions, first };
        for (const key of this.#cellsAround(cornersOf(face))) {
          if (!this.#cells.get(key)?.push(face)) this.#cells.set(key, [face]);
        }
      }
    }
  }

  /** Returns the first triangle within reach along a unit direction. */
  castRay(origin: Vec3, direction: Vec3): Hit | undefined {
    let hit: Hit | undefined;
    for (const key of this.#cellsAround([origin, subtract(origin, scale(direction, -this.#reach))])) {
      for (const face of this.#cells.get(key) ?? []) {
        const distance = intersect(origin, direction, cornersOf(face));
        if (!(distance > MIN_DISTANCE && distance < (hit?.distance ?? this.#reach))) continue;
        const { mesh, corners } = face.owner;
        hit = { distance, vertex: vertexOf(mesh, face.positions, corners[face.first]) };
      }
    }
    return hit;
  }

  #cellsAround(points: readonly Vec3[]): number[] {
    const side = this.#side;
    const [[x0, x1], [y0, y1], [z0, z1]] = this.#lower.map((lower, axis) => {
      const cells = points.map((point) => Math.floor((point[axis] - lower) / this.#cellSize));
      return [Math.max(0, Math.min(...cells)), Math.min(side - 1, Math.max(...cells))];
    });
    const keys = [];
    for (let x = x0; x <= x1; x++)
      for (let y = y0; y <= y1; y++) for (let z = z0; z <= z1; z++) keys.push((x * side + y) * side + z);
    return keys;
  }
}

function cornersOf({ owner: { corners }, positions, first }: Face): Vec3[] {
  return [0, 1, 2].map((corner) => pointAt(positions, corners[first + corner]));
}

/** How far along a ray a triangle is, from either side, by Cramer's rule. NaN if the ray misses it. */
function intersect(origin: Vec3, direction: Vec3, [a, b, c]: readonly Vec3[]): number {
  const [ab, ac, offset] = [subtract(b, a), subtract(c, a), subtract(origin, a)];
  const [p, q] = [cross(direction, ac), cross(offset, ab)];
  const determinant = dot(ab, p);
  const [u, v] = [dot(offset, p) / determinant, dot(direction, q) / determinant];
  return u >= 0 && v >= 0 && u + v <= 1 ? dot(ac, q) / determinant : NaN;
}
