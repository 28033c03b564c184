import type {
  IMmdBoneAnimationTrack,
  IMmdMorphAnimationTrack,
  IMmdMovableBoneAnimationTrack,
} from "babylon-mmd/esm/Loader/Animation/IMmdAnimationTrack.js";
import type { PlayerPointer } from "../../wasm/exports.generated.js";
import { WORD_BYTES } from "../../wasm/Kernel.js";
import type { Skeleton } from "../skeleton/Skeleton.js";
import type { KeyStore, Keys } from "./KeyStore.js";

/** Stands in for a track with no keys, which holds its bone or morph at rest. */
const REST = {
  frameNumbers: new Uint32Array(1),
  rotations: Float32Array.of(0, 0, 0, 1),
  rotationInterpolations: new Uint8Array(4),
  positions: new Float32Array(3),
  positionInterpolations: new Uint8Array(12),
  weights: new Float32Array(1),
};

/** Tracks that the kernel samples into one skeleton. Each kind is numbered in the order it was added. */
export class Player {
  readonly #skeleton: Skeleton;
  readonly #store: KeyStore;
  readonly #pointer: PlayerPointer;
  readonly #held: Keys[] = [];
  #weightsStart = 0;

  constructor(skeleton: Skeleton, store: KeyStore) {
    this.#skeleton = skeleton;
    this.#store = store;
    this.#pointer = skeleton.kernel.exports.createPlayer(skeleton.pointer);
  }

  addRotations(bone: number, track: IMmdBoneAnimationTrack): void {
    const { frameNumbers, rotations, rotationInterpolations } = track.frameNumbers.length ? track : REST;
    const addresses = [
      this.#hold(frameNumbers),
      this.#hold(rotations, true),
      this.#hold(rotationInterpolations),
    ] as const;
    this.#skeleton.kernel.exports.addRotationTrack(this.#pointer, bone, frameNumbers.length, ...addresses);
  }

  addPositions(bone: number, track: IMmdMovableBoneAnimationTrack): void {
    const { frameNumbers, positions, positionInterpolations } = track.frameNumbers.length ? track : REST;
    const addresses = [this.#hold(frameNumbers), this.#hold(positions), this.#hold(positionInterpolations)] as const;
    this.#skeleton.kernel.exports.addPositionTrack(this.#pointer, bone, frameNumbers.length, ...addresses);
  }

  addWeights(track: IMmdMorphAnimationTrack): void {
    const { frameNumbers, weights } = track.frameNumbers.length ? track : REST;
    const { exports } = this.#skeleton.kernel;
    exports.addWeightTrack(this.#pointer, frameNumbers.length, this.#hold(frameNumbers), this.#hold(weights));
    this.#weightsStart = exports.sampledWeightsAddress(this.#pointer) / WORD_BYTES;
  }

  sample(frameTime: number): void {
    this.#skeleton.kernel.exports.sampleMotion(this.#pointer, frameTime);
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
