import type { PlayerPointer } from "../../wasm/exports.generated.js";
import { WORD_BYTES } from "../../wasm/Kernel.js";
import type { InputPose } from "../skeleton/InputPose.js";
import type { Skeleton } from "../skeleton/Skeleton.js";
import type { KeyStore, Keys } from "./KeyStore.js";

/** A bone's rotation keys, in rising order of their frames. */
export interface RotationTrack {
  readonly frameNumbers: Uint32Array;
  /** A quaternion for each key. */
  readonly rotations: Float32Array;
  /** For each key, the Bézier curve that leads to it: x1, x2, y1 and y2, from 0 to 127. */
  readonly rotationInterpolations: Uint8Array;
}

/** A bone's position keys, in rising order of their frames. */
export interface PositionTrack {
  readonly frameNumbers: Uint32Array;
  /** For each key, the bone's shift from its rest position. */
  readonly positions: Float32Array;
  /** For each key, a curve for each axis, laid out as in `RotationTrack`. */
  readonly positionInterpolations: Uint8Array;
}

/** A morph's keys, in rising order of their frames. */
export interface WeightTrack {
  readonly frameNumbers: Uint32Array;
  readonly weights: Float32Array;
}

/** Stands in for a track with no keys, which holds its bone or morph at rest. */
const REST = {
  frameNumbers: new Uint32Array(1),
  rotations: Float32Array.of(0, 0, 0, 1),
  rotationInterpolations: new Uint8Array(4),
  positions: new Float32Array(3),
  positionInterpolations: new Uint8Array(12),
  weights: new Float32Array(1),
};

/** Tracks that the kernel samples into one model's input pose. Each kind is numbered in the order it was added. */
export class Player {
  readonly #input: InputPose;
  readonly #skeleton: Skeleton;
  readonly #store: KeyStore;
  readonly #pointer: PlayerPointer;
  readonly #held: Keys[] = [];
  #weightsStart = 0;

  constructor(input: InputPose, store: KeyStore) {
    const { skeleton } = input;
    this.#input = input;
    this.#skeleton = skeleton;
    this.#store = store;
    this.#pointer = skeleton.kernel.exports.createPlayer(skeleton.pointer);
  }

  addRotations(bone: number, track: RotationTrack): void {
    const { frameNumbers, rotations, rotationInterpolations } = track.frameNumbers.length ? track : REST;
    const addresses = [
      this.#hold(frameNumbers),
      this.#hold(rotations, true),
      this.#hold(rotationInterpolations),
    ] as const;
    this.#skeleton.kernel.exports.addRotationTrack(this.#pointer, bone, frameNumbers.length, ...addresses);
  }

  addPositions(bone: number, track: PositionTrack): void {
    const { frameNumbers, positions, positionInterpolations } = track.frameNumbers.length ? track : REST;
    const addresses = [this.#hold(frameNumbers), this.#hold(positions), this.#hold(positionInterpolations)] as const;
    this.#skeleton.kernel.exports.addPositionTrack(this.#pointer, bone, frameNumbers.length, ...addresses);
  }

  addWeights(track: WeightTrack): void {
    const { frameNumbers, weights } = track.frameNumbers.length ? track : REST;
    const { exports } = this.#skeleton.kernel;
    exports.addWeightTrack(this.#pointer, frameNumbers.length, this.#hold(frameNumbers), this.#hold(weights));
    this.#weightsStart = exports.sampledWeightsAddress(this.#pointer) / WORD_BYTES;
  }

  sample(frameTime: number): void {
    this.#skeleton.kernel.exports.sampleMotion(this.#pointer, frameTime);
    this.#input.isDirty = true;
  }

  weight(track: number): number {
    return this.#skeleton.kernel.floats[this.#weightsStart + track];
  }

  /** The last key of a rotation track at or before the time that was sampled. */
  currentKey(track: number): number {
    return this.#skeleton.kernel.exports.currentKey(this.#pointer, track);
  }

  dispose(): void {
    for (const keys of this.#held) this.#store.release(keys);
    this.#skeleton.kernel.exports.releasePlayer(this.#pointer);
  }

  #hold(keys: Keys, holdsQuaternions = false): number {
    this.#held.push(keys);
    return this.#store.acquire(keys, holdsQuaternions);
  }
}
