import { SOLVER_OPTION_NAMES, type SolverOptions, openPool } from "../solver/openChannel.js";
import { type Pool, suitableWorkerCount } from "../solver/Pool.js";
import { DEFAULT_PROFILE, type PhysicsProfile, checkProfile } from "../solver/profiles.js";
import type { Log } from "../support/Log.js";
import * as is from "../support/checks.js";
import { checkOptionNames } from "../support/checks.js";
import { KeyStore } from "./animation/KeyStore.js";
import { Toucher } from "./contact/Toucher.js";
import { FrameLoop, SETTLING_ROUNDS } from "./frame/FrameLoop.js";
import { Model } from "./frame/Model.js";
import type { ModelDef } from "./frame/ModelDef.js";
import type { ModelHostFactory } from "./frame/ModelHost.js";
import { ModelList } from "./frame/ModelList.js";
import { Playback } from "./frame/Playback.js";
import { PlaybackSpeedMonitor } from "./frame/PlaybackSpeedMonitor.js";
import { Timeline } from "./frame/Timeline.js";
import type { PhysicsSettings } from "./PhysicsSettings.js";
import { Replay, type ReplayRequest } from "./replay/Replay.js";
import { RigWorlds } from "./rig/RigWorlds.js";
import { planRestore } from "./snapshot/planRestore.js";
import { saveRuntime } from "./snapshot/saveRuntime.js";
import { Statistics } from "./Statistics.js";

/** Where a runtime's physics runs, and by which equations. */
export interface RuntimeOptions extends SolverOptions {
  /** `"mmd"` moves rigs as Bullet 2.75 does, for which authors tune them. The default is `"babylon-mmd"`. */
  readonly profile?: PhysicsProfile;
  /** Worlds are spread over at most this many workers. The default is one less than the cores, from 1 to 8. */
  readonly maxWorkers?: number;
}

/** What a renderer's adapter gives to the runtime that it starts. */
export interface RuntimeHost {
  readonly log: Log;
  readonly physics: PhysicsSettings;
  /** Loads the adapter's own modules while the kernel compiles. No worker is left if it rejects. */
  load?(): Promise<unknown>;
}

/** Checks `maxWorkers`. Each worker is a thread with a kernel of its own, so a slip must not start thousands. */
const checkWorkerCount = is.whole(1, 64);

/** The runtime without a renderer: models, their physics and their timeline. A renderer's adapter wraps one. */
export class Runtime {
  readonly log: Log;
  readonly physics: PhysicsSettings;
  readonly pool: Pool;
  readonly statistics: Statistics;
  readonly rigWorlds: RigWorlds;
  readonly keys: KeyStore;
  readonly modelList: ModelList = new ModelList(() => this.playback.audioDuration);
  readonly timeline = new Timeline(this.modelList);
  readonly playback: Playback;
  readonly speedMonitor = new PlaybackSpeedMonitor();
  readonly loop: FrameLoop;
  readonly replay: Replay;
  readonly toucher = new Toucher(this);
  /** Resolves once every call of `stepAsync`, `simulateTo`, `snapshot` and `restore` so far has ended. */
  #lastTask: Promise<unknown> = Promise.resolve();
  /** The call of `simulateTo` that a newer one would overtake. */
  #lastRequest: ReplayRequest | undefined;
  isDisposed = false;

  private constructor(pool: Pool, { log, physics }: RuntimeHost) {
    this.log = log;
    this.physics = physics;
    this.pool = pool;
    this.statistics = new Statistics(pool);
    this.rigWorlds = new RigWorlds(pool, physics, log, this.statistics);
    this.keys = new KeyStore(pool.kernel);
    this.playback = new Playback(this.timeline, log);
    this.loop = new FrameLoop(this);
    this.replay = new Replay(this);
  }

  /** Checks the options, loads the kernel, and starts the first worker. */
  static async start(options: RuntimeOptions, host: RuntimeHost): Promise<Runtime> {
    checkOptionNames("The runtime's options", options, [...SOLVER_OPTION_NAMES, "maxWorkers", "profile"]);
    host.physics.chooseProfile(checkProfile("profile", options.profile ?? DEFAULT_PROFILE));
    const maxWorkers = checkWorkerCount("maxWorkers", options.maxWorkers ?? suitableWorkerCount());
    const onFault = (error: Error): void => host.log.fault(error);
    return new Runtime(await openPool(options, maxWorkers, onFault, () => host.load?.()), host);
  }

  /** Builds a model and adds it to the frame. If it throws, the runtime is as it was. */
  createModel(def: ModelDef, createHost: ModelHostFactory): Model {
    this.checkAlive();
    const model = new Model(def, createHost, this.pool.kernel, this.rigWorlds, this.log, this.keys);
    this.modelList.add(model);
    return model;
  }

  destroyModel(model: Model): void {
    this.checkOwns(model);
    this.modelList.remove(model);
    model.dispose();
  }

  /** Runs the first half of a live frame (ms). While a replay has the runtime, the last picture stays. */
  beforePhysics(deltaTime: number, physicsTime?: number): void {
    if (this.replay.isRunning) this.replay.showHeldPicture();
    else this.loop.beforePhysics(deltaTime, physicsTime);
  }

  afterPhysics(): void {
    if (!this.replay.isRunning) this.loop.afterPhysics();
  }

  /**
   * Runs one whole frame of this length (ms), once the workers have caught up.
   *
   * @param onBegin Is called as that frame begins, for a renderer that moves the bones itself.
   */
  stepAsync(deltaTime: number, onBegin?: () => void): Promise<void> {
    return this.#enqueue(async () => {
      if (!(deltaTime >= 0 && deltaTime < Infinity))
        throw new RangeError(`stepAsync takes a time of 0 ms or more, not ${deltaTime}.`);
      await this.catchUp();
      onBegin?.();
      this.checkAlive();
      this.loop.step(deltaTime);
      for (let round = 0; round < SETTLING_ROUNDS && this.loop.isSettling; round++) {
        await this.catchUp();
        this.loop.redraw();
      }
    });
  }

  /** Shows a frame as playing from frame 0 would. Resolves to false if it was overtaken first. */
  simulateTo(frame: number): Promise<boolean> {
    if (typeof frame !== "number" || Number.isNaN(frame))
      return Promise.reject(new RangeError(`simulateTo takes a frame number, not ${is.describe(frame)}.`));
    if (this.#lastRequest) this.#lastRequest.isOvertaken = true;
    const request = this.replay.request(frame);
    const result = this.#enqueue(() => this.replay.run(request));
    this.#lastRequest = request;
    return result;
  }

  /** Moves the playhead. A replay that is under way gives up. */
  seek(frameTime: number, samplesNow: boolean): Promise<void> {
    if (!Number.isNaN(frameTime + 0)) this.replay.cancelAll();
    return this.playback.seek(frameTime, samplesNow);
  }

  snapshot(): Promise<Uint8Array<ArrayBuffer>> {
    return this.#enqueue(async () => {
      await this.catchUp();
      this.checkAlive();
      return saveRuntime(this, this.timeline);
    });
  }

  /** Goes back to a snapshot. If it rejects, the runtime is as it was. */
  restore(snapshot: Uint8Array | ArrayBuffer): Promise<void> {
    return this.#enqueue(async () => {
      await this.catchUp();
      this.checkAlive();
      const restore = planRestore(snapshot, this);
      this.toucher.releaseAll();
      const saved = restore();
      this.modelList.sampleAnimatables(saved.frameTime);
      await Promise.all([this.catchUp(), this.playback.restore(saved)]);
    });
  }

  /** Destroys the models, lets go of the audio, and ends the workers. Calling it again does nothing. */
  dispose(): void {
    if (this.isDisposed) return;
    for (const model of this.modelList.models) this.destroyModel(model);
    for (const scenery of this.rigWorlds.scenery.all) scenery.remove();
    void this.playback.setAudio(null);
    this.isDisposed = true;
    this.replay.cancelAll();
    this.replay.checkpoints.clear();
    this.pool.dispose();
  }

  checkAlive(): void {
    if (this.isDisposed) throw new Error("This MmdWorkerRuntime has been disposed.");
  }

  checkOwns(model: Model): void {
    this.checkAlive();
    if (!this.modelList.models.includes(model))
      throw new Error("Model not found: it is not one of this runtime's, or has been destroyed.");
  }

  /** Runs a task after all earlier ones have ended, so that calls which overlap do not interleave. */
  #enqueue<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = this.#lastTask.then(task);
    this.#lastRequest = undefined;
    this.#lastTask = result.catch(() => undefined);
    return result;
  }

  /**
   * Waits until the workers have carried out every command, including those queued between frames. A query or a
   * snapshot has to send those too, and would otherwise change what the next frame shows.
   */
  async catchUp(): Promise<void> {
    this.checkAlive();
    await this.pool.catchUp();
    this.checkAlive();
    this.pool.submit();
    await this.pool.catchUp();
  }
}
