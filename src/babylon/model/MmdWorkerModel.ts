import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { Observable } from "@babylonjs/core/Misc/observable.js";
import type { MmdAnimationBase } from "babylon-mmd/esm/Loader/Animation/mmdAnimationBase.js";
import type { IMmdRuntimeModelAnimation } from "babylon-mmd/esm/Runtime/Animation/IMmdRuntimeAnimation.js";
import type { IMmdModel } from "babylon-mmd/esm/Runtime/IMmdModel.js";
import type { IMmdLinkedBoneContainer } from "babylon-mmd/esm/Runtime/IMmdRuntimeLinkedBone.js";
import type { MmdSkinnedMesh, TrimmedMmdSkinnedMesh } from "babylon-mmd/esm/Runtime/mmdMesh.js";
import type { MmdMorphControllerBase } from "babylon-mmd/esm/Runtime/mmdMorphControllerBase.js";
import {
  CreateMmdRuntimeAnimationHandle,
  type MmdRuntimeAnimationHandle,
} from "babylon-mmd/esm/Runtime/mmdRuntimeAnimationHandle.js";
import { BaseModel } from "../../core/api/BaseModel.js";
import type { Clip } from "../../core/clips/Clip.js";
import type { ClipOptions } from "../../core/clips/ClipOptions.js";
import { HookPose } from "../../core/hooks/HookPose.js";
import type { Runtime } from "../../core/Runtime.js";
import { MATRIX_WORDS } from "../../core/skeleton/KernelSkeleton.js";
import { describeModel } from "../../mmd/describeModel.js";
import { unproxied } from "../../support/reactivity.js";
import { type BindableAnimation, type RuntimeAnimationOptions, bindAnimation } from "../animation/bindAnimation.js";
import type { BindingTarget } from "../animation/BindingTarget.js";
import { ClipBinder } from "../animation/ClipBinder.js";
import { MotionVisibility } from "../animation/MotionVisibility.js";
import { plainTextLog } from "../animation/plainTextLog.js";
import type { Pose } from "../Pose.js";
import { createRuntimeBones } from "./createRuntimeBones.js";
import { type ModelOptions, planModel } from "./creationOptions.js";
import { MeshHost } from "./MeshHost.js";
import { sizeForMotion } from "./morphManagers.js";
import type { RuntimeBone } from "./RuntimeBone.js";
import { repairBindPose, restPoseOf } from "./skinning.js";

const MATHS = { Vector3, Quaternion, mirrorsZ: false };

const keptMatrix = new Float32Array(MATRIX_WORDS);

/** A model of an `MmdWorkerRuntime`: babylon-mmd's `MmdModel`, with hooks. */
export class MmdWorkerModel extends BaseModel<RuntimeBone, Pose> implements IMmdModel {
  readonly mesh: MmdSkinnedMesh | TrimmedMmdSkinnedMesh;
  readonly skeleton: IMmdLinkedBoneContainer;
  /** The bones of `runtimeBones`, by transform order. */
  readonly sortedRuntimeBones: readonly RuntimeBone[];
  readonly morph: MmdMorphControllerBase;
  readonly onAnimationDurationChangedObservable = new Observable<number>();
  /** @internal */
  readonly renderer = "Babylon.js";

  readonly #host: MeshHost;
  readonly #bindingTarget: BindingTarget;
  readonly #clipBinder: ClipBinder;
  readonly #visibility: MotionVisibility;
  readonly #animations = new Map<MmdRuntimeAnimationHandle, IMmdRuntimeModelAnimation>();
  /** Each animation's own `dispose`, which only frees it. The one that apps call also unbinds it. */
  readonly #releases = new Map<MmdRuntimeAnimationHandle, (() => void) | undefined>();
  #currentAnimation: IMmdRuntimeModelAnimation | null = null;

  /** @internal */
  constructor(mesh: Mesh, bones: IMmdLinkedBoneContainer | undefined, options: ModelOptions, runtime: Runtime) {
    const { keys, log } = runtime;
    const plan = planModel(mesh, bones, options, log);
    const { metadata, container, physics } = plan;
    repairBindPose(container);
    container.prepare();
    const def = describeModel(metadata.header.modelName || mesh.name, metadata, restPoseOf(container), log);
    const core = runtime.createModel({ ...def, physics }, (input, morphs) => new MeshHost(mesh, plan, input, morphs));
    const host = core.host as MeshHost;
    const runtimeBones = createRuntimeBones(
      metadata,
      container.bones,
      core.skeleton,
      core.evaluator,
      !!physics,
      (bone, solvesIk) => this.#updateWorldMatrix(bone, solvesIk),
    );
    super(runtime.modelList, core, runtimeBones, new HookPose(core, runtimeBones, runtime.loop.hooks, MATHS));

    this.mesh = mesh;
    this.skeleton = container;
    this.morph = host.morph;
    this.sortedRuntimeBones = core.skeleton.hierarchy.sorted.map((bone) => runtimeBones[bone]);
    this.#host = host;
    this.#bindingTarget = {
      model: this,
      core,
      linkedBones: host.linkedBones,
      simulatedBones: def.simulatedBones,
      keys,
      log: plainTextLog(log),
    };
    this.#clipBinder = new ClipBinder(this.#bindingTarget);
    this.#visibility = new MotionVisibility(host.meshes);
    host.onDispose = () => this.#destroyAnimations();
    host.takeOverMesh(plan, core);
  }

  /** Sixteen floats for each bone, in model space. The array keeps its identity for the model's life. */
  get worldTransformMatrices(): Float32Array {
    this.core.evaluator.share();
    return this.#host.matrices;
  }

  get runtimeAnimations(): ReadonlyMap<MmdRuntimeAnimationHandle, IMmdRuntimeModelAnimation> {
    return this.#animations;
  }

  get currentAnimation(): IMmdRuntimeModelAnimation | null {
    return this.#currentAnimation;
  }

  /**
   * Plays a motion or a pose on the model's own clock, over whatever the timeline plays. It takes over from the other
   * clips of its layer.
   *
   * @param motion From babylon-mmd's `VmdLoader`, `BvmdLoader` or `VpdLoader`.
   */
  play(motion: MmdAnimationBase, options: ClipOptions = {}): Clip {
    return this.#clipBinder.play(unproxied(motion), options, this.#currentAnimation);
  }

  /** The clips that have not ended, from the lowest layer up, and within a layer the oldest first. */
  get clips(): readonly Clip[] {
    return this.core.clips.clips;
  }

  /**
   * Binds an animation to the model, and returns the handle that `setRuntimeAnimation` takes.
   *
   * @param retargetingMap The names in the animation, by the names of this model's bones.
   */
  createRuntimeAnimation(
    animation: BindableAnimation,
    retargetingMap?: Record<string, string>,
    options: RuntimeAnimationOptions = {},
  ): MmdRuntimeAnimationHandle {
    this.core.checkAlive();
    const bound = bindAnimation(this.#bindingTarget, unproxied(animation), retargetingMap, options);
    const handle = CreateMmdRuntimeAnimationHandle();
    this.#animations.set(handle, bound);
    this.#releases.set(handle, bound.dispose?.bind(bound));
    bound.dispose = () => void this.destroyRuntimeAnimation(handle);
    return handle;
  }

  /** Unbinds an animation and frees it, as its own `dispose` does. Returns false if the model has no such animation. */
  destroyRuntimeAnimation(handle: MmdRuntimeAnimationHandle): boolean {
    const animation = this.#animations.get(handle);
    if (!animation) return false;
    if (animation === this.#currentAnimation) this.setRuntimeAnimation(null);
    this.#animations.delete(handle);
    this.#releases.get(handle)?.();
    this.#releases.delete(handle);
    return true;
  }

  /**
   * Chooses the animation that the model plays, or none.
   *
   * @param updateMorphTarget Size the morph target managers for this animation now, to spare shader compiles later.
   */
  setRuntimeAnimation(handle: MmdRuntimeAnimationHandle | null, updateMorphTarget = true): void {
    this.core.checkAlive();
    const previous = this.#currentAnimation;
    const next = handle === null ? null : this.#animations.get(handle);
    if (next === undefined) throw new Error(`The model ${this.core.name} has no animation with the handle ${handle}.`);
    if (previous) this.#host.linkedBones.returnToRest();
    this.#visibility.follow(next?.animation);
    this.core.motion = next && {
      duration: () => next.animation.endFrame,
      sample: (frameTime) => {
        next.animate(frameTime);
        this.#visibility.note();
      },
    };
    this.#currentAnimation = next;
    if (next)
      sizeForMotion(this.#host.meshes, () => next.induceMaterialRecompile(updateMorphTarget, this.#bindingTarget.log));
    if (next && updateMorphTarget) this.#clipBinder.makeRoom(next);
    const duration = next?.animation.endFrame ?? 0;
    if (duration !== (previous?.animation.endFrame ?? 0))
      this.onAnimationDurationChangedObservable.notifyObservers(duration);
  }

  /**
   * Runs the animate phase of a frame for this model alone. The runtime's `beforePhysics` runs it for every model.
   *
   * @param frameTime The frame of the animation to sample, or null while it is paused.
   * @param deltaTime Milliseconds since the last frame.
   */
  beforePhysics(frameTime: number | null, deltaTime = 0): void {
    this.core.checkAlive();
    this.core.frame.animate(frameTime, deltaTime);
  }

  /** Runs the finish phase of a frame for this model alone: hands the final pose and morphs to Babylon. */
  afterPhysics(): void {
    this.core.checkAlive();
    this.core.frame.finish();
  }

  #destroyAnimations(): void {
    this.onAnimationDurationChangedObservable.clear();
    for (const handle of [...this.#animations.keys()]) this.destroyRuntimeAnimation(handle);
  }

  /** Carries out `RuntimeBone.updateWorldMatrix`. */
  #updateWorldMatrix(bone: number, solvesIk: boolean): void {
    this.core.checkAlive();
    const { skeleton, evaluator } = this.core;
    const { linkedBones } = this.#host;
    const { append } = skeleton.def.bones[bone];
    // A write to the append source counts at once, though the source's own matrix stays until that is updated too.
    if (append && !skeleton.def.bones[append.source].append && linkedBones.hasChanged(append.source)) {
      const { worldMatrix } = this.runtimeBones[append.source];
      keptMatrix.set(worldMatrix);
      linkedBones.read(append.source);
      evaluator.evaluateBone(append.source, false);
      worldMatrix.set(keptMatrix);
    }
    linkedBones.read(bone);
    evaluator.evaluateBone(bone, solvesIk);
  }
}
