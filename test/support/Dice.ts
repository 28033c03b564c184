import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";

/** Random values that are the same in every run. */
export class Dice {
  #state;

  constructor(seed) {
    this.#state = Math.imul(seed + 1, 0x9e3779b1) | 1;
  }

  /** Marsaglia's xorshift. */
  between(lower, upper) {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return lower + ((this.#state >>> 0) / 2 ** 32) * (upper - lower);
  }

  chance(share) {
    return this.between(0, 1) < share;
  }

  /** From `lower` up to and including `upper`. */
  whole(lower, upper) {
    return Math.floor(this.between(lower, upper + 1));
  }

  pick(items) {
    return items[Math.floor(this.between(0, items.length))];
  }

  shuffled(items) {
    const keyed = items.map((item) => ({ item, key: this.between(0, 1) }));
    return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item);
  }

  triple(lower, upper) {
    return [0, 1, 2].map(() => this.between(lower, upper));
  }

  vector(extent) {
    return new Vector3(...this.triple(-extent, extent));
  }

  direction() {
    return this.vector(1).normalize();
  }

  rotation(largestAngle = Math.PI) {
    return Quaternion.RotationAxis(this.direction(), this.between(0, largestAngle));
  }
}
