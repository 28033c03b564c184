import type { MixerPointer } from "../../wasm/exports.generated.js";
import { WORD_BYTES } from "../../wasm/Kernel.js";
import { FRAME_RATE } from "../frame/Timeline.js";
import type { ModelPhysics } from "../rig/ModelPhysics.js";
import type { InputPose } from "../skeleton/InputPose.js";
import type { KernelSkeleton } from "../skeleton/KernelSkeleton.js";
import type { MorphWeights } from "../skeleton/MorphWeights.js";
import { BodySwitches } from "./BodySwitches.js";
import type { PlayingClip } from "./PlayingClip.js";
import { SwitchMix } from "./SwitchMix.js";

/** What lies below a model's clips. They read it and never write it, so they leave nothing behind. */
export interface MixedModel {
  readonly skeleton: KernelSkeleton;
  readonly input: InputPose;
  readonly morphs: MorphWeights;
  readonly ikSolverStates: Uint8Array;
  readonly rigidBodyStates: Uint8Array;
  readonly physics: ModelPhysics | undefined;
}

/** A clip with a smaller share is passed over. The kernel divides by a share, in 32-bit floats. */
const LEAST_SHARE = 1e-9;

/** Blends a model's clips over its bones, morphs and switches. See assembly/animation/Mixer.ts. */
export class ClipMixer {
  readonly bodies: BodySwitches | undefined;
  readonly #model: MixedModel;
  readonly #pointer: MixerPointer;
  /** Where in `kernel.floats` the morphs' weights are mixed. */
  readonly #weightsStart: number;
  readonly #ik: SwitchMix;

  constructor(model: MixedModel) {
    const { kernel, pointer } = model.skeleton;
    this.bodies = model.physics && new BodySwitches(model.physics, model.rigidBodyStates);
    this.#model = model;
    this.#pointer = kernel.exports.createMixer(pointer);
    this.#weightsStart = kernel.exports.mixedWeightsAddress(this.#pointer) / WORD_BYTES;
    this.#ik = new SwitchMix("ikSwitches", model.ikSolverStates);
  }

  /**
   * Blends the clips, and overrides the morphs. Says whether the bones or switches differ from those of the last call.
   *
   * @param clips In the order of their layers, and within one the oldest first.
   * @param remembers Whether the frame may leave a trace, as one of no length must not.
   */
  mix(clips: readonly PlayingClip[], remembers: boolean): boolean {
    const { skeleton, morphs } = this.#model;
    const { kernel } = skeleton;
    kernel.exports.beginMix(this.#pointer);
    kernel.floats.set(morphs.values, this.#weightsStart);
    for (let i = 0; i < clips.length; i++) clips[i].clock.measure();
    for (let start = 0, end = 1; start < clips.length; end++) {
      if (end < clips.length && clips[end].layer === clips[start].layer) continue;
      this.#mixLayer(clips, start, end, remembers);
      start = end;
    }
    const { floats } = kernel;
    for (let i = 0; i < clips.length; i++) {
      const keyed = clips[i].tracks.morphs;
      for (let k = 0; k < keyed.length; k++)
        if (floats[this.#weightsStart + keyed[k]] !== morphs.values[keyed[k]])
          morphs.overrideAt(keyed[k], floats[this.#weightsStart + keyed[k]]);
    }
    const hasIkChanged = this.#ik.mix(clips);
    const haveBodiesChanged = !!this.bodies?.mix(clips);
    return hasIkChanged || haveBodiesChanged || !!kernel.exports.hasMixChanged(this.#pointer);
  }

  /** Gives the mix to a pose that has just been begun. */
  pose(): void {
    const { skeleton } = this.#model;
    skeleton.kernel.exports.poseMix(this.#pointer);
    for (let i = 0; i < skeleton.ikWeights.length; i++) skeleton.setIkWeight(i, this.#ik.weights[i]);
  }

  dispose(): void {
    this.#model.skeleton.kernel.exports.releaseMixer(this.#pointer);
  }

  #mixLayer(clips: readonly PlayingClip[], start: number, end: number, remembers: boolean): void {
    const { exports } = this.#model.skeleton.kernel;
    const mixer = this.#pointer;
    for (let i = start + 1; i < end; i++) {
      const { tracks, clock, isAdditive } = clips[i];
      if (!isAdditive) exports.claimTracks(mixer, tracks.sampler.pointer, clock.share);
    }
    for (let i = start; i < end; i++) {
      const { tracks, clock, isAdditive, turns } = clips[i];
      const player = tracks.sampler.pointer;
      if (i > start && i === end - 1) exports.clearClaims(mixer);
      else if (i > start && !isAdditive) exports.claimTracks(mixer, player, -clock.share);
      if (clock.share < LEAST_SHARE) continue;
      const frame = (clock.time * FRAME_RATE) / 1000;
      exports.mixClip(mixer, player, frame, clock.share, clock.seam, isAdditive, turns, remembers);
    }
  }
}
