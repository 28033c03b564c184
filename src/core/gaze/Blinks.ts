import { smoothstep } from "../../support/smoothstep.js";
import { Random } from "../../support/Random.js";
import { quote } from "../../support/text.js";
import type { PoseEditor } from "../hooks/PoseEditor.js";
import type { MorphWeights } from "../skeleton/MorphWeights.js";
import { type EyeClosure, type MorphShapes, findEyeClosures } from "./eyeClosure.js";
import type { Sight } from "./Sight.js";

const USUAL_MORPHS = ["まばたき", "瞬き", "blink", "Blink"];
/** The time from the start of one blink to the next (ms). */
const MIN_INTERVAL = 2000;
const MAX_INTERVAL = 6000;
/** Lids fall faster than they rise, and stay shut long enough for a frame at 30 Hz to show it (ms). */
const CLOSING = 60;
const SHUT = 35;
const OPENING = 105;

/** Closes the eyelids now and then, with a morph. When it does depends on the seed and the time alone. */
export class Blinks {
  readonly #morph: string;
  readonly #weights: Float32Array;
  /** The other morphs that shut the eyes, as a smile does. A blink takes only the way that they leave. */
  readonly #closures: readonly EyeClosure[];
  readonly state: {
    readonly random: Random;
    /** The time since the last blink began, and from then to the next (ms). At first it lies after the end of one. */
    elapsed: number;
    interval: number;
    isSkipped: boolean;
  };

  /** Returns null if blinks are off, or the model has no usual morph for them. */
  static create(morphs: MorphWeights, choice: boolean | string, seed: number, shapesOf: MorphShapes): Blinks | null {
    if (choice === false) return null;
    const name = (choice === true ? USUAL_MORPHS : [choice]).find((name) => morphs.has(name));
    if (name !== undefined) return new Blinks(morphs, name, seed, shapesOf);
    if (choice === true) return null;
    const names = morphs.names.map(quote).join(", ") || "none";
    throw new RangeError(
      `Gaze's blinks names the morph ${quote(choice)}, which the model does not have. It has ${names}.`,
    );
  }

  private constructor(morphs: MorphWeights, morph: string, seed: number, shapesOf: MorphShapes) {
    this.#morph = morph;
    this.#weights = morphs.values;
    this.#closures = findEyeClosures(morphs.values.length, morphs.indicesOf(morph), shapesOf);
    // The complement gives another sequence than the saccades have.
    const random = new Random(~seed);
    const interval = random.between(MIN_INTERVAL, MAX_INTERVAL);
    this.state = { random, elapsed: CLOSING + SHUT + OPENING, interval, isSkipped: false };
  }

  /** @param mayStart Whether a blink that is due begins. One that has begun always ends. */
  update(editor: PoseEditor, { deltaTime }: Sight, mayStart: boolean): void {
    const { state } = this;
    state.elapsed = Math.min(state.elapsed, MAX_INTERVAL) + deltaTime;
    while (state.elapsed >= state.interval) {
      state.elapsed -= state.interval;
      state.interval = state.random.between(MIN_INTERVAL, MAX_INTERVAL);
      state.isSkipped = !mayStart;
    }
    const progress = Math.min(1, state.elapsed / CLOSING, (CLOSING + SHUT + OPENING - state.elapsed) / OPENING);
    if (progress <= 0 || state.isSkipped) return;
    let opening = 1;
    for (let i = 0; i < this.#closures.length; i++)
      opening -= this.#weights[this.#closures[i].morph] * this.#closures[i].share;
    const weight = smoothstep(progress) * Math.min(opening, 1);
    if (weight > editor.getMorphWeight(this.#morph)) editor.setMorphWeight(this.#morph, weight);
  }
}
