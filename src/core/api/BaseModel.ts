import type { ActorWorld } from "../../rigid/ActorWorld.js";
import type { BodyOwner, RigBody } from "../../rigid/RigBody.js";
import { neverProxy } from "../../support/reactivity.js";
import { owners } from "../contact/owners.js";
import type { Model } from "../frame/Model.js";
import type { ModelList } from "../frame/ModelList.js";
import type { HookOptions } from "../hooks/HookList.js";
import { setOutsideParent } from "../outside/setOutsideParent.js";
import type { Part, PartOptions } from "../parts/Part.js";
import type { PartKind } from "../parts/PartKind.js";
import { PartList } from "../parts/PartList.js";

/** @internal */
export type RendererName = "Babylon.js" | "three.js";

/** All of a model that is the same under every renderer, with that renderer's types for a bone and for a hook's pose. */
export abstract class BaseModel<Bone, Pose> {
  static {
    neverProxy(this);
  }

  /** The model's bones, in the file's order. */
  readonly runtimeBones: readonly Bone[];
  /** One switch for each IK chain; 0 switches the chain off. */
  readonly ikSolverStates: Uint8Array;
  /** One switch for each rigid body; 0 makes the body follow its bone. Empty without physics. */
  readonly rigidBodyStates: Uint8Array;
  /** @internal The core's model, which this one adapts to a renderer. */
  readonly core: Model;
  /** @internal */
  abstract readonly renderer: RendererName;
  /** @internal */
  readonly partList: PartList<Bone>;
  readonly #modelList: ModelList;
  readonly #pose: Pose;

  /** @internal */
  constructor(modelList: ModelList, core: Model, bones: readonly Bone[], pose: Pose) {
    this.core = core;
    this.runtimeBones = bones;
    this.ikSolverStates = core.ikSolverStates;
    this.rigidBodyStates = core.rigidBodyStates;
    this.partList = new PartList(bones, () => core.requirePhysics());
    this.#modelList = modelList;
    this.#pose = pose;
    owners.set(core.skeleton, { model: this as unknown, bones } as BodyOwner);
  }

  /**
   * A paused model keeps its pose, runs no hooks and costs next to nothing, as for one that is out of sight. Its world
   * stands still unless another model moves in it. A change takes effect with the next frame.
   */
  get isPaused(): boolean {
    return this.core.isPaused;
  }

  set isPaused(isPaused: boolean) {
    this.core.isPaused = !!isPaused;
  }

  /**
   * The world that the model's bodies are in, in the scene's coordinates. It lasts as long as any model with its
   * `worldId`.
   */
  get world(): ActorWorld {
    return this.core.requirePhysics().rigWorld.environment.actors;
  }

  /** The model's rigid bodies, in the file's order. */
  get bodies(): readonly RigBody[] {
    const { rigWorld, rig } = this.core.requirePhysics();
    return rigWorld.environment.bodiesOf(rig);
  }

  /** Returns the first of the model's rigid bodies with this name. */
  getBody(name: string): RigBody | undefined {
    return this.bodies.find((body) => body.name === name);
  }

  /** The parts that the model has, such as its hair and its skirt. Each simulated body is in exactly one of them. */
  get parts(): readonly Part<Bone>[] {
    return this.partList.found;
  }

  /** Returns the part of this kind. If the model has no such thing, the part has no bones and no bodies. */
  getPart(kind: PartKind): Part<Bone> {
    return this.partList.get(kind);
  }

  /** Makes a part of the app's own choosing. It may overlap others, and is not listed in `parts`. */
  createPart(options: PartOptions<Bone>): Part<Bone> {
    return this.partList.create(options);
  }

  /**
   * Hangs one of this model's bones from another model's in place of its own parent, as MMD's outside parent (外部親)
   * does. At rest the bone lies right on that parent. Null gives it its own parent back.
   */
  setOutsideParent(bone: Bone | string, parent: Bone | null): void {
    setOutsideParent(this.#modelList, this.core, bone, parent);
  }

  /**
   * Runs a hook in every frame after the motion is sampled, and before append and IK are solved.
   *
   * @returns The function that removes it.
   */
  addPoseHook(hook: (pose: Pose) => void, options: HookOptions = {}): () => void {
    this.core.checkAlive();
    return this.core.poseHooks.add(hook, this.#pose, options);
  }

  /**
   * Runs a hook in every frame after the physics results are swapped in. What it sets is on screen in that frame,
   * and is the pose that physics follows next.
   *
   * @returns The function that removes it.
   */
  addPostSwapHook(hook: (pose: Pose) => void, options: HookOptions = {}): () => void {
    this.core.checkAlive();
    return this.core.postSwapHooks.add(hook, this.#pose, options);
  }

  /** Has the next frame start hair, garments and gazes afresh from its pose. Nothing after that depends on the past. */
  initializePhysics(): void {
    this.core.checkAlive();
    this.core.restart();
  }
}
