import { fingerprintOf } from "../../solver/snapshot/parts.js";
import type { ClipList } from "../clips/ClipList.js";
import type { HookEntry, HookList } from "../hooks/HookList.js";
import type { PoseEditor } from "../hooks/PoseEditor.js";
import type { StatefulHook } from "../hooks/StatefulHook.js";
import type { ModelPhysics } from "../rig/ModelPhysics.js";
import type { RigWorld } from "../rig/RigWorld.js";
import type { Root } from "../skeleton/Root.js";
import type { KernelSkeleton } from "../skeleton/KernelSkeleton.js";
import type { ModelHost } from "./ModelHost.js";
import { PoseCache, type PoseSources } from "./PoseCache.js";
import type { SavedModel } from "./savedModel.js";

/** The parts of a model that its frame updates. */
export interface ModelParts extends PoseSources {
  /** The model's name, quoted for messages. */
  readonly name: string;
  readonly host: ModelHost;
  readonly root: Root;
  readonly editor: PoseEditor;
  readonly physics: ModelPhysics | undefined;
  /** One switch for each rigid body; 0 makes the body follow its bone. */
  readonly rigidBodyStates: Uint8Array;
  readonly clips: ClipList;
  readonly gazes: readonly StatefulHook[];
  readonly isPaused: boolean;
  readonly isDisposed: boolean;
  /** Gives the input pose, the morphs and the switches their values at a frame of the model's motion. */
  sampleMotion(frameTime: number): void;
}

/** One model's part in the phases of a frame, which `FrameLoop` calls in order. */
export class ModelFrame {
  /** The model's name, quoted for messages. */
  readonly name: string;
  readonly skeleton: KernelSkeleton;
  readonly poseHooks: HookList;
  readonly postSwapHooks: HookList;
  /** Whether the model takes part in the phases that follow `animate`: it is neither paused nor disposed. */
  isActive = true;
  private readonly model: ModelParts;
  private readonly cache: PoseCache;
  /** Whether the model was paused as this frame began. A pause that began later would leave the frame half done. */
  private isPaused = false;
  /** Whether this frame has had its animate phase, which an app may leave out. */
  private isAnimated = false;
  /** Whether the rigs have been told to expect post-swap hooks in this frame. */
  private awaitsHooks = false;
  /** Whether a replay is running frames that are not to be drawn. */
  isHidden = false;
  /** Whether any frame has been finished. */
  hasBeenDrawn = false;

  constructor(model: ModelParts) {
    this.name = model.name;
    this.skeleton = model.skeleton;
    this.poseHooks = model.poseHooks;
    this.postSwapHooks = model.postSwapHooks;
    this.model = model;
    this.cache = new PoseCache(model);
  }

  /** The rig worlds that hold a rig of the model. */
  get rigWorlds(): readonly RigWorld[] {
    return this.model.physics?.rigWorlds ?? [];
  }

  /**
   * Animate phase: samples the motion, and poses the model without physics.
   *
   * @param frameTime The frame of the motion to sample, or null while the timeline is paused.
   * @param deltaTime The length of this frame (ms).
   */
  animate(frameTime: number | null, deltaTime: number): void {
    this.beginAnimate(frameTime, deltaTime);
    this.runOwnPoseHooks();
    this.finishAnimate();
  }

  /** The part of `animate` that comes before the pose hooks. */
  beginAnimate(frameTime: number | null, deltaTime: number): void {
    const model = this.model;
    if (model.isDisposed) return;
    if (model.isPaused !== this.isPaused) this.setPaused(model.isPaused);
    if (this.isPaused) return;
    if (frameTime !== null) model.sampleMotion(frameTime);
    model.clips.advance(deltaTime);
    model.editor.deltaTime = deltaTime;
    this.isAnimated = true;
    // What was written to the matrices between frames is dropped, as it is for a model that moves.
    if (this.cache.isValid) this.cache.checkMatrices();
    this.beginPose();
  }

  /** The part of `animate` that follows the pose hooks: it evaluates hierarchy, append and IK. */
  finishAnimate(): void {
    if (!this.isActive || this.cache.isValid) return;
    this.model.evaluator.evaluate();
    // A post-swap hook may change a weight again, and a morph target that passes through zero is dear to a renderer.
    if (this.postSwapHooks.isEmpty && this.model.morphs.hasChanges) this.writeMorphs();
  }

  /** Runs one of the model's hooks. */
  runHook(hooks: HookList, entry: HookEntry): void {
    if (!this.isActive) return;
    const { editor } = this.model;
    if (entry.isRemoved) editor.beginPose?.();
    editor.mayKeepPose = this.cache.isValid;
    editor.open();
    hooks.run(entry);
    editor.close();
    editor.beginPose = undefined;
  }

  /** Notes that something has moved a bone from outside the model's own inputs and hooks. */
  invalidatePose(): void {
    this.cache.isValid = false;
    this.model.evaluator.invalidate();
  }

  /** Evaluates what depends on the overrides so far, so that `matrices` can be read. */
  evaluate(): void {
    if (this.isActive) this.model.evaluator.evaluate();
  }

  /**
   * Before composing: reads what the app has written since `animate` to the root, the after-physics bones and the
   * matrices.
   */
  readLateWrites(): void {
    const { host, root, evaluator, editor, physics, postSwapHooks } = this.model;
    const writes = this.cache.isValid ? this.cache.checkMatrices() : undefined;
    // The last frame's pose is still there if `animate` found it cached, or if the app did not call `beforePhysics`.
    if (evaluator.layer === "shown") {
      if (!this.isAnimated) editor.deltaTime = 0;
      this.beginPose();
      this.runOwnPoseHooks();
      this.finishAnimate();
      if (this.model.isDisposed) return;
    }
    this.isAnimated = false;
    if (writes) for (const [index, value] of writes) evaluator.matrices[index] = value;
    if (physics || !postSwapHooks.isEmpty) root.update(host.readRoot());
    this.awaitsHooks = !postSwapHooks.isEmpty;
    if (this.awaitsHooks) physics?.expectHooks();
    editor.beginPose = this.cache.isValid && this.awaitsHooks ? this.dropKeptPose : undefined;
    if (this.cache.isValid) return;
    host.readAfterPhysicsBones?.();
    this.cache.prepare(!!physics?.rigWorld.isAsleep);
    if (evaluator.isShared) evaluator.readBackMatrices();
  }

  /**
   * Compose phase: places the simulated bones from the front buffer, and the bones that hang on them. Returns whether
   * post-swap hooks are to follow.
   */
  compose(): boolean {
    const awaitsHooks = this.awaitsHooks || !this.postSwapHooks.isEmpty;
    this.includePhysics(awaitsHooks);
    return awaitsHooks;
  }

  /** Composes the model again if its hooks, or another's, have woken its world. */
  composeIfWoken(): void {
    if (this.model.physics?.rigWorld.isWokenByHooks) this.includePhysics(false);
  }

  /** Finish phase: hands the final morphs and pose to the renderer. */
  finish(): void {
    this.hasBeenDrawn = true;
    this.model.host.writeMorphs();
    this.model.host.writePose();
  }

  /** Whether the last frame drew the model's physics before the results that it needs were in. */
  get isSettling(): boolean {
    return this.isActive && !!this.model.physics?.ownRigs.some(({ isSettling }) => isSettling);
  }

  /** Composes the last frame anew from the results that have come since. Its overrides stay, and no hook runs. */
  redraw(): void {
    const { evaluator, physics, host } = this.model;
    physics?.rigWorld.beginRedraw();
    if (!physics?.ownRigs.every(({ isPictureCurrent }) => isPictureCurrent)) evaluator.invalidate();
    evaluator.evaluate();
    physics?.rigWorld.redraw(physics.rig, !this.isHidden);
    if (!this.isHidden && !this.model.isDisposed) host.writePose();
  }

  /** Returns the model's bones, morphs and switches, without the overrides of hooks. */
  save(allRigWorlds: readonly RigWorld[]): SavedModel {
    const { host, skeleton, morphs, physics, ikSolverStates, rigidBodyStates } = this.model;
    return {
      fingerprint: fingerprintOf(skeleton.def.bones.map(({ name }) => name)),
      worlds: this.rigWorlds.map((rigWorld) => allRigWorlds.indexOf(rigWorld)),
      bones: host.saveBones(),
      morphWeights: morphs.save(),
      ikSolverStates: [...ikSolverStates],
      rigidBodyStates: [...rigidBodyStates],
      appliedBodyStates: [...(physics?.appliedBodyStates ?? [])],
      wasPaused: this.isPaused,
      swayingParts: physics ? physics.ownRigs.length - 1 : 0,
      gazes: this.model.gazes.map((gaze) => gaze.save()),
      clips: this.model.clips.save(),
    };
  }

  restore(saved: SavedModel): void {
    const { host, morphs, physics, ikSolverStates, rigidBodyStates } = this.model;
    this.setPaused(saved.wasPaused ?? this.isPaused);
    host.restoreBones(saved.bones);
    morphs.restore(saved.morphWeights);
    this.writeMorphs();
    this.cache.isValid = false;
    ikSolverStates.set(saved.ikSolverStates);
    rigidBodyStates.set(saved.rigidBodyStates);
    physics?.appliedBodyStates.set(saved.appliedBodyStates);
    saved.gazes?.forEach((gaze, i) => this.model.gazes[i]?.restore(gaze));
    this.model.clips.restore(saved.clips ?? []);
  }

  private includePhysics(awaitsHooks: boolean): void {
    const isAsleep = !!this.model.physics?.rigWorld.isAsleep;
    if (isAsleep && this.cache.isValid) return;
    this.model.evaluator.includePhysics(awaitsHooks);
    this.cache.store(isAsleep);
  }

  /** Poses the model afresh in the middle of the post-swap hooks, without the last frame's overrides. */
  private readonly dropKeptPose = (): void => {
    const { editor, evaluator, ikSolverStates, clips } = this.model;
    editor.beginPose = undefined;
    evaluator.begin(ikSolverStates);
    clips.pose();
    evaluator.includePhysics(true);
  };

  private setPaused(isPaused: boolean): void {
    if (this.isPaused !== isPaused) this.model.physics?.setPaused(isPaused);
    this.isPaused = isPaused;
    this.isActive = !isPaused;
  }

  /** Reads the app's bones and switches, and starts a pose from them unless the last one still holds. */
  private beginPose(): void {
    const { host, root, morphs, evaluator, physics, poseHooks, clips } = this.model;
    const cache = this.cache;
    if (morphs.hasOverrides) morphs.clearOverrides();
    host.readBones();
    if (clips.isInUse) clips.mix();
    if (physics?.applyBodyStates(clips.bodyStates)) cache.isValid = false;
    if (cache.isValid && cache.checkSources()) return;

    evaluator.begin(this.model.ikSolverStates);
    if (clips.isInUse) clips.pose();
    if (!poseHooks.isEmpty) root.update(host.readRoot());
  }

  private runOwnPoseHooks(): void {
    const { poseHooks } = this.model;
    for (const entry of poseHooks.entries) this.runHook(poseHooks, entry);
  }

  private writeMorphs(): void {
    if (!this.isHidden) this.model.host.writeMorphs();
  }
}
