import type { MmdAnimationBase } from "babylon-mmd/esm/Loader/Animation/mmdAnimationBase.js";
import type { ILogger } from "babylon-mmd/esm/Loader/Parser/ILogger.js";
import type { IMmdRuntimeModelAnimationWithBindingInfo } from "babylon-mmd/esm/Runtime/Animation/IMmdRuntimeAnimation.js";
import type { MmdRuntimeModelAnimation } from "babylon-mmd/esm/Runtime/Animation/mmdRuntimeModelAnimation.pure.js";
import { KeyframeMotion } from "../../core/animation/KeyframeMotion.js";
import { neverProxy } from "../../support/reactivity.js";
import type { LinkedBones } from "../model/LinkedBones.js";
import { visibilitySetterOf } from "../privates.js";
import type { BindingTarget } from "./BindingTarget.js";
import { trackBindingOf } from "./trackBindingOf.js";

/**
 * An `MmdAnimation` that the core's `KeyframeMotion` samples. babylon-mmd's own binding says which track drives what.
 */
export class SampledAnimation implements IMmdRuntimeModelAnimationWithBindingInfo {
  static {
    neverProxy(this);
  }

  readonly animation: MmdAnimationBase;
  readonly boneBindIndexMap: MmdRuntimeModelAnimation["boneBindIndexMap"];
  readonly movableBoneBindIndexMap: MmdRuntimeModelAnimation["movableBoneBindIndexMap"];
  readonly morphBindIndexMap: MmdRuntimeModelAnimation["morphBindIndexMap"];
  readonly ikSolverBindIndexMap: Int32Array;
  readonly boneToBodyBindIndexMap: MmdRuntimeModelAnimation["boneToBodyBindIndexMap"];

  readonly #binding: MmdRuntimeModelAnimation;
  readonly #setVisibility: (visibility: number) => void;
  readonly #linkedBones: LinkedBones;
  readonly #motion: KeyframeMotion;

  constructor(binding: MmdRuntimeModelAnimation, { model, core, linkedBones, keys }: BindingTarget) {
    this.animation = binding.animation;
    this.boneBindIndexMap = binding.boneBindIndexMap;
    this.movableBoneBindIndexMap = binding.movableBoneBindIndexMap;
    this.morphBindIndexMap = binding.morphBindIndexMap;
    this.ikSolverBindIndexMap = binding.ikSolverBindIndexMap;
    this.boneToBodyBindIndexMap = binding.boneToBodyBindIndexMap;
    this.#binding = binding;
    this.#setVisibility = visibilitySetterOf(model.mesh.metadata.meshes);
    this.#linkedBones = linkedBones;
    this.#motion = new KeyframeMotion(core, binding.animation, trackBindingOf(binding, model), keys);
  }

  /** Samples the motion, and shows the app the result in Babylon's bones and meshes. */
  animate(frameTime: number): void {
    const motion = this.#motion;
    this.#linkedBones.readRestPositions(motion.movedBones);
    motion.sample(frameTime);
    this.#linkedBones.writeSampled(motion.turnedBones, motion.movedBones);
    if (motion.visibility !== undefined) this.#setVisibility(motion.visibility);
  }

  induceMaterialRecompile(updateMorphTarget: boolean, logger?: ILogger): void {
    this.#binding.induceMaterialRecompile(updateMorphTarget, logger);
  }

  dispose(): void {
    this.#motion.dispose();
  }
}
