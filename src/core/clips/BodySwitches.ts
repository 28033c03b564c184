import type { ModelPhysics } from "../rig/ModelPhysics.js";
import type { PlayingClip } from "./PlayingClip.js";
import { SwitchMix } from "./SwitchMix.js";

/**
 * Fades a model's physics switches. A body is simulated while its switch has any weight, and is drawn by that weight
 * between its animated pose and its simulated one, so it changes over where the two are the same.
 */
export class BodySwitches {
  /** For each body, 1 to simulate it. */
  readonly states: Uint8Array;
  readonly #physics: ModelPhysics;
  readonly #below: Uint8Array;
  readonly #mix: SwitchMix;
  /** The weights that the rig draws its bodies by. */
  readonly #shown: Float32Array;

  /** @param below The model's `rigidBodyStates`. */
  constructor(physics: ModelPhysics, below: Uint8Array) {
    this.states = below.slice();
    this.#physics = physics;
    this.#below = below;
    this.#mix = new SwitchMix("bodySwitches", below);
    this.#shown = new Float32Array(below.length).fill(1);
  }

  /** Mixes measured clips, before the rig is given `states`. Says whether it will draw any body otherwise. */
  mix(clips: readonly PlayingClip[]): boolean {
    const { appliedBodyStates, rig } = this.#physics;
    const { weights } = this.#mix;
    const { bodies } = rig.def;
    this.#mix.mix(clips);
    let hasChanged = false;
    for (let i = 0; i < weights.length; i++) {
      this.states[i] = weights[i] > 0 ? 1 : 0;
      // The rig itself sees to a body that is off below the clips too, from the frame after it was switched.
      const isLeftAlone = bodies[i].isAnchor || (weights[i] === 0 && !this.#below[i] && !appliedBodyStates[i]);
      const weight = isLeftAlone ? 1 : weights[i];
      hasChanged ||= weight !== this.#shown[i];
      this.#shown[i] = weight;
    }
    if (hasChanged) rig.tuning.setSwitchWeights(this.#shown);
    return hasChanged;
  }

  /** Leaves all bodies to the rig. */
  release(): void {
    if (this.#shown.some((weight) => weight < 1)) this.#physics.rig.tuning.setSwitchWeights(this.#shown.fill(1));
  }
}
