import type { Quat } from "../../support/tuples.js";
import { type Kernel, VECTOR_BYTES, VECTOR_WORDS, WORD_BYTES } from "../../wasm/Kernel.js";
import type { KernelSkeleton } from "../skeleton/KernelSkeleton.js";
import type { ClipClock } from "./ClipClock.js";
import type { ClipTracks } from "./ClipTracks.js";

/** The way by which a bone is being blended to a rotation that is far off: see `keepWay` in the kernel. */
export interface SavedTurn {
  readonly bone: number;
  readonly turn: Quat;
}

/** A clip for as long as it shows. */
export class PlayingClip {
  readonly tracks: ClipTracks;
  readonly clock: ClipClock;
  readonly layer: number;
  readonly isAdditive: boolean;
  /** The address of a quaternion for each bone, which the kernel's `mixClip` keeps. */
  readonly turns: number;
  /** Resolves to whether the clip has played to its end. */
  readonly ended: Promise<boolean>;
  hasEnded = false;
  readonly #kernel: Kernel;
  readonly #boneCount: number;
  #resolve: ((isComplete: boolean) => void) | undefined;

  constructor(tracks: ClipTracks, clock: ClipClock, layer: number, isAdditive: boolean, skeleton: KernelSkeleton) {
    this.tracks = tracks;
    this.clock = clock;
    this.layer = layer;
    this.isAdditive = isAdditive;
    this.#kernel = skeleton.kernel;
    this.#boneCount = skeleton.def.bones.length;
    this.turns = this.#kernel.exports.zeroedBytes(this.#boneCount * VECTOR_BYTES);
    this.ended = new Promise((resolve) => (this.#resolve = resolve));
  }

  /** Tells the app of the end. Only the first call counts. */
  end(isComplete: boolean): void {
    this.hasEnded = true;
    this.#resolve?.(isComplete);
  }

  saveTurns(): SavedTurn[] {
    const turns = this.#viewTurns();
    const saved: SavedTurn[] = [];
    for (let bone = 0, at = 0; bone < this.#boneCount; bone++, at += VECTOR_WORDS)
      if (turns[at] || turns[at + 1] || turns[at + 2] || turns[at + 3])
        saved.push({ bone, turn: [turns[at], turns[at + 1], turns[at + 2], turns[at + 3]] });
    return saved;
  }

  restoreTurns(saved: readonly SavedTurn[]): void {
    const turns = this.#viewTurns().fill(0);
    for (const { bone, turn } of saved) turns.set(turn, bone * VECTOR_WORDS);
  }

  dispose(): void {
    this.#kernel.exports.releaseBytes(this.turns);
  }

  #viewTurns(): Float32Array {
    const start = this.turns / WORD_BYTES;
    return this.#kernel.floats.subarray(start, start + this.#boneCount * VECTOR_WORDS);
  }
}
