import type { Pool } from "../../solver/Pool.js";
import type { RigWorlds } from "../rig/RigWorlds.js";
import type { Statistics } from "../Statistics.js";
import type { ModelFrame } from "./ModelFrame.js";
import type { ModelList } from "./ModelList.js";
import type { Playback } from "./Playback.js";
import type { PlaybackSpeedMonitor } from "./PlaybackSpeedMonitor.js";
import type { Timeline } from "./Timeline.js";

/** The parts of a runtime that a frame drives. */
export interface LoopedRuntime {
  readonly pool: Pool;
  readonly statistics: Statistics;
  readonly rigWorlds: RigWorlds;
  readonly modelList: ModelList;
  readonly timeline: Timeline;
  readonly playback: Playback;
  readonly speedMonitor: PlaybackSpeedMonitor;
  readonly isDisposed: boolean;
  checkAlive(): void;
}

/**
 * A runtime's frame, in six phases: animate, swap, compose, post-swap hooks, submit, finish. It takes two calls, so
 * that the renderer's own animations and the app can write to the models after the first phase.
 *
 * Hooks and listeners run inside the phases, and may destroy a model or the runtime.
 */
export class FrameLoop {
  readonly #runtime: LoopedRuntime;
  /** The time that has passed since physics was last told of it (s). */
  #elapsed = 0;

  constructor(runtime: LoopedRuntime) {
    this.#runtime = runtime;
  }

  /**
   * Runs the first phase of a frame of this length (ms). A length that is negative or not finite counts as 0.
   *
   * @param physicsTime The time that physics is to take the frame for (ms), if not its length.
   */
  beforePhysics(deltaTime: number, physicsTime?: number): void {
    this.#runtime.checkAlive();
    const milliseconds = deltaTime > 0 && deltaTime < Infinity ? deltaTime : 0;
    this.#elapsed += (physicsTime ?? milliseconds) / 1000;
    this.#animate(milliseconds);
  }

  /** Runs the other five phases. It never waits for a worker. */
  afterPhysics(): void {
    this.#runtime.checkAlive();
    const { modelFrames } = this.#runtime.modelList;
    this.#swap();
    if (this.#runtime.isDisposed) return;
    this.#compose(modelFrames);
    this.#runPostSwapHooks(modelFrames);
    if (this.#runtime.isDisposed) return;
    this.#submit();
    this.#finish(modelFrames);
  }

  /** Advances the timeline, poses each model without physics, and then moves the animatables. */
  #animate(milliseconds: number): void {
    const { modelList, timeline, playback, speedMonitor } = this.#runtime;
    const frameTime = timeline.isPlaying ? playback.advance(milliseconds) : null;
    speedMonitor.update(timeline.frameTime, milliseconds / 1000);
    if (speedMonitor.change > 0) modelList.reportPlaybackSpeedChange(speedMonitor.change);
    const { modelFrames } = modelList;
    for (let i = 0; i < modelFrames.length; i++) modelFrames[i].animate(frameTime, milliseconds);
    if (frameTime === null) return;
    modelList.sampleAnimatables(frameTime);
    timeline.onEvent("tick");
  }

  /** Makes the back buffer of each worker that has finished its front buffer. */
  #swap(): void {
    const { pool, statistics } = this.#runtime;
    statistics.frames++;
    if (!pool.swap()) statistics.lateFrames++;
  }

  /** Adds the front buffers' physics to each model's pose. The rig worlds' clocks advance once all roots are known. */
  #compose(modelFrames: readonly ModelFrame[]): void {
    for (let i = 0; i < modelFrames.length; i++) if (modelFrames[i].isActive) modelFrames[i].readLateWrites();
    this.#runtime.rigWorlds.advance(this.#elapsed);
    this.#elapsed = 0;
    for (let i = 0; i < modelFrames.length; i++) if (modelFrames[i].isActive) modelFrames[i].compose();
  }

  /** Runs the app's code that sees the composed poses: the models' hooks, and then the worlds' listeners. */
  #runPostSwapHooks(modelFrames: readonly ModelFrame[]): void {
    for (let i = 0; i < modelFrames.length; i++) if (modelFrames[i].isActive) modelFrames[i].runPostSwapHooks();
    this.#runtime.rigWorlds.announceFrame();
  }

  /** Sends the workers the steps that are due, with the anchors at the final pose. */
  #submit(): void {
    this.#runtime.rigWorlds.submit();
  }

  /** Hands the poses, the morphs and the garments to the renderer, while the workers solve. */
  #finish(modelFrames: readonly ModelFrame[]): void {
    for (let i = 0; i < modelFrames.length; i++) if (modelFrames[i].isActive) modelFrames[i].finish();
    this.#runtime.rigWorlds.show();
  }
}
