import type { Pool } from "../../solver/Pool.js";
import type { PhysicsSettings } from "../PhysicsSettings.js";
import type { RigWorlds } from "../rig/RigWorlds.js";
import { NO_TIME } from "../rig/StepClock.js";
import { MAX_STEPPED_FRAME, PLAYING_SLACK } from "../rig/tolerances.js";
import type { Statistics } from "../Statistics.js";
import { HookRunner } from "./HookRunner.js";
import type { ModelFrame } from "./ModelFrame.js";
import type { ModelList } from "./ModelList.js";
import type { Playback } from "./Playback.js";
import type { PlaybackSpeedMonitor } from "./PlaybackSpeedMonitor.js";
import { FRAME_RATE, type Timeline } from "./Timeline.js";

/** The redraws that a reset takes: one for the chains, and one for the cloth that they carry. */
export const SETTLING_ROUNDS = 2;

/** The parts of a runtime that a frame drives. */
export interface LoopedRuntime {
  readonly pool: Pool;
  readonly physics: PhysicsSettings;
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
  readonly hooks: HookRunner;
  private readonly runtime: LoopedRuntime;
  /** The time that has passed since physics was last told of it (s). */
  private elapsed = 0;

  constructor(runtime: LoopedRuntime) {
    this.runtime = runtime;
    this.hooks = new HookRunner(runtime.modelList);
  }

  /**
   * Runs the first phase of a frame of this length (ms). A length that is negative or not finite counts as 0.
   *
   * @param physicsTime The time that physics is to take the frame for (ms), if not its length.
   */
  beforePhysics(deltaTime: number, physicsTime?: number): void {
    this.runtime.checkAlive();
    this.play(deltaTime > 0 && deltaTime < Infinity ? deltaTime : 0, false, physicsTime);
  }

  /** Runs the other five phases. It never waits for a worker. */
  afterPhysics(): void {
    this.runtime.checkAlive();
    this.runLaterPhases(false, true);
  }

  /** Runs a whole frame (ms) for a caller that has waited for the workers, and that will `redraw` while `isSettling`. */
  step(milliseconds: number): void {
    this.play(milliseconds, true);
    if (!this.runtime.isDisposed) this.runLaterPhases(true, true);
  }

  /**
   * Like `step`, at a frame of the animation that the caller has moved the timeline to. No observer hears of it, and
   * clips hold still.
   */
  replay(frameTime: number, milliseconds: number, isDrawn: boolean): void {
    this.elapsed = 0;
    const { models } = this.runtime.modelList;
    for (const { clips } of models) clips.isHeld = true;
    try {
      this.animate(frameTime, milliseconds, true);
    } finally {
      for (const { clips } of models) clips.isHeld = false;
    }
    if (!this.runtime.isDisposed) this.runLaterPhases(true, isDrawn);
  }

  /** Whether the last frame lacks results that it has asked for, such as hair that has settled after a reset. */
  get isSettling(): boolean {
    return this.runtime.modelList.modelFrames.some(({ isSettling }) => isSettling);
  }

  /** Draws those models anew, and those that follow them, once the workers have caught up. */
  redraw(): void {
    const { models, followers } = this.runtime.modelList;
    const leaders = models.filter((model) => !followers.includes(model));
    for (const { frame, outsideParents } of [...leaders, ...followers])
      if (outsideParents.follow() || frame.isSettling) frame.redraw();
  }

  private runLaterPhases(isStepped: boolean, isDrawn: boolean): void {
    const { modelFrames } = this.runtime.modelList;
    this.swap();
    if (this.runtime.isDisposed) return;
    if (this.compose(modelFrames, isStepped)) this.runPostSwapHooks(modelFrames);
    // The worlds' listeners see the composed poses too.
    this.runtime.rigWorlds.announceFrame();
    if (this.runtime.isDisposed) return;
    // The workers get the steps that are due, with the anchors at the final pose.
    this.runtime.rigWorlds.submit();
    if (isDrawn) this.finish(modelFrames);
  }

  /** Advances the timeline, and animates. */
  private play(milliseconds: number, isStepped: boolean, physicsTime = milliseconds): void {
    const { modelList, timeline, playback } = this.runtime;
    const frameTime = timeline.isPlaying ? playback.advance(milliseconds) : null;
    // An observer that loops may have sought elsewhere, which shows only in the next frame.
    if (frameTime !== null && timeline.frameTime === Math.min(frameTime, timeline.duration)) modelList.noteSampled();
    this.animate(frameTime, milliseconds, isStepped, physicsTime);
    if (frameTime !== null) timeline.onEvent("tick");
  }

  /** Poses each model without physics, and then moves the animatables. */
  private animate(
    frameTime: number | null,
    milliseconds: number,
    isStepped: boolean,
    physicsTime = milliseconds,
  ): void {
    const { modelList, timeline, physics, speedMonitor } = this.runtime;
    const seconds = (physicsTime / 1000) * (physics.followsTimeScale ? Math.abs(timeline.timeScale) : 1);
    this.elapsed += seconds;
    if (seconds > NO_TIME) {
      speedMonitor.update(timeline.frameTime, seconds);
      if (speedMonitor.change > 0) modelList.reportPlaybackSpeedChange(speedMonitor.change);
    }
    if (modelList.leaps.sampled > 0)
      modelList.reportLeap(isStepped && seconds <= MAX_STEPPED_FRAME ? PLAYING_SLACK * seconds * FRAME_RATE : 0);
    this.hooks.animate(frameTime, milliseconds);
    if (frameTime !== null && modelList.animatables.length > 0) modelList.sampleAnimatables(frameTime);
  }

  /** Makes the back buffer of each worker that has finished its front buffer. */
  private swap(): void {
    const { pool, statistics } = this.runtime;
    statistics.frames++;
    if (!pool.swap()) statistics.lateFrames++;
  }

  /**
   * Adds the front buffers' physics to each model's pose. The rig worlds' clocks advance once all roots are known. Returns
   * whether post-swap hooks are to follow.
   */
  private compose(modelFrames: readonly ModelFrame[], isStepped: boolean): boolean {
    const { modelList, rigWorlds } = this.runtime;
    for (let i = 0; i < modelFrames.length; i++) if (modelFrames[i].isActive) modelFrames[i].readLateWrites();
    const { followers } = modelList;
    // Outside parents are followed among the post-swap hooks, so those decide whether a follower sleeps.
    for (let i = 0; i < followers.length; i++) followers[i].physics?.expectHooks();
    rigWorlds.advance(this.elapsed, isStepped);
    this.elapsed = 0;
    let hasHooks = followers.length > 0;
    for (let i = 0; i < modelFrames.length; i++)
      if (modelFrames[i].isActive && modelFrames[i].compose()) hasHooks = true;
    return hasHooks;
  }

  private runPostSwapHooks(modelFrames: readonly ModelFrame[]): void {
    this.hooks.runPostSwapHooks(modelFrames);
    if (this.runtime.rigWorlds.judgeSleepAfterHooks())
      for (let i = 0; i < modelFrames.length; i++) if (modelFrames[i].isActive) modelFrames[i].composeIfWoken();
  }

  /** Hands the poses, the morphs and the garments to the renderer, while the workers solve. */
  private finish(modelFrames: readonly ModelFrame[]): void {
    for (let i = 0; i < modelFrames.length; i++) if (modelFrames[i].isActive) modelFrames[i].finish();
    this.runtime.rigWorlds.show();
  }
}
