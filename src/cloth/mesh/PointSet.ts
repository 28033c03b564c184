import { length, subtract } from "../../support/algebra.js";
import type { Vec3 } from "../../support/tuples.js";

/** Points that can be found again by position, to within a tolerance. */
export class PointSet {
  readonly points: Vec3[] = [];
  readonly #tolerance: number;
  /** Cells are many tolerances wide, so that most searches look into one only. */
  readonly #perCell: number;
  readonly #cells = new Map<number, number[]>();

  constructor(tolerance: number) {
    this.#tolerance = tolerance;
    this.#perCell = 1 / (32 * tolerance);
  }

  /** The index of a point within the tolerance of this one, or −1. */
  find(point: Vec3): number {
    const [x0, y0, z0] = this.#cellOf(point, -this.#tolerance);
    const [x1, y1, z1] = this.#cellOf(point, this.#tolerance);
    for (const x of x0 === x1 ? [x0] : [x0, x1]) {
      for (const y of y0 === y1 ? [y0] : [y0, y1]) {
        for (const z of z0 === z1 ? [z0] : [z0, z1]) {
          const found = this.#cells
            .get(keyOf(x, y, z))
            ?.find((index) => length(subtract(this.points[index], point)) <= this.#tolerance);
          if (found !== undefined) return found;
        }
      }
    }
    return -1;
  }

  /** Returns the index of the point, which is new unless one was there already. */
  include(point: Vec3): number {
    const known = this.find(point);
    if (known >= 0) return known;
    const key = keyOf(...this.#cellOf(point, 0));
    const cell = this.#cells.get(key);
    if (cell) cell.push(this.points.length);
    else this.#cells.set(key, [this.points.length]);
    return this.points.push(point) - 1;
  }

  #cellOf([x, y, z]: Vec3, shift: number): Vec3 {
    // Cells are centred on round numbers, where modelled points tend to lie.
    return [
      Math.round((x + shift) * this.#perCell),
      Math.round((y + shift) * this.#perCell),
      Math.round((z + shift) * this.#perCell),
    ];
  }
}

function keyOf(x: number, y: number, z: number): number {
  return (Math.imul(x, 73856093) ^ Math.imul(y, 19349663) ^ Math.imul(z, 83492791)) & 0x3fff_ffff;
}
