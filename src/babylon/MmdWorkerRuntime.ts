import type { Material } from "@babylonjs/core/Materials/material.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Observable } from "@babylonjs/core/Misc/observable.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { IPlayer } from "babylon-mmd/esm/Runtime/Audio/IAudioPlayer.js";
import type { IMmdRuntime } from "babylon-mmd/esm/Runtime/IMmdRuntime.js";
import type { IMmdRuntimeAnimatable } from "babylon-mmd/esm/Runtime/IMmdRuntimeAnimatable.js";
import type { IMmdLinkedBoneContainer } from "babylon-mmd/esm/Runtime/IMmdRuntimeLinkedBone.js";
import type { MmdSkinnedMesh } from "babylon-mmd/esm/Runtime/mmdMesh.js";
import type { IMmdModelCreationOptions } from "babylon-mmd/esm/Runtime/mmdRuntime.js";
import type { Threading } from "../solver/transport/Transport.js";
import type { MmdWorkerModel } from "./model/MmdWorkerModel.js";
import type { PhysicsSettings } from "../core/PhysicsSettings.js";
import { ModelList } from "../core/frame/ModelList.js";
import { PlaybackSpeedMonitor } from "../core/frame/PlaybackSpeedMonitor.js";
import { Playback } from "./Playback.js";
import { type Subscription, unsubscribe } from "./Subscription.js";
import { FRAME_RATE, Timeline } from "../core/frame/Timeline.js";
import { planRestore } from "../core/snapshot/planRestore.js";
import { saveRuntime } from "../core/snapshot/saveRuntime.js";
import { type MmdWorkerRuntimeOptions, type Services, startServices } from "./startServices.js";
import type { RuntimeStatistics } from "../core/Statistics.js";

/** An MMD runtime with the interface of babylon-mmd's, whose physics runs in a worker and whose pose can be hooked. */
export class MmdWorkerRuntime implements IMmdRuntime<MmdWorkerModel> {
  readonly physics: PhysicsSettings;
  readonly statistics: RuntimeStatistics;
  /** Tells of faults that the frame survives, such as a hook that throws. Each is also logged, once. */
  readonly onErrorObservable: Observable<Error>;
  readonly onAnimationDurationChangedObservable: Observable<void>;
  readonly onPlayAnimationObservable: Observable<void>;
  readonly onPauseAnimationObservable: Observable<void>;
  readonly onSeekAnimationObservable: Observable<void>;
  readonly onAnimationTickObservable: Observable<void>;

  readonly #services: Services;
  readonly #modelList = new ModelList(() => this.#playback.audioDuration);
  readonly #timeline = new Timeline(this.#modelList);
  readonly #playback: Playback;
  readonly #pace = new PlaybackSpeedMonitor();
  readonly #refreshDuration = (): void => this.#timeline.refreshDuration();
  readonly #sceneDisposal: Subscription | undefined;
  #frameObservers: Subscription[] = [];
  /** Time that has passed and that physics has yet to be told of (s). */
  #elapsed = 0;
  #lastStep: Promise<unknown> = Promise.resolve();
  #isDisposed = false;

  private constructor(scene: Scene | null, services: Services) {
    this.#services = services;
    this.#playback = new Playback(this.#timeline, services.log);
    this.#sceneDisposal = scene?.onDisposeObservable.add(() => this.dispose());
    this.statistics = services.statistics;
    this.physics = services.rigWorlds.physics;
    this.onErrorObservable = services.log.onFault;
    this.onAnimationDurationChangedObservable = this.#timeline.onDurationChanged;
    this.onPlayAnimationObservable = this.#timeline.onPlay;
    this.onPauseAnimationObservable = this.#timeline.onPause;
    this.onSeekAnimationObservable = this.#timeline.onSeek;
    this.onAnimationTickObservable = this.#timeline.onTick;
  }

  /** @param scene The runtime is disposed with it. */
  static async create(scene: Scene | null = null, options: MmdWorkerRuntimeOptions = {}): Promise<MmdWorkerRuntime> {
    const runtime = new MmdWorkerRuntime(scene, await startServices(options));
    if (!scene?.isDisposed) return runtime;
    runtime.dispose();
    throw new Error("The scene was disposed before its MMD runtime could start.");
  }

  /** The mode in use. It turns to `inline` if a worker fails. */
  get threading(): Threading {
    return this.#services.pool.threading;
  }

  /** Why the mode is not the one asked for, which for `auto` is `shared`; or null. */
  get fallbackReason(): string | null {
    return this.#services.pool.fallbackReason;
  }

  /** Destroys the models and ends the workers. Calling it again does nothing. */
  dispose(_scene?: Scene): void {
    if (this.#isDisposed) return;
    this.#timeline.dispose();
    for (const model of this.#modelList.current) this.destroyMmdModel(model);
    for (const animatable of [...this.#modelList.animatables]) this.removeAnimatable(animatable);
    void this.#playback.setAudio(null);
    this.unregister();
    unsubscribe(this.#sceneDisposal);
    this.#isDisposed = true;
    this.#services.pool.dispose();
    this.onErrorObservable.clear();
  }

  /** Runs a frame each time the scene renders. */
  register(scene: Scene): void {
    this.#checkAlive();
    if (this.#frameObservers.length > 0) return;
    this.#frameObservers = [
      scene.onBeforeAnimationsObservable.add(() => this.beforePhysics(scene.getEngine().getDeltaTime())),
      scene.onBeforeRenderObservable.add(() => this.afterPhysics()),
    ];
  }

  unregister(_scene?: Scene): void {
    this.#frameObservers.splice(0).forEach(unsubscribe);
  }

  /**
   * The first half of a frame: advances the clock, poses the models from their animations and pose hooks, and then
   * moves the animatables.
   *
   * @param deltaTime Milliseconds since the last frame. Physics uses it also while the animation is paused.
   */
  beforePhysics(deltaTime: number): void {
    this.#checkAlive();
    const milliseconds = deltaTime > 0 && deltaTime < Infinity ? deltaTime : 0;
    this.#elapsed += milliseconds / 1000;
    const frameTime = this.#timeline.isPlaying ? this.#playback.advance(milliseconds) : null;
    if (this.#pace.breaksAt(this.#timeline.frameTime, milliseconds / 1000)) this.#modelList.upset();
    const models = this.#modelList.current;
    for (let i = 0; i < models.length; i++)
      if (!models[i]._isDisposed) models[i].beforePhysics(frameTime, milliseconds);
    if (frameTime === null) return;
    this.#modelList.animateOthers(frameTime);
    this.#timeline.onTick.notifyObservers();
  }

  /** The second half of a frame: swap, compose, post-swap hooks, submit, finish. It never waits for the worker. */
  afterPhysics(): void {
    this.#checkAlive();
    const { pool, rigWorlds, statistics } = this.#services;
    const models = this.#modelList.current;
    statistics.frames++;
    if (!pool.swap()) statistics.lateFrames++;
    if (this.#isDisposed) return;
    for (let i = 0; i < models.length; i++) if (models[i]._isActive) models[i]._frame.resume();
    rigWorlds.advance(this.#elapsed);
    this.#elapsed = 0;
    for (let i = 0; i < models.length; i++) if (models[i]._isActive) models[i]._frame.compose();
    for (let i = 0; i < models.length; i++) if (models[i]._isActive) models[i]._frame.runPostSwapHooks();
    rigWorlds.announceFrame();
    if (this.#isDisposed) return;
    rigWorlds.submit();
    for (let i = 0; i < models.length; i++) if (models[i]._isActive) models[i].afterPhysics();
    rigWorlds.show();
  }

  /**
   * Runs one whole frame once the worker has caught up: the same as a live frame whose result is on time, in every
   * threading mode. For export and tests, in place of `register`. Calls that overlap run one after another.
   *
   * @param deltaTime The frame's length in milliseconds.
   */
  stepAsync(deltaTime: number): Promise<void> {
    return this.#inTurn(async () => {
      if (!(deltaTime >= 0 && deltaTime < Infinity))
        throw new RangeError(`stepAsync takes a time of 0 ms or more, not ${deltaTime}.`);
      await this.#catchUp();
      this.beforePhysics(deltaTime);
      if (!this.#isDisposed) this.afterPhysics();
    });
  }

  /** The state of the rigs, garments and props, the physics settings and the place in the animation, as bytes to keep. */
  snapshot(): Promise<Uint8Array<ArrayBuffer>> {
    return this.#inTurn(async () => {
      await this.#catchUp();
      this.#checkAlive();
      return saveRuntime(
        this.#modelList.current.map(({ _frame }) => _frame),
        this.physics,
        this.#timeline,
        this.#pace,
      );
    });
  }

  /**
   * Goes back to a snapshot, which then has the same future, from the next frame on. The runtime must have the same
   * models and garments, made in the same order. If it rejects, the runtime is as it was.
   */
  restore(snapshot: Uint8Array | ArrayBuffer): Promise<void> {
    return this.#inTurn(async () => {
      await this.#catchUp();
      this.#checkAlive();
      const saved = planRestore(
        snapshot,
        this.#modelList.current.map(({ _frame }) => _frame),
        this.physics,
      )();
      this.#pace.restore(saved.pace);
      this.#modelList.animateOthers(saved.frameTime);
      await Promise.all([this.#catchUp(), this.#playback.restore(saved)]);
    });
  }

  get models(): readonly MmdWorkerModel[] {
    return this.#modelList.models;
  }

  /** Physics is on unless `options.buildPhysics` is false. */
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
    this.#checkOwns(model);
    this.#modelList.remove(model);
    model._dispose();
  }

  /** Whether playing from frame 0, or a leap of over two seconds, resets physics. */
  get autoPhysicsInitialization(): boolean {
    return this.#modelList.resetsPhysics;
  }

  set autoPhysicsInitialization(enabled: boolean) {
    this.#modelList.resetsPhysics = enabled;
  }

  initializeMmdModelPhysics(model: MmdWorkerModel): void {
    this.#checkOwns(model);
    model.initializePhysics();
  }

  initializeAllMmdModelsPhysics(onlyAnimated: boolean): void {
    this.#checkAlive();
    this.#modelList.initializePhysics(onlyAnimated);
  }

  get animatables(): readonly IMmdRuntimeAnimatable[] {
    return this.#modelList.animatables;
  }

  /** Returns false if it was there already. */
  addAnimatable(animatable: IMmdRuntimeAnimatable): boolean {
    this.#checkAlive();
    if (this.#modelList.animatables.includes(animatable)) return false;
    animatable.onAnimationDurationChangedObservable?.add(this.#refreshDuration);
    this.#modelList.animatables.push(animatable);
    this.#refreshDuration();
    return true;
  }

  /** Returns false if it was not there. */
  removeAnimatable(animatable: IMmdRuntimeAnimatable): boolean {
    const index = this.#modelList.animatables.indexOf(animatable);
    if (index < 0) return false;
    animatable.onAnimationDurationChangedObservable?.removeCallback(this.#refreshDuration);
    this.#modelList.animatables.splice(index, 1);
    this.#refreshDuration();
    return true;
  }

  get audioPlayer(): IPlayer | null {
    return this.#playback.audio;
  }

  async setAudioPlayer(audioPlayer: IPlayer | null): Promise<void> {
    this.#checkAlive();
    await this.#playback.setAudio(audioPlayer);
  }

  async playAnimation(): Promise<void> {
    this.#checkAlive();
    await this.#playback.play();
  }

  pauseAnimation(): void {
    this.#checkAlive();
    this.#playback.pause();
  }

  /** @param forceEvaluate Sample the animations now, which shows the new frame also while paused. */
  async seekAnimation(frameTime: number, forceEvaluate = false): Promise<void> {
    this.#checkAlive();
    if (Number.isNaN(frameTime + 0)) throw new RangeError(`seekAnimation takes a frame number, not ${frameTime}.`);
    await this.#playback.seek(frameTime, forceEvaluate);
  }

  get isAnimationPlaying(): boolean {
    return this.#timeline.isPlaying;
  }

  /** The speed of the animation and the audio. Physics keeps to real time. */
  get timeScale(): number {
    return this.#timeline.timeScale;
  }

  set timeScale(timeScale: number) {
    if (!Number.isFinite(timeScale)) throw new RangeError(`timeScale must be finite, not ${timeScale}.`);
    this.#playback.setTimeScale(timeScale);
  }

  /** In MMD's frames, of which there are 30 to a second. */
  get currentFrameTime(): number {
    return this.#timeline.frameTime;
  }

  /** In seconds. */
  get currentTime(): number {
    return this.#timeline.frameTime / FRAME_RATE;
  }

  get animationFrameTimeDuration(): number {
    return this.#timeline.duration;
  }

  get animationDuration(): number {
    return this.#timeline.duration / FRAME_RATE;
  }

  /** Null goes back to the length of the longest animation or audio. */
  setManualAnimationDuration(frameTimeDuration: number | null): void {
    this.#checkAlive();
    if (frameTimeDuration !== null && !(frameTimeDuration >= 0))
      throw new RangeError(`setManualAnimationDuration takes null, or 0 frames or more, not ${frameTimeDuration}.`);
    this.#timeline.setManualDuration(frameTimeDuration);
  }

  /** Whether remarks on files and bindings reach Babylon's `Logger`. */
  get loggingEnabled(): boolean {
    return this.#services.log.enabled;
  }

  set loggingEnabled(enabled: boolean) {
    this.#services.log.enabled = enabled;
  }

  log(message: string): void {
    this.#services.log.log(message);
  }

  warn(message: string): void {
    this.#services.log.warn(message);
  }

  error(message: string): void {
    this.#services.log.error(message);
  }

  #addModel(
    mesh: Mesh,
    skeleton: IMmdLinkedBoneContainer | undefined,
    options: IMmdModelCreationOptions,
  ): MmdWorkerModel {
    this.#checkAlive();
    const model = new this.#services.Model(mesh, skeleton, options, this.#services);
    model.onAnimationDurationChangedObservable.add(this.#refreshDuration);
    this.#modelList.add(model);
    return model;
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#lastStep.then(work);
    this.#lastStep = result.catch(() => undefined);
    return result;
  }

  /** Also sends what was asked between frames. Otherwise a query or a snapshot, which must, would change what is shown. */
  async #catchUp(): Promise<void> {
    const { pool } = this.#services;
    this.#checkAlive();
    await pool.catchUp();
    this.#checkAlive();
    pool.submit();
    await pool.catchUp();
  }

  #checkAlive(): void {
    if (this.#isDisposed) throw new Error("This MmdWorkerRuntime has been disposed.");
  }

  #checkOwns(model: MmdWorkerModel): void {
    this.#checkAlive();
    if (!this.#modelList.models.includes(model))
      throw new Error("Model not found: it is not one of this runtime's, or has been destroyed.");
  }
}
