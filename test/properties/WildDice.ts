import { Dice } from "../support/Dice.js";

const EXTREMES = [0, 1e-6, 1e-3, 1e3, 1e6, 1e9];
const NONSENSE = [NaN, Infinity, -Infinity, -1, 1e30, "1", null];

/** Arguments that are mostly ordinary, now and then at the edge of what is allowed, and rarely past it. */
export class WildDice extends Dice {
  #wildness;

  /** At a `wildness` of 0, all are ordinary. */
  constructor(seed, wildness = 1) {
    super(seed);
    this.#wildness = wildness;
  }

  number(lower, upper) {
    if (this.chance(0.005 * this.#wildness)) return this.pick(NONSENSE);
    if (this.chance(0.04 * this.#wildness)) return this.pick(EXTREMES) * (lower < 0 ? this.pick([-1, 1]) : 1);
    return this.between(lower, upper);
  }

  point(extent) {
    return { x: this.number(-extent, extent), y: this.number(-extent, extent), z: this.number(-extent, extent) };
  }

  quaternion() {
    return { ...this.point(1), w: this.number(-1, 1) };
  }

  /** An object with some of these fields, each made by its function. */
  some(makers, share = 0.3) {
    return Object.fromEntries(
      Object.entries(makers).flatMap(([key, make]) => (this.chance(share) ? [[key, make()]] : [])),
    );
  }
}
