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
  private readonly sources: PoseSources;
  /** Whether the last pose was made while the rig world slept, and nothing that it was made from has changed. */
  isValid = false;
  /** Whether this frame's pose depends on nothing that the app wrote to the matrices, so it may be kept. */
  private isCacheable = false;
  /** The post-swap hooks that the last pose was made with. */
  private hooks: HookList["entries"] = [];

  constructor(sources: PoseSources) {
    this.sources = sources;
  }

  /**
   * Animate phase: invalidates a valid pose if a bone, a bone morph or an IK switch has changed, or if a hook may change
   * one. Returns whether it is still valid.
   */
  checkSources(): boolean {
    const { input, morphs, evaluator, postSwapHooks, ikSolverStates } = this.sources;
    const hasChanged = input.isDirty || morphs.areBonesDirty || postSwapHooks.entries !== this.hooks;
    return (this.isValid = !hasChanged && this.doHooksKeepPose && areEqual(evaluator.ikSolverStates, ikSolverStates));
  }

  /** Invalidates the pose if the app has written to its matrices, and then returns the writes: places and values. */
  checkMatrices(): (readonly [index: number, value: number])[] | undefined {
    const { evaluator, skeleton } = this.sources;
    if (!this.isValid || !evaluator.isShared || areEqual(evaluator.matrices, skeleton.matrices("shown")))
      return undefined;
    this.isValid = false;
    const kept = skeleton.matrices("shown");
    return [...evaluator.matrices.entries()].filter(([index, value]) => value !== kept[index]);
  }

  /** Before composing: finds out whether the pose of this frame may be kept. */
  prepare(isAsleep: boolean): void {
    const { evaluator, skeleton, postSwapHooks } = this.sources;
    this.hooks = postSwapHooks.entries;
    this.isCacheable =
      isAsleep &&
      this.doHooksKeepPose &&
      (!evaluator.isShared || areEqual(evaluator.matrices, skeleton.matrices("animated")));
  }

  /** After composing: keeps the pose that has just been composed, if the rig world still sleeps. */
  store(isAsleep: boolean): void {
    this.isValid = isAsleep && this.isCacheable;
    this.sources.input.isDirty = false;
  }

  /**
   * An override must go with its hook, unless that is the only one and sees to its own, as a gaze does. But whoever holds
   * the matrices must find them without it until its turn.
   */
  private get doHooksKeepPose(): boolean {
    const { evaluator, poseHooks, postSwapHooks } = this.sources;
    const { entries } = postSwapHooks;
    const isKeptByHook = entries.length === 1 && entries[0].keepsOverrides && !evaluator.isShared;
    return poseHooks.isEmpty && (postSwapHooks.isEmpty || isKeptByHook);
  }
}

function areEqual(a: ArrayLike<number>, b: ArrayLike<number>): boolean {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}
