import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { Observable } from "@babylonjs/core/Misc/observable.js";
import type { IMmdRuntimeModelAnimation } from "babylon-mmd/esm/Runtime/Animation/IMmdRuntimeAnimation.js";
import type { IMmdModel } from "babylon-mmd/esm/Runtime/IMmdModel.js";
import type { IMmdLinkedBoneContainer } from "babylon-mmd/esm/Runtime/IMmdRuntimeLinkedBone.js";
import type { MmdSkinnedMesh, TrimmedMmdSkinnedMesh } from "babylon-mmd/esm/Runtime/mmdMesh.js";
import type { MmdMorphControllerBase } from "babylon-mmd/esm/Runtime/mmdMorphControllerBase.js";
import type { IMmdModelCreationOptions } from "babylon-mmd/esm/Runtime/mmdRuntime.js";
import {
  CreateMmdRuntimeAnimationHandle,
  type MmdRuntimeAnimationHandle,
} from "babylon-mmd/esm/Runtime/mmdRuntimeAnimationHandle.js";
import type { ActorWorld } from "../../rigid/ActorWorld.js";
import type { RigBody } from "../../rigid/RigBody.js";
import { quote } from "../../support/text.js";
import type { Kernel } from "../../wasm/Kernel.js";
import { HookList } from "../../core/hooks/HookList.js";
import type { HookOptions, PoseHook } from "../Pose.js";
import type { Log } from "../../support/Log.js";
import {
  type BindableAnimation,
  type BindingTarget,
  type RuntimeAnimationOptions,
  bindAnimation,
} from "../animation/bindAnimation.js";
import type { KeyStore } from "../../core/animation/KeyStore.js";
import { plainTextLog } from "../animation/plainTextLog.js";
import { boneOfBody, isSimulated } from "../../mmd/describeRig.js";
import { ModelPhysics } from "../../core/rig/ModelPhysics.js";
import type { RigWorlds } from "../../core/rig/RigWorlds.js";
import { describeSkeleton } from "../../mmd/describeSkeleton.js";
import { LinkedBones } from "./LinkedBones.js";
import { Root } from "../../core/skeleton/Root.js";
import { MATRIX_WORDS, Skeleton } from "../../core/skeleton/Skeleton.js";
import { repairBindPose, takeOverSkinning } from "./skinning.js";
import { createRuntimeBones } from "./createRuntimeBones.js";
import { planModel } from "./creationOptions.js";
import { type FrameParts, ModelFrame } from "../../core/frame/ModelFrame.js";
import { MorphController } from "./MorphController.js";
import type { RuntimeBone } from "./RuntimeBone.js";

const keptMatrix = new Float32Array(MATRIX_WORDS);

/** @internal What a runtime's models share. */
export interface ModelServices {
  readonly kernel: Kernel;
  readonly rigWorlds: RigWorlds;
  readonly keys: KeyStore;
  readonly log: Log;
}

/** A model of an `MmdWorkerRuntime`: babylon-mmd's `MmdModel`, with hooks. */
export class MmdWorkerModel implements IMmdModel {
  readonly mesh: MmdSkinnedMesh | TrimmedMmdSkinnedMesh;
  readonly skeleton: IMmdLinkedBoneContainer;
  /** Sixteen floats for each bone, in model space. The array keeps its identity for the model's life. */
  readonly worldTransformMatrices: Float32Array;
  /** One for each IK chain; 0 switches it off. */
  readonly ikSolverStates: Uint8Array;
  /** One for each rigid body; 0 makes it follow its bone. Empty without physics. */
  readonly rigidBodyStates: Uint8Array;
  readonly runtimeBones: readonly RuntimeBone[];
  /** By transform order. */
  readonly sortedRuntimeBones: readonly RuntimeBone[];
  readonly morph: MmdMorphControllerBase;
  readonly onAnimationDurationChangedObservable = new Observable<number>();
  /** @internal */
  readonly _frame: ModelFrame;
  /** @internal Hears that its animation has been set, replaced or taken away. */
  _onSwap: (() => void) | undefined;
  /** @internal Quoted, for messages. */
  readonly _name: string;

  readonly #parts: FrameParts;
  readonly #bindingTarget: BindingTarget;
  readonly #restoreSkinning: () => void;
  readonly #markSkinDirty: () => void;
  readonly #animations = new Map<MmdRuntimeAnimationHandle, IMmdRuntimeModelAnimation>();
  #currentAnimation: IMmdRuntimeModelAnimation | null = null;
  /** One animation has replaced another, whose morphs and switches must not linger. */
  #needsStateReset = false;
  #isDisposed = false;

  /** @internal */
  constructor(
    mesh: Mesh,
    bones: IMmdLinkedBoneContainer | undefined,
    options: IMmdModelCreationOptions,
    { kernel, rigWorlds, keys, log }: ModelServices,
  ) {
    const {
      metadata,
      container,
      materialProxy,
      physics: physicsOptions,
      trimsMetadata,
    } = planModel(mesh, bones, options);
    const simulatedBones = new Set(
      metadata.rigidBodies.filter(isSimulated).map((body) => boneOfBody(body, metadata.bones)),
    );
    repairBindPose(container);
    container.prepare();
    const skeleton = new Skeleton(kernel, describeSkeleton(metadata, container.bones, log), simulatedBones);
    // Babylon computes world matrices only as it draws, so this one is asked for afresh.
    const readRoot = (): ArrayLike<number> => mesh.computeWorldMatrix(true).m;
    let morph: MorphController, root: Root, linkedBones: LinkedBones, physics: ModelPhysics | undefined;
    try {
      // These run the app's own code: its material proxies, its nodes and its bones. Physics comes last.
      morph = new MorphController(metadata, materialProxy, skeleton);
      root = new Root();
      root.update(readRoot());
      linkedBones = new LinkedBones(skeleton, container.bones);
      physics =
        physicsOptions && new ModelPhysics(metadata, physicsOptions, skeleton, root, rigWorlds, log, mesh.getScene());
    } catch (error) {
      skeleton.dispose();
      throw error;
    }

    this._name = quote(metadata.header.modelName || mesh.name);
    this.mesh = mesh;
    this.skeleton = container;
    this.morph = morph;
    this.worldTransformMatrices = new Float32Array(container.bones.length * MATRIX_WORDS);
    this.ikSolverStates = new Uint8Array(metadata.bones.filter(({ ik }) => ik).length).fill(1);
    this.rigidBodyStates = new Uint8Array(physicsOptions ? metadata.rigidBodies.length : 0).fill(1);
    this.runtimeBones = createRuntimeBones(
      metadata,
      container.bones,
      skeleton,
      this.worldTransformMatrices,
      !!physicsOptions,
      (bone, solvesIk) => this.#reevaluate(bone, solvesIk),
    );
    this.sortedRuntimeBones = skeleton.hierarchy.sorted.map((bone) => this.runtimeBones[bone]);
    this.#bindingTarget = { model: this, skeleton, linkedBones, simulatedBones, keys, log: plainTextLog(log) };
    this.#parts = {
      name: this._name,
      readRoot,
      skeleton,
      root,
      linkedBones,
      morph,
      physics,
      poseHooks: new HookList(`A pose hook of ${this._name}`, log),
      postSwapHooks: new HookList(`A post-swap hook of ${this._name}`, log),
      runtimeBones: this.runtimeBones,
      matrices: this.worldTransformMatrices.subarray(0, this.runtimeBones.length * MATRIX_WORDS),
      ikSolverStates: this.ikSolverStates,
      rigidBodyStates: this.rigidBodyStates,
    };
    this._frame = new ModelFrame(this.#parts);
    this._frame.animate(0);
    kernel.exports.showPose(skeleton.pointer);

    const { header, meshes, materials, skeleton: skinned } = metadata;
    this.#restoreSkinning = takeOverSkinning(container, this.worldTransformMatrices);
    this.#markSkinDirty = () => skinned?._markAsDirty();
    if (trimsMetadata) mesh.metadata = { isTrimmedMmdSkinedModel: true, header, meshes, materials, skeleton: skinned };
  }

  get runtimeAnimations(): ReadonlyMap<MmdRuntimeAnimationHandle, IMmdRuntimeModelAnimation> {
    return this.#animations;
  }

  get currentAnimation(): IMmdRuntimeModelAnimation | null {
    return this.#currentAnimation;
  }

  /**
   * A paused model keeps its pose, runs no hooks and costs next to nothing, as for one that is out of sight. Its world
   * stands still unless another model moves in it. A change takes effect with the next frame.
   */
  get isPaused(): boolean {
    return this._frame.wantsPause;
  }

  set isPaused(isPaused: boolean) {
    this._frame.wantsPause = !!isPaused;
  }

  /** The world that its bodies are in, in the scene's coordinates. It lasts as long as any model with its `worldId`. */
  get world(): ActorWorld {
    return this._requirePhysics().rigWorld.environment.actors;
  }

  /** Its own rigid bodies, in the file's order. */
  get bodies(): readonly RigBody[] {
    const { rigWorld, rig } = this._requirePhysics();
    return rigWorld.environment.bodiesOf(rig);
  }

  /** The first of its rigid bodies with this name. */
  getBody(name: string): RigBody | undefined {
    return this.bodies.find((body) => body.name === name);
  }

  /**
   * Runs a hook in every frame after the motion is sampled, and before append and IK are solved.
   *
   * @returns The function that removes it.
   */
  addPoseHook(hook: PoseHook, options: HookOptions = {}): () => void {
    this.#checkAlive();
    return this.#parts.poseHooks.add(hook, options);
  }

  /**
   * Runs a hook in every frame after the physics results are swapped in. What it sets is on screen in that frame,
   * and is the pose that physics follows next.
   *
   * @returns The function that removes it.
   */
  addPostSwapHook(hook: PoseHook, options: HookOptions = {}): () => void {
    this.#checkAlive();
    return this.#parts.postSwapHooks.add(hook, options);
  }

  /** @param retargetingMap The names in the animation, by the names of this model's bones. */
  createRuntimeAnimation(
    animation: BindableAnimation,
    retargetingMap?: Record<string, string>,
    options: RuntimeAnimationOptions = {},
  ): MmdRuntimeAnimationHandle {
    this.#checkAlive();
    const bound = bindAnimation(this.#bindingTarget, animation, retargetingMap, options);
    const handle = CreateMmdRuntimeAnimationHandle();
    this.#animations.set(handle, bound);
    return handle;
  }

  /** Returns false if the model has no such animation. */
  destroyRuntimeAnimation(handle: MmdRuntimeAnimationHandle): boolean {
    const animation = this.#animations.get(handle);
    if (!animation) return false;
    if (animation === this.#currentAnimation) this.setRuntimeAnimation(null);
    this.#animations.delete(handle);
    animation.dispose?.();
    return true;
  }

  /** @param updateMorphTarget Size the morph target managers for this animation now, to spare shader compiles later. */
  setRuntimeAnimation(handle: MmdRuntimeAnimationHandle | null, updateMorphTarget = true): void {
    this.#checkAlive();
    const previous = this.#currentAnimation;
    const next = handle === null ? null : this.#animations.get(handle);
    if (next === undefined) throw new Error(`The model ${this._name} has no animation with the handle ${handle}.`);
    if (previous) this.#parts.linkedBones.returnToRest();
    if (previous && next) this.#needsStateReset = true;
    if (previous || next) this._onSwap?.();
    this.#currentAnimation = next;
    next?.induceMaterialRecompile(updateMorphTarget, this.#bindingTarget.log);
    const duration = next?.animation.endFrame ?? 0;
    if (duration !== (previous?.animation.endFrame ?? 0))
      this.onAnimationDurationChangedObservable.notifyObservers(duration);
  }

  /** Puts the rigid bodies at their animated poses in the next frame, and lets them settle. */
  initializePhysics(): void {
    this.#checkAlive();
    this.#parts.physics?.requestReset();
  }

  /**
   * Step 1 of a frame. The runtime calls it.
   *
   * @param frameTime The frame of the animation to sample, or null while it is paused.
   * @param deltaTime Milliseconds since the last frame.
   */
  beforePhysics(frameTime: number | null, deltaTime = 0): void {
    this.#checkAlive();
    this._frame.begin();
    if (this._frame.isPaused) return;
    if (frameTime !== null) {
      if (this.#needsStateReset) this.#resetState();
      this.#currentAnimation?.animate(frameTime);
    }
    this._frame.animate(deltaTime);
  }

  /** Step 6 of a frame: hands the final pose and morphs to Babylon. The runtime calls it. */
  afterPhysics(): void {
    this.#checkAlive();
    this.morph.update();
    this.#markSkinDirty();
  }

  /** @internal For attachments. */
  _requirePhysics(): ModelPhysics {
    this.#checkAlive();
    if (!this.#parts.physics)
      throw new Error(`The model ${this._name} has no physics: it was created with buildPhysics: false.`);
    return this.#parts.physics;
  }

  /** @internal Whether it takes part in this frame. */
  get _isActive(): boolean {
    return !this.#isDisposed && !this._frame.isPaused;
  }

  /** @internal */
  get _isDisposed(): boolean {
    return this.#isDisposed;
  }

  /** @internal */
  _dispose(): void {
    this.onAnimationDurationChangedObservable.clear();
    for (const handle of [...this.#animations.keys()]) this.destroyRuntimeAnimation(handle);
    this.#isDisposed = true;
    this._frame.dispose();
    this.#restoreSkinning();
    this.#markSkinDirty();
    const mesh: Mesh = this.mesh;
    if (mesh.metadata && "isTrimmedMmdSkinedModel" in mesh.metadata) mesh.metadata = null;
  }

  #reevaluate(bone: number, solvesIk: boolean): void {
    this.#checkAlive();
    const { skeleton, linkedBones } = this.#parts;
    const { append } = skeleton.def.bones[bone];
    // A write to the append source counts at once, though the source's own matrix stays until that is updated too.
    if (append && !skeleton.def.bones[append.source].append && linkedBones.hasChanged(append.source)) {
      const { worldMatrix } = this.runtimeBones[append.source];
      keptMatrix.set(worldMatrix);
      this._frame.reevaluate(append.source, false);
      worldMatrix.set(keptMatrix);
    }
    this._frame.reevaluate(bone, solvesIk);
  }

  #resetState(): void {
    this.#needsStateReset = false;
    this.morph.resetMorphWeights();
    this.ikSolverStates.fill(1);
    this.rigidBodyStates.fill(1);
  }

  #checkAlive(): void {
    if (this.#isDisposed) throw new Error(`The model ${this._name} has been destroyed, or its runtime disposed.`);
  }
}
