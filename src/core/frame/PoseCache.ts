import type { HookList } from "../hooks/HookList.js";
import type { InputPose } from "../skeleton/InputPose.js";
import type { MorphWeights } from "../skeleton/MorphWeights.js";
import type { PoseEvaluator } from "../skeleton/PoseEvaluator.js";
import type { KernelSkeleton } from "../skeleton/KernelSkeleton.js";

/** All that a model's pose is made from, apart from physics. */
export interface PoseSources {
  readonly skeleton: KernelSkeleton;
  readonly input: InputPose;
  readonly morphs: MorphWeights;
  readonly evaluator: PoseEvaluator;
  readonly poseHooks: HookList;
  readonly postSwapHooks: HookList;
  /** One switch for each IK chain; 0 switches the chain off. */
  readonly ikSolverStates: Uint8Array;
}

/**
 * Lets a model whose rig world sleeps skip its frames. The last pose stays where it is, in the skeleton and in the
 * host's matrices; this only decides whether evaluating it again would give the same.
 */
export class PoseCache {
  readonly #sources: PoseSources;
  /** The IK switches that the last pose was evaluated with. */
  readonly #ikSolverStates: Uint8Array;
  #isValid = false;
  /** Whether this frame's pose depends on nothing that the app wrote to the matrices, so it may be kept. */
  #isCacheable = false;

  constructor(sources: PoseSources) {
    this.#sources = sources;
    this.#ikSolverStates = sources.ikSolverStates.slice();
  }

  /** Whether the last pose was made while the rig world slept, and nothing that it was made from has changed. */
  get isValid(): boolean {
    return this.#isValid;
  }

  invalidate(): void {
    this.#isValid = false;
  }

  /**
   * Animate phase: invalidates the pose if a bone, a bone morph or an IK switch has changed, or if a hook may change
   * one.
   */
  checkSources(): void {
    const { input, morphs, poseHooks, postSwapHooks, ikSolverStates } = this.#sources;
    const hasHooks = !poseHooks.isEmpty || !postSwapHooks.isEmpty;
    if (input.isDirty || morphs.areBonesDirty || hasHooks) this.#isValid = false;
    this.#isValid &&= areEqual(ikSolverStates, this.#ikSolverStates);
    if (!this.#isValid) this.#ikSolverStates.set(ikSolverStates);
  }

  /** Invalidates the pose if the app has written to its matrices, and then returns the writes: places and values. */
  checkMatrices(): (readonly [index: number, value: number])[] | undefined {
    const { evaluator, skeleton } = this.#sources;
    if (!this.#isValid || areEqual(evaluator.matrices, skeleton.matrices("shown"))) return undefined;
    this.#isValid = false;
    const kept = skeleton.matrices("shown");
    return [...evaluator.matrices.entries()].filter(([index, value]) => value !== kept[index]);
  }

  /** Before composing: finds out whether the pose of this frame may be kept. */
  prepare(isAsleep: boolean): void {
    const { evaluator, skeleton, poseHooks, postSwapHooks } = this.#sources;
    // An override must go with its hook.
    const hasHooks = !poseHooks.isEmpty || !postSwapHooks.isEmpty;
    this.#isCacheable = isAsleep && !hasHooks && areEqual(evaluator.matrices, skeleton.matrices("animated"));
  }

  /** After composing: keeps the pose that has just been composed, if the rig world still sleeps. */
  store(isAsleep: boolean): void {
    this.#isValid = isAsleep && this.#isCacheable;
    this.#sources.input.isDirty = false;
  }
}

function areEqual(a: Float32Array | Uint8Array, b: Float32Array | Uint8Array): boolean {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}
