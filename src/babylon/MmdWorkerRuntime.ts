import type { Material } from "@babylonjs/core/Materials/material.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { Observable } from "@babylonjs/core/Misc/observable.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { IMmdRuntime } from "babylon-mmd/esm/Runtime/IMmdRuntime.js";
import type { IMmdLinkedBoneContainer } from "babylon-mmd/esm/Runtime/IMmdRuntimeLinkedBone.js";
import type { MmdSkinnedMesh } from "babylon-mmd/esm/Runtime/mmdMesh.js";
import { RuntimeLog } from "../core/api/RuntimeLog.js";
import { Runtime, type RuntimeOptions } from "../core/Runtime.js";
import type { Remarks } from "../support/Log.js";
import { nodeBuiltins } from "../support/node.js";
import { unproxied } from "../support/reactivity.js";
import { messageOf } from "../support/text.js";
import { BabylonPhysicsSettings } from "./BabylonPhysicsSettings.js";
import type { ModelOptions } from "./model/creationOptions.js";
import type { MmdWorkerModel } from "./model/MmdWorkerModel.js";
import { RenderGate } from "./RenderGate.js";
import { type Subscription, unsubscribe } from "./Subscription.js";
import { TimelineControls } from "./TimelineControls.js";
import { OLDEST_PEERS } from "./versions.js";

/** What Babylon and its physics engines take every frame for under `scene.useConstantAnimationDeltaTime` (ms). */
const CONSTANT_DELTA_TIME = 16;

const LOGGER: Remarks = {
  log: (message) => Logger.Log(message),
  warn: (message) => Logger.Warn(message),
  error: (message) => Logger.Error(message),
};

/** An MMD runtime with the interface of babylon-mmd's, whose physics runs in a worker and whose pose can be hooked. */
export class MmdWorkerRuntime extends TimelineControls implements IMmdRuntime<MmdWorkerModel> {
  readonly physics: BabylonPhysicsSettings;
  /** Tells of faults that a frame survives, such as a hook that throws. Each is also logged, once. */
  readonly onErrorObservable = new Observable<Error>();

  readonly #core: Runtime;
  readonly #log: RuntimeLog;
  readonly #Model: typeof MmdWorkerModel;
  readonly #renderGate = new RenderGate();
  readonly #scene: Scene | null;
  readonly #sceneDisposal: Subscription | undefined;
  #frameObservers: Subscription[] = [];
  #registeredScene: Scene | undefined;

  private constructor(scene: Scene | null, core: Runtime, Model: typeof MmdWorkerModel) {
    super(core);
    this.#core = core;
    this.#log = core.log as RuntimeLog;
    this.#Model = Model;
    this.#scene = scene;
    this.#sceneDisposal = scene?.onDisposeObservable.add(() => this.dispose());
    this.physics = core.physics as BabylonPhysicsSettings;
    this.#log.onFault = (error) => this.onErrorObservable.notifyObservers(error);
  }

  /**
   * Loads the kernel, starts the first worker, and resolves to the runtime.
   *
   * @param scene The runtime is disposed with it.
   */
  static async create(scene: Scene | null = null, options: RuntimeOptions = {}): Promise<MmdWorkerRuntime> {
    const log = new RuntimeLog(LOGGER, "An observer of onErrorObservable");
    const host = { log, physics: new BabylonPhysicsSettings(), load: loadModelClass };
    const runtime = new MmdWorkerRuntime(scene, await Runtime.start(options, host), await loadModelClass());
    if (!scene?.isDisposed) return runtime;
    runtime.dispose();
    throw new Error("The scene was disposed before its MMD runtime could start.");
  }

  /** Destroys the models and ends the workers. Calling it again does nothing. */
  override dispose(_scene?: Scene): void {
    if (this.#core.isDisposed) return;
    this.closeTimeline();
    this.unregister();
    unsubscribe(this.#sceneDisposal);
    super.dispose();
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
    return this.adopt(model);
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
