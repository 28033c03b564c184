import type { Material } from "@babylonjs/core/Materials/material.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Observable } from "@babylonjs/core/Misc/observable.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { IMmdRuntime } from "babylon-mmd/esm/Runtime/IMmdRuntime.js";
import type { IMmdLinkedBoneContainer } from "babylon-mmd/esm/Runtime/IMmdRuntimeLinkedBone.js";
import type { MmdSkinnedMesh } from "babylon-mmd/esm/Runtime/mmdMesh.js";
import type { RayTouch, TouchOptions } from "../core/contact/findTouches.js";
import type { Grip } from "../core/contact/Grip.js";
import { Runtime, type RuntimeOptions } from "../core/Runtime.js";
import type { Scenery } from "../core/scenery/Scenery.js";
import type { RuntimeStatistics } from "../core/Statistics.js";
import type { SceneryOptions } from "../rigid/sceneryOptions.js";
import type { Threading } from "../solver/transport/Transport.js";
import { nodeBuiltins } from "../support/node.js";
import { unproxied } from "../support/reactivity.js";
import { messageOf } from "../support/text.js";
import type { Vector } from "../support/vectors.js";
import { BabylonLog } from "./BabylonLog.js";
import { BabylonPhysicsSettings } from "./BabylonPhysicsSettings.js";
import type { ModelOptions } from "./model/creationOptions.js";
import type { MmdWorkerModel } from "./model/MmdWorkerModel.js";
import { RenderGate } from "./RenderGate.js";
import { type Subscription, unsubscribe } from "./Subscription.js";
import { TimelineControls } from "./TimelineControls.js";
import { OLDEST_PEERS } from "./versions.js";

/** What Babylon and its physics engines take every frame for under `scene.useConstantAnimationDeltaTime` (ms). */
const CONSTANT_DELTA_TIME = 16;

/** An MMD runtime with the interface of babylon-mmd's, whose physics runs in a worker and whose pose can be hooked. */
export class MmdWorkerRuntime extends TimelineControls implements IMmdRuntime<MmdWorkerModel> {
  readonly physics: BabylonPhysicsSettings;
  readonly statistics: RuntimeStatistics;
  /** Tells of faults that a frame survives, such as a hook that throws. Each is also logged, once. */
  readonly onErrorObservable: Observable<Error>;

  readonly #core: Runtime;
  readonly #log: BabylonLog;
  readonly #Model: typeof MmdWorkerModel;
  readonly #models: MmdWorkerModel[] = [];
  readonly #renderGate = new RenderGate();
  readonly #scene: Scene | null;
  readonly #sceneDisposal: Subscription | undefined;
  #frameObservers: Subscription[] = [];
  #registeredScene: Scene | undefined;

  private constructor(scene: Scene | null, core: Runtime, Model: typeof MmdWorkerModel) {
    super(core);
    this.#core = core;
    this.#log = core.log as BabylonLog;
    this.#Model = Model;
    this.#scene = scene;
    this.#sceneDisposal = scene?.onDisposeObservable.add(() => this.dispose());
    this.physics = core.physics as BabylonPhysicsSettings;
    this.statistics = core.statistics;
    this.onErrorObservable = this.#log.onFault;
  }

  /**
   * Loads the kernel, starts the first worker, and resolves to the runtime.
   *
   * @param scene The runtime is disposed with it.
   */
  static async create(scene: Scene | null = null, options: RuntimeOptions = {}): Promise<MmdWorkerRuntime> {
    const host = { log: new BabylonLog(), physics: new BabylonPhysicsSettings(), load: loadModelClass };
    const runtime = new MmdWorkerRuntime(scene, await Runtime.start(options, host), await loadModelClass());
    if (!scene?.isDisposed) return runtime;
    runtime.dispose();
    throw new Error("The scene was disposed before its MMD runtime could start.");
  }

  /** The threading mode in use. It turns to `inline` if a worker fails. */
  get threading(): Threading {
    return this.#core.pool.threading;
  }

  /** Why the mode is not the one asked for, which for `auto` is `shared`; or null. */
  get fallbackReason(): string | null {
    return this.#core.pool.fallbackReason;
  }

  /** Destroys the models and ends the workers. Calling it again does nothing. */
  dispose(_scene?: Scene): void {
    if (this.#core.isDisposed) return;
    this.closeTimeline();
    this.unregister();
    unsubscribe(this.#sceneDisposal);
    this.#models.length = 0;
    this.#core.dispose();
    this.onErrorObservable.clear();
  }

  /** Runs a frame each time the scene renders. */
  register(scene: Scene): void {
    this.#core.checkAlive();
    if (this.#frameObservers.length > 0) return;
    this.#registeredScene = scene;
    this.#frameObservers = [
      scene.onBeforeAnimationsObservable.add(() => {
        if (this.#renderGate.beginRender()) this.beforePhysics(scene.getEngine().getDeltaTime());
      }),
      scene.onBeforeRenderObservable.add(() => {
        if (this.#renderGate.isOpen) this.afterPhysics();
      }),
    ];
  }

  unregister(_scene?: Scene): void {
    this.#frameObservers.splice(0).forEach(unsubscribe);
    this.#registeredScene = undefined;
    this.#renderGate.forget();
  }

  /**
   * Runs the first half of a frame: advances the timeline, poses the models from their animations and pose hooks, and
   * then moves the animatables.
   *
   * @param deltaTime Milliseconds since the last frame. Physics uses it also while the animation is paused.
   */
  beforePhysics(deltaTime: number): void {
    const isConstant = this.#registeredScene?.useConstantAnimationDeltaTime;
    this.#core.beforePhysics(deltaTime, isConstant ? CONSTANT_DELTA_TIME : undefined);
  }

  /** Runs the second half of a frame: swap, compose, post-swap hooks, submit, finish. It never waits for the worker. */
  afterPhysics(): void {
    this.#core.afterPhysics();
  }

  /**
   * Runs one whole frame once the worker has caught up, with the same bits in every threading mode. It waits for hair
   * to settle after a reset, and drops no time. For export and tests, in place of `register`: on a runtime that is
   * registered, the next render draws this frame and runs none of its own. Calls that overlap run one after another.
   *
   * @param deltaTime The frame's length in milliseconds.
   */
  stepAsync(deltaTime: number): Promise<void> {
    const step = this.#core.stepAsync(deltaTime);
    return this.#frameObservers.length > 0 ? this.#renderGate.follow(step) : step;
  }

  /**
   * Shows a frame exactly as playing from frame 0 at 60 Hz shows it, whatever came before. It replays the motions,
   * animatables, hooks, gazes and garments from the nearest checkpoint, while renders keep the last picture. On a
   * runtime that is registered, the next render draws the frame and runs none of its own.
   *
   * @returns Whether the frame is shown. It is false if a newer call or a seek has overtaken this one.
   */
  async simulateTo(frameTime: number): Promise<boolean> {
    const scene = this.#registeredScene ?? this.#scene;
    // A render that runs no frame would otherwise draw the replay's.
    const holding = scene?.onBeforeAnimationsObservable.add(() => this.#core.replay.showHeldPicture());
    const isShown = await this.#core.simulateTo(frameTime).finally(() => unsubscribe(holding));
    if (isShown && this.#registeredScene) this.#renderGate.followReplay();
    return isShown;
  }

  /** Drops the checkpoints of `simulateTo`. Call it after a change that the runtime cannot see, as in what a hook does. */
  clearCheckpoints(): void {
    this.#core.replay.checkpoints.clear();
  }

  /** Saves the rigs, garments, gazes and props, the physics settings and the place in the animation, as bytes to keep. */
  snapshot(): Promise<Uint8Array<ArrayBuffer>> {
    return this.#core.snapshot();
  }

  /**
   * Goes back to a snapshot, which then has the same future. A frame of 0 ms draws it. The runtime must have the same
   * models and garments, made in the same order. If it rejects, the runtime is as it was.
   */
  restore(snapshot: Uint8Array | ArrayBuffer): Promise<void> {
    return this.#core.restore(snapshot);
  }

  /** Adds a thing that the hair, garments and props of all models meet, also those of models that are made later. */
  addScenery(options: SceneryOptions): Scenery {
    this.#core.checkAlive();
    return this.#core.rigWorlds.scenery.add(options);
  }

  /** Finds the nearest body or garment on a ray in the scene, of any model and whether or not it swings; or null. */
  touch(origin: Readonly<Vector>, direction: Readonly<Vector>, options: TouchOptions = {}): Promise<RayTouch | null> {
    return this.#core.toucher.touch(origin, direction, options);
  }

  /** Takes hold of the nearest thing that swings on a ray in the scene: a simulated body, a garment or a dynamic prop. */
  grab(origin: Readonly<Vector>, direction: Readonly<Vector>, options: TouchOptions = {}): Promise<Grip | null> {
    return this.#core.toucher.grab(origin, direction, options);
  }

  get models(): readonly MmdWorkerModel[] {
    return this.#models;
  }

  /** Makes a model of a loaded mesh. Physics is on unless `options.buildPhysics` is false. */
  createMmdModel<TMaterial extends Material>(mesh: Mesh, options: ModelOptions<TMaterial> = {}): MmdWorkerModel {
    return this.#addModel(mesh, undefined, options as ModelOptions);
  }

  createMmdModelFromSkeleton<TMaterial extends Material>(
    mesh: MmdSkinnedMesh,
    skeleton: IMmdLinkedBoneContainer,
    options: ModelOptions<TMaterial> = {},
  ): MmdWorkerModel {
    return this.#addModel(mesh, skeleton, options as ModelOptions);
  }

  destroyMmdModel(model: MmdWorkerModel): void {
    this.#core.checkOwns(model?.core);
    this.#models.splice(this.#models.indexOf(model), 1);
    this.#core.destroyModel(model.core);
  }

  /** Whether a seek, a new motion or playing from frame 0 resets the models whose pose it has moved. */
  get autoPhysicsInitialization(): boolean {
    return this.#core.modelList.resetsPhysics;
  }

  set autoPhysicsInitialization(enabled: boolean) {
    this.#core.modelList.resetsPhysics = enabled;
  }

  initializeMmdModelPhysics(model: MmdWorkerModel): void {
    this.#core.checkOwns(model?.core);
    model.initializePhysics();
  }

  initializeAllMmdModelsPhysics(onlyAnimated: boolean): void {
    this.#core.checkAlive();
    this.#core.modelList.initializePhysics(onlyAnimated);
  }

  /** Whether remarks on files and bindings reach Babylon's `Logger`. */
  get loggingEnabled(): boolean {
    return this.#log.enabled;
  }

  set loggingEnabled(enabled: boolean) {
    this.#log.enabled = enabled;
  }

  log(message: string): void {
    this.#log.log(message);
  }

  warn(message: string): void {
    this.#log.warn(message);
  }

  error(message: string): void {
    this.#log.error(message);
  }

  #addModel(mesh: Mesh, skeleton: IMmdLinkedBoneContainer | undefined, options: ModelOptions): MmdWorkerModel {
    this.#core.checkAlive();
    const model = new this.#Model(unproxied(mesh), skeleton, options, this.#core);
    model.onAnimationDurationChangedObservable.add(() => this.#core.timeline.updateDuration());
    this.#models.push(model);
    return model;
  }
}

/**
 * Loads the models' class. It needs babylon-mmd, which plain Node cannot load, and the package must stay importable.
 */
async function loadModelClass(): Promise<typeof MmdWorkerModel> {
  try {
    return (await import("./model/MmdWorkerModel.js")).MmdWorkerModel;
  } catch (cause) {
    const hint = nodeBuiltins() ? " Install it, and start Node with --import yuremono/register." : "";
    const needs = `It needs version ${OLDEST_PEERS["babylon-mmd"]} or later.`;
    throw new Error(`yuremono could not load babylon-mmd. ${needs}${hint} (${messageOf(cause)})`, { cause });
  }
}
