import type { PlayerPointer } from "../../wasm/exports.generated.js";
import { WORD_BYTES } from "../../wasm/Kernel.js";
import { Span } from "../../wasm/Span.js";
import type { InputPose } from "../skeleton/InputPose.js";
import type { KernelSkeleton } from "../skeleton/KernelSkeleton.js";
import type { PositionTrack, RotationTrack, WeightTrack } from "./Keyframes.js";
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

/** Tracks that the kernel samples into one model's input pose. Each kind is numbered in the order it was added. */
export class TrackSampler {
  readonly pointer: PlayerPointer;
  private readonly input: InputPose;
  private readonly skeleton: KernelSkeleton;
  private readonly store: KeyStore;
  private readonly held: Keys[] = [];
  /** Where in `kernel.floats` the sampled weights start. */
  private weightsStart = 0;
  private weightCount = 0;
  private readonly weightSpan = new Span<Float32Array>();

  constructor(input: InputPose, store: KeyStore) {
    const { skeleton } = input;
    this.input = input;
    this.skeleton = skeleton;
    this.store = store;
    this.pointer = skeleton.kernel.exports.createPlayer(skeleton.pointer);
  }

  addRotations(bone: number, track: RotationTrack): void {
    const { frameNumbers, rotations, rotationInterpolations } = track.frameNumbers.length ? track : REST;
    const addresses = [this.hold(frameNumbers), this.hold(rotations, true), this.hold(rotationInterpolations)] as const;
    this.skeleton.kernel.exports.addRotationTrack(this.pointer, bone, frameNumbers.length, ...addresses);
  }

  addPositions(bone: number, track: PositionTrack): void {
    const { frameNumbers, positions, positionInterpolations } = track.frameNumbers.length ? track : REST;
    const addresses = [this.hold(frameNumbers), this.hold(positions), this.hold(positionInterpolations)] as const;
    this.skeleton.kernel.exports.addPositionTrack(this.pointer, bone, frameNumbers.length, ...addresses);
  }

  /** Returns the track's number. */
  addWeights(morph: number, track: WeightTrack): number {
    const { frameNumbers, weights } = track.frameNumbers.length ? track : REST;
    const { exports } = this.skeleton.kernel;
    exports.addWeightTrack(this.pointer, morph, frameNumbers.length, this.hold(frameNumbers), this.hold(weights));
    this.weightsStart = exports.sampledWeightsAddress(this.pointer) / WORD_BYTES;
    return this.weightCount++;
  }

  /** Writes the bones' values at a frame into the input pose, and keeps the weights for `weights`. */
  sample(frameTime: number): void {
    this.skeleton.kernel.exports.sampleMotion(this.pointer, frameTime);
    this.input.isDirty = true;
  }

  /** The weight tracks' values at the time that was sampled, as a view that holds until the kernel's memory grows. */
  get weights(): Float32Array {
    return this.weightSpan.of(this.skeleton.kernel.floats, this.weightsStart, this.weightCount);
  }

  /** Returns the last key of a rotation track at or before the time that was sampled. */
  currentKey(track: number): number {
    return this.skeleton.kernel.exports.currentKey(this.pointer, track);
  }

  dispose(): void {
    for (const keys of this.held) this.store.release(keys);
    this.skeleton.kernel.exports.releasePlayer(this.pointer);
  }

  private hold(keys: Keys, holdsQuaternions = false): number {
    this.held.push(keys);
    return this.store.acquire(keys, holdsQuaternions);
  }
}
