import type { MorphTarget } from "@babylonjs/core/Morph/morphTarget.js";
import { MmdAnimationBase } from "babylon-mmd/esm/Loader/Animation/mmdAnimationBase.js";
import type {
  IMmdRuntimeModelAnimation,
  IMmdRuntimeModelAnimationWithBindingInfo,
} from "babylon-mmd/esm/Runtime/Animation/IMmdRuntimeAnimation.js";
import type { TrackBinding } from "../../core/animation/Keyframes.js";
import type { Clip } from "../../core/clips/Clip.js";
import type { ClipOptions } from "../../core/clips/ClipOptions.js";
import { describe } from "../../support/checks.js";
import type { MorphController } from "../model/MorphController.js";
import { reserveTargets } from "../model/morphManagers.js";
import { bindKeyframes } from "./bindAnimation.js";
import type { BindingTarget } from "./BindingTarget.js";
import { trackBindingOf } from "./trackBindingOf.js";

/** Gives babylon-mmd's motions to a model's clips, and readies its shaders for their morphs. */
export class ClipBinder {
  readonly #target: BindingTarget;
  /** The morph targets of every motion that has been played as a clip. */
  readonly #morphTargets = new Set<MorphTarget>();

  constructor(target: BindingTarget) {
    this.#target = target;
  }

  /** @param timeline The animation that the timeline plays on the model. */
  play(motion: MmdAnimationBase, options: ClipOptions, timeline: IMmdRuntimeModelAnimation | null): Clip {
    if (!(motion instanceof MmdAnimationBase)) {
      const given = (motion as unknown) instanceof Promise ? "a promise" : describe(motion);
      throw new TypeError(`play takes a motion from babylon-mmd's VmdLoader, BvmdLoader or VpdLoader, not ${given}.`);
    }
    return this.#target.core.clips.play(motion, options, () => this.#bind(motion, timeline));
  }

  /** Sizes the shaders so that the clips' morphs and the timeline's can all show at once. */
  makeRoom(timeline: IMmdRuntimeModelAnimation | null): void {
    if (this.#morphTargets.size === 0) return;
    const { model } = this.#target;
    const tracks = (timeline as Partial<IMmdRuntimeModelAnimationWithBindingInfo> | null)?.morphBindIndexMap ?? [];
    const targets = new Set([...this.#morphTargets, ...this.#targetsOf(tracks)]);
    reserveTargets(model.mesh.metadata.meshes, targets);
  }

  #bind(motion: MmdAnimationBase, timeline: IMmdRuntimeModelAnimation | null): TrackBinding {
    const { model, log } = this.#target;
    const binding = bindKeyframes(this.#target, motion);
    binding.induceMaterialRecompile(false, log);
    for (const target of this.#targetsOf(binding.morphBindIndexMap)) this.#morphTargets.add(target);
    this.makeRoom(timeline);
    return trackBindingOf(binding, model);
  }

  #targetsOf(tracks: TrackBinding["morphs"]): MorphTarget[] {
    const controller = this.#target.model.morph as MorphController;
    return tracks.flatMap((morphs) => morphs ?? []).flatMap((morph) => controller.targetsOf(morph));
  }
}
