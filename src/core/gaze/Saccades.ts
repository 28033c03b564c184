import { type Angles, DEGREE } from "./Angles.js";
import { Random } from "../../support/Random.js";

/** Between two saccades (ms). */
const SHORTEST_REST = 400;
const LONGEST_REST = 2200;
/** About the size of a face at talking distance, so that the eyes still seem to be on the target. */
const WIDEST_YAW = 2 * DEGREE;
const WIDEST_PITCH = 1.2 * DEGREE;
/** How long the eyes are under way (ms). */
const DURATION = 40;

/** Where the eyes are beside the target. It depends on the seed and the time alone. */
export class Saccades implements Angles {
  yaw = 0;
  pitch = 0;
  readonly #random: Random;
  readonly #from: Angles = { yaw: 0, pitch: 0 };
  readonly #to: Angles = { yaw: 0, pitch: 0 };
  #elapsed = 0;
  #rest: number;

  constructor(seed: number) {
    this.#random = new Random(seed);
    this.#rest = this.#random.between(SHORTEST_REST, LONGEST_REST);
  }

  advance(deltaTime: number): void {
    const from = this.#from;
    const to = this.#to;
    this.#elapsed += deltaTime;
    while (this.#elapsed >= this.#rest) {
      this.#elapsed -= this.#rest;
      this.#rest = this.#random.between(SHORTEST_REST, LONGEST_REST);
      from.yaw = to.yaw;
      from.pitch = to.pitch;
      to.yaw = this.#random.between(-WIDEST_YAW, WIDEST_YAW);
      to.pitch = this.#random.between(-WIDEST_PITCH, WIDEST_PITCH);
    }
    const progress = Math.min(1, this.#elapsed / DURATION);
    this.yaw = from.yaw + (to.yaw - from.yaw) * progress;
    this.pitch = from.pitch + (to.pitch - from.pitch) * progress;
  }
}
