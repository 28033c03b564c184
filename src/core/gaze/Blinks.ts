import type { Pose } from "../../babylon/Pose.js";
import type { MmdWorkerModel } from "../../babylon/model/MmdWorkerModel.js";
import { quote } from "../../support/text.js";
import { Random } from "../../support/Random.js";

const USUAL_MORPHS = ["まばたき", "瞬き", "blink", "Blink"];
/** From the start of one blink to the next (ms). */
const SHORTEST_INTERVAL = 2000;
const LONGEST_INTERVAL = 6000;
/** Lids fall faster than they rise, and stay shut long enough for a frame at 30 Hz to show it (ms). */
const CLOSING = 60;
const SHUT = 35;
const OPENING = 105;

export class Blinks {
  readonly #morph: string;
  readonly #random: Random;
  /** Since the last blink began; it starts after the end of one. */
  #elapsed = CLOSING + SHUT + OPENING;
  #interval: number;
  #isSkipped = false;

  /** Null if blinks are off, or the model has no usual morph for them. */
  static create({ morph }: MmdWorkerModel, choice: boolean | string, seed: number): Blinks | null {
    if (choice === false) return null;
    const name = (choice === true ? USUAL_MORPHS : [choice]).find((name) => morph.getMorphIndices(name));
    if (name !== undefined) return new Blinks(name, seed);
    if (choice === true) return null;
    throw new RangeError(`Gaze's blinks names the morph ${quote(choice)}, which the model does not have.`);
  }

  private constructor(morph: string, seed: number) {
    this.#morph = morph;
    // Another sequence than the saccades have.
    this.#random = new Random(~seed);
    this.#interval = this.#random.between(SHORTEST_INTERVAL, LONGEST_INTERVAL);
  }

  /** @param mayStart Whether a blink that is due begins. One that has begun always ends. */
  update(pose: Pose, deltaTime: number, mayStart: boolean): void {
    this.#elapsed += deltaTime;
    while (this.#elapsed >= this.#interval) {
      this.#elapsed -= this.#interval;
      this.#interval = this.#random.between(SHORTEST_INTERVAL, LONGEST_INTERVAL);
      this.#isSkipped = !mayStart;
    }
    const progress = Math.min(1, this.#elapsed / CLOSING, (CLOSING + SHUT + OPENING - this.#elapsed) / OPENING);
    if (progress <= 0 || this.#isSkipped) return;
    const weight = progress * progress * (3 - 2 * progress);
    if (weight > pose.getMorphWeight(this.#morph)) pose.setMorphWeight(this.#morph, weight);
  }
}
