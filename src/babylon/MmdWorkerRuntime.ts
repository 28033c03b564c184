import type { Material } from "@babylonjs/core/Materials/material.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { Observable } from "@babylonjs/core/Misc/observable.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { IPlayer } from "babylon-mmd/esm/Runtime/Audio/IAudioPlayer.js";
import type { IMmdRuntime } from "babylon-mmd/esm/Runtime/IMmdRuntime.js";
import type { IMmdRuntimeAnimatable } from "babylon-mmd/esm/Runtime/IMmdRuntimeAnimatable.js";
import type { IMmdLinkedBoneContainer } from "babylon-mmd/esm/Runtime/IMmdRuntimeLinkedBone.js";
import type { MmdSkinnedMesh } from "babylon-mmd/esm/Runtime/mmdMesh.js";
import type { IMmdModelCreationOptions } from "babylon-mmd/esm/Runtime/mmdRuntime.js";
import { FRAME_RATE, type TimelineEvent } from "../core/frame/Timeline.js";
import { Runtime, type RuntimeOptions } from "../core/Runtime.js";
import type { RuntimeStatistics } from "../core/Statistics.js";
import type { Threading } from "../solver/transport/Transport.js";
import { nodeBuiltins } from "../support/node.js";
import { neverProxy, unproxied } from "../support/reactivity.js";
import { messageOf } from "../support/text.js";
import { BabylonLog } from "./BabylonLog.js";
import { BabylonPhysicsSettings } from "./BabylonPhysicsSettings.js";
import type { MmdWorkerModel } from "./model/MmdWorkerModel.js";
import { PlayerSoundtrack } from "./PlayerSoundtrack.js";
import { RenderGate } from "./RenderGate.js";
import { type Subscription, unsubscribe } from "./Subscription.js";
import { OLDEST_PEERS } from "./versions.js";

/** What Babylon and its physics engines take every frame for under `scene.useConstantAnimationDeltaTime` (ms). */
const CONSTANT_DELTA_TIME = 16;

/** An MMD runtime with the interface of babylon-mmd's, whose physics runs in a worker and whose pose can be hooked. */
export class MmdWorkerRuntime implements IMmdRuntime<MmdWorkerModel> {
  static {
    neverProxy(this);
  }

  readonly physics: BabylonPhysicsSettings;
  readonly statistics: RuntimeStatistics;
  /** Tells of faults that a frame survives, such as a hook that throws. Each is also logged, once. */
  readonly onErrorObservable: Observable<Error>;
  readonly onAnimationDurationChangedObservable = new Observable<void>();
  readonly onPlayAnimationObservable = new Observable<void>();
  readonly onPauseAnimationObservable = new Observable<void>();
  readonly onSeekAnimationObservable = new Observable<void>();
  readonly onAnimationTickObservable = new Observable<void>();

  readonly #core: Runtime;
  readonly #log: BabylonLog;
  readonly #Model: typeof MmdWorkerModel;
  readonly #models: MmdWorkerModel[] = [];
  readonly #timelineObservables: Record<TimelineEvent, Observable<void>> = {
    durationChanged: this.onAnimationDurationChangedObservable,
    play: this.onPlayAnimationObservable,
    pause: this.onPauseAnimationObservable,
    seek: this.onSeekAnimationObservable,
    tick: this.onAnimationTickObservable,
  };
  readonly #updateDuration = (): void => this.#core.timeline.updateDuration();
  readonly #renderGate = new RenderGate();
  readonly #scene: Scene | null;
  readonly #sceneDisposal: Subscription | undefined;
  #frameObservers: Subscription[] = [];
  #registeredScene: Scene | undefined;

  private constructor(scene: Scene | null, core: Runtime, Model: typeof MmdWorkerModel) {
    this.#core = core;
    this.#log = core.log as BabylonLog;
    this.#Model = Model;
    this.#scene = scene;
    this.#sceneDisposal = scene?.onDisposeObservable.add(() => this.dispose());
    this.physics = core.physics as BabylonPhysicsSettings;
    this.statistics = core.statistics;
    this.onErrorObservable = this.#log.onFault;
    core.timeline.onEvent = (event) => this.#timelineObservables[event].notifyObservers();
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
    for (const observable of Object.values(this.#timelineObservables)) observable.clear();
    for (const animatable of [...this.animatables]) this.removeAnimatable(animatable);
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

  get models(): readonly MmdWorkerModel[] {
    return this.#models;
  }

  /** Makes a model of a loaded mesh. Physics is on unless `options.buildPhysics` is false. */
  createMmdModel<TMaterial extends Material>(
    mesh: Mesh,
    options: IMmdModelCreationOptions<TMaterial> = {},
  ): MmdWorkerModel {
    return this.#addModel(mesh, undefined, options as IMmdModelCreationOptions);
  }

  createMmdModelFromSkeleton<TMaterial extends Material>(
    mesh: MmdSkinnedMesh,
    skeleton: IMmdLinkedBoneContainer,
    options: IMmdModelCreationOptions<TMaterial> = {},
  ): MmdWorkerModel {
    return this.#addModel(mesh, skeleton, options as IMmdModelCreationOptions);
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

  get animatables(): readonly IMmdRuntimeAnimatable[] {
    return this.#core.modelList.animatables;
  }

  /** Plays an animatable with the models. Returns false if it was there already. */
  addAnimatable(animatable: IMmdRuntimeAnimatable): boolean {
    this.#core.checkAlive();
    if (this.#indexOfAnimatable(animatable) >= 0) return false;
    animatable.onAnimationDurationChangedObservable?.add(this.#updateDuration);
    this.#core.modelList.animatables.push(animatable);
    this.#updateDuration();
    return true;
  }

  /** Stops playing an animatable. Returns false if it was not there. */
  removeAnimatable(animatable: IMmdRuntimeAnimatable): boolean {
    const index = this.#indexOfAnimatable(animatable);
    if (index < 0) return false;
    animatable.onAnimationDurationChangedObservable?.removeCallback(this.#updateDuration);
    this.#core.modelList.animatables.splice(index, 1);
    this.#updateDuration();
    return true;
  }

  get audioPlayer(): IPlayer | null {
    return (this.#core.playback.audio as PlayerSoundtrack | null)?.player ?? null;
  }

  async setAudioPlayer(audioPlayer: IPlayer | null): Promise<void> {
    this.#core.checkAlive();
    await this.#core.playback.setAudio(audioPlayer && PlayerSoundtrack.of(unproxied(audioPlayer)));
  }

  async playAnimation(): Promise<void> {
    this.#core.checkAlive();
    await this.#core.playback.play();
  }

  pauseAnimation(): void {
    this.#core.checkAlive();
    this.#core.playback.pause();
  }

  /** @param forceEvaluate Sample the animations now, which shows the new frame also while paused. */
  async seekAnimation(frameTime: number, forceEvaluate = false): Promise<void> {
    this.#core.checkAlive();
    await this.#core.seek(frameTime, forceEvaluate);
  }

  get isAnimationPlaying(): boolean {
    return this.#core.timeline.isPlaying;
  }

  /** The speed of the animation and the audio. Physics keeps to real time, unless `physics.followsTimeScale` is on. */
  get timeScale(): number {
    return this.#core.timeline.timeScale;
  }

  set timeScale(timeScale: number) {
    this.#core.playback.setTimeScale(timeScale);
  }

  /** The place in the animation, in MMD's frames, of which there are 30 to a second. */
  get currentFrameTime(): number {
    return this.#core.timeline.frameTime;
  }

  /** The place in the animation, in seconds. */
  get currentTime(): number {
    return this.#core.timeline.frameTime / FRAME_RATE;
  }

  get animationFrameTimeDuration(): number {
    return this.#core.timeline.duration;
  }

  get animationDuration(): number {
    return this.#core.timeline.duration / FRAME_RATE;
  }

  /** Fixes the duration, in frames. Null goes back to the length of the longest animation or audio. */
  setManualAnimationDuration(frameTimeDuration: number | null): void {
    this.#core.checkAlive();
    this.#core.timeline.setManualDuration(frameTimeDuration);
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

  /** An animatable is played as it was given, so that a reactive one stays so. A proxy of it is the same one. */
  #indexOfAnimatable(animatable: IMmdRuntimeAnimatable): number {
    return this.animatables.map(unproxied).indexOf(unproxied(animatable));
  }

  #addModel(
    mesh: Mesh,
    skeleton: IMmdLinkedBoneContainer | undefined,
    options: IMmdModelCreationOptions,
  ): MmdWorkerModel {
    this.#core.checkAlive();
    const model = new this.#Model(unproxied(mesh), skeleton, options, this.#core);
    model.onAnimationDurationChangedObservable.add(this.#updateDuration);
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
