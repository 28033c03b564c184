import { lastKeyAt } from "../animation/lastKeyAt.js";
import { FRAME_RATE } from "../frame/Timeline.js";
import type { PlayingClip } from "./PlayingClip.js";

/** Blends one kind of a model's switches into weights from 0 to 1, by the rule that the kernel's mixer has for morphs. */
export class SwitchMix {
  readonly weights: Float32Array;
  readonly #kind: "ikSwitches" | "bodySwitches";
  readonly #states: Uint8Array;
  readonly #last: Float32Array;
  /** For each switch: the sum of a layer's shares, and of its values by their shares. */
  readonly #shares: Float64Array;
  readonly #sums: Float64Array;

  /** @param states The switches as the timeline and the app have set them. */
  constructor(kind: "ikSwitches" | "bodySwitches", states: Uint8Array) {
    this.weights = new Float32Array(states.length);
    this.#kind = kind;
    this.#states = states;
    this.#last = new Float32Array(states.length);
    this.#shares = new Float64Array(states.length);
    this.#sums = new Float64Array(states.length);
  }

  /** Mixes measured clips, which are in the order of their layers. Says whether any weight has changed. */
  mix(clips: readonly PlayingClip[]): boolean {
    const { weights } = this;
    this.#last.set(weights);
    for (let i = 0; i < weights.length; i++) weights[i] = this.#states[i] ? 1 : 0;
    let isKeyed = false;
    for (let i = 0; i < clips.length; i++) {
      if (!clips[i].isAdditive && this.#add(clips[i])) isKeyed = true;
      if (!isKeyed || (i + 1 < clips.length && clips[i + 1].layer === clips[i].layer)) continue;
      this.#finishLayer();
      isKeyed = false;
    }
    for (let i = 0; i < weights.length; i++) if (weights[i] !== this.#last[i]) return true;
    return false;
  }

  #add({ tracks, clock }: PlayingClip): boolean {
    const switches = tracks[this.#kind];
    const frame = Math.floor((clock.time * FRAME_RATE) / 1000);
    for (let i = 0; i < switches.length; i++) {
      const { target, frames, states } = switches[i];
      const state = (states[lastKeyAt(frames, frame)] ? 1 - clock.seam : 0) + (states[0] ? clock.seam : 0);
      this.#shares[target] += clock.share;
      this.#sums[target] += clock.share * state;
    }
    return switches.length > 0;
  }

  #finishLayer(): void {
    const { weights } = this;
    for (let i = 0; i < weights.length; i++) {
      const weight = weights[i] * (1 - this.#shares[i]) + this.#sums[i];
      // Shares that add up to 1 may miss it by their rounding, which must not switch anything on.
      weights[i] = weight < LEAST_WEIGHT ? 0 : Math.min(weight, 1);
    }
    this.#shares.fill(0);
    this.#sums.fill(0);
  }
}

const LEAST_WEIGHT = 1e-9;
