import { Random } from "../../support/Random.js";
import { type Angles, DEGREE } from "./Angles.js";
import type { Sight } from "./Sight.js";

/** The time from the start of one saccade to the next (ms). */
const MIN_INTERVAL = 400;
const MAX_INTERVAL = 2200;
/**
 * The widest saccade is about the size of a face at talking distance, so that the eyes still seem to be on the target.
 */
const MAX_YAW = 2 * DEGREE;
const MAX_PITCH = 1.2 * DEGREE;
/** How long the eyes are under way (ms). */
const DURATION = 40;

/** The small darts of the eyes, as their angles from the target. These depend on the seed and the time alone. */
export class Saccades implements Angles {
  yaw = 0;
  pitch = 0;
  readonly #random: Random;
  readonly #from: Angles = { yaw: 0, pitch: 0 };
  readonly #to: Angles = { yaw: 0, pitch: 0 };
  #elapsed = 0;
  #interval: number;

  constructor(seed: number) {
    this.#random = new Random(seed);
    this.#interval = this.#random.between(MIN_INTERVAL, MAX_INTERVAL);
  }

  advance({ deltaTime }: Sight): void {
    const from = this.#from;
    const to = this.#to;
    this.#elapsed += deltaTime;
    while (this.#elapsed >= this.#interval) {
      this.#elapsed -= this.#interval;
      this.#interval = this.#random.between(MIN_INTERVAL, MAX_INTERVAL);
      from.yaw = to.yaw;
      from.pitch = to.pitch;
      to.yaw = this.#random.between(-MAX_YAW, MAX_YAW);
      to.pitch = this.#random.between(-MAX_PITCH, MAX_PITCH);
    }
    const progress = Math.min(1, this.#elapsed / DURATION);
    this.yaw = from.yaw + (to.yaw - from.yaw) * progress;
    this.pitch = from.pitch + (to.pitch - from.pitch) * progress;
  }
}
