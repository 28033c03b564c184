import { type FrameLoop, SETTLING_ROUNDS } from "../frame/FrameLoop.js";
import type { Playback } from "../frame/Playback.js";
import { FRAME_RATE, type Timeline } from "../frame/Timeline.js";
import type { RigWorlds } from "../rig/RigWorlds.js";
import { planRestore } from "../snapshot/planRestore.js";
import { type SnapshotSource, rigWorldsOf } from "../snapshot/savedRuntime.js";
import { saveRuntime } from "../snapshot/saveRuntime.js";
import { CHECKPOINT_INTERVAL, Checkpoints } from "./Checkpoints.js";
import { HeldPicture } from "./HeldPicture.js";
import { listInputs } from "./listInputs.js";

/** The length of a replayed frame (ms). */
const FRAME_LENGTH = 1000 / 60;

/** A replay is at most this many frames long, which is two hours. */
const MAX_FRAMES = 432_000;

/** A frame that lies within this share of a replayed frame from one is that one. */
const ROUNDING = 1e-3;

/** An inline solver never makes a replay wait, so it gives way to the page after this long (ms). */
const TIME_SLICE = 30;

/** The parts of a runtime that a replay drives. */
export interface ReplayedRuntime extends SnapshotSource {
  readonly timeline: Timeline;
  readonly playback: Playback;
  readonly loop: FrameLoop;
  readonly rigWorlds: RigWorlds;
  readonly toucher: { releaseAll(): void };
  checkAlive(): void;
  catchUp(): Promise<void>;
}

/** One call of `simulateTo`. */
export interface ReplayRequest {
  readonly frame: number;
  /** A newer call follows. This one still finishes if it nearly has, so that a drag shows frames as it goes. */
  isOvertaken: boolean;
  /** The app has sought elsewhere, or disposed the runtime. */
  isCancelled: boolean;
}

/** How a replay gets to a frame of the animation. */
interface Route {
  readonly target: number;
  readonly timeScale: number;
  /** The number of frames, of which the last may be shorter (ms). */
  readonly frames: number;
  readonly lastLength: number;
}

/** Carries out `simulateTo`: plays the timeline unseen, from frame 0 or from a checkpoint, and draws the last frame. */
export class Replay {
  readonly checkpoints = new Checkpoints();
  readonly #runtime: ReplayedRuntime;
  readonly #requests = new Set<ReplayRequest>();
  /** What the checkpoints were made from: see `listInputs`. Restoring one edits the worlds, so those count apart. */
  #inputs: readonly unknown[] = [];
  #edits = "";
  #held: HeldPicture | undefined;
  /** Where the replay is in the animation. Between its frames, the app finds the playhead where it was. */
  #frameTime = 0;

  constructor(runtime: ReplayedRuntime) {
    this.#runtime = runtime;
  }

  /** Whether the models are somewhere along a replay, so that no live frame may run. */
  get isRunning(): boolean {
    return this.#held !== undefined;
  }

  showHeldPicture(): void {
    this.#held?.show();
  }

  request(frame: number): ReplayRequest {
    const request = { frame, isOvertaken: false, isCancelled: false };
    this.#requests.add(request);
    return request;
  }

  /** Ends every replay at once. Models that are left half way start afresh where the playhead is. */
  cancelAll(): void {
    for (const request of this.#requests) request.isCancelled = true;
    if (!this.#held) return;
    const { modelList, timeline } = this.#runtime;
    this.#release();
    modelList.sample(timeline.frameTime);
    modelList.initializePhysics(false);
  }

  /** Resolves to whether the frame is shown. No other task of the runtime may run meanwhile. */
  async run(request: ReplayRequest): Promise<boolean> {
    try {
      if (request.isOvertaken || request.isCancelled) return false;
      await this.#runtime.catchUp();
      return !request.isOvertaken && !request.isCancelled && (await this.#replay(request, this.#plan(request.frame)));
    } catch (error) {
      if (request.isCancelled) this.#runtime.checkAlive();
      else if (this.#held) this.cancelAll();
      throw error;
    } finally {
      this.#requests.delete(request);
    }
  }

  #plan(frame: number): Route {
    const { duration, timeScale: given } = this.#runtime.timeline;
    const target = Math.max(0, Math.min(frame, duration));
    const timeScale = given > 0 ? given : 1;
    const exact = target / strideOf(timeScale);
    const frames = Math.max(1, Math.ceil(exact - ROUNDING));
    if (!(frames <= MAX_FRAMES))
      throw new RangeError(`simulateTo replays at most two hours, and frame ${target} is further at this timeScale.`);
    const lastShare = exact - (frames - 1);
    return {
      target,
      timeScale,
      frames,
      lastLength: lastShare > 1 - ROUNDING ? FRAME_LENGTH : lastShare * FRAME_LENGTH,
    };
  }

  async #replay(request: ReplayRequest, route: Route): Promise<boolean> {
    const runtime = this.#runtime;
    const { checkpoints } = this;
    this.#held ??= new HeldPicture(runtime.modelList, runtime.timeline.frameTime);
    let done = this.#start(route);
    const { generation } = checkpoints;
    let sliceStart = performance.now();
    for (; done < route.frames; done++) {
      if (checkpoints.wants(done)) {
        await this.#catchUp();
        if (request.isCancelled) return false;
        // The app may take a change back before the end, or end the replay by a seek.
        this.#checkInputs(route, false);
        const place = { frameTime: this.#frameTime, timeScale: route.timeScale, isPlaying: true };
        const snapshot = await saveRuntime(runtime, place);
        if (checkpoints.generation === generation) checkpoints.add(done, snapshot);
      }
      if (performance.now() - sliceStart > TIME_SLICE && route.frames - done > CHECKPOINT_INTERVAL) {
        await new Promise((resolve) => setTimeout(resolve));
        sliceStart = performance.now();
      }
      await this.#catchUp();
      const isLast = done === route.frames - 1;
      const givesWay = request.isCancelled || (request.isOvertaken && route.frames - done > CHECKPOINT_INTERVAL);
      if (givesWay || isLast) this.#checkInputs(route, request.isCancelled);
      if (givesWay) return false;
      this.#runFrame(route, isLast);
      for (let round = 0; round < SETTLING_ROUNDS && runtime.loop.isSettling; round++) {
        await this.#catchUp();
        if (request.isCancelled) return false;
        runtime.loop.redraw();
      }
    }
    if (request.isCancelled) return false;
    this.#release();
    for (const model of runtime.modelList.models) if (model.isPaused) model.sampleMotion(route.target);
    runtime.playback.arrive(route.target);
    return true;
  }

  /** Goes to the last checkpoint on the way, or to a fresh start. Returns the number of frames that lie behind. */
  #start(route: Route): number {
    const { modelList } = this.#runtime;
    this.#held?.hide(0);
    this.#runtime.toucher.releaseAll();
    this.#checkInputs(route, false);
    const checkpoint = this.checkpoints.before(route.frames);
    if (checkpoint) {
      this.#frameTime = planRestore(checkpoint.snapshot, this.#runtime)().frameTime;
    } else {
      this.#frameTime = 0;
      modelList.initializePhysics(false);
    }
    modelList.sampleAnimatables(this.#frameTime);
    this.#edits = this.#countEdits();
    return checkpoint?.frames ?? 0;
  }

  /** Drops the checkpoints if the app has changed anything that they were made from. */
  #checkInputs({ timeScale }: Route, isCancelled: boolean): void {
    const { modelList, physics, rigWorlds } = this.#runtime;
    // Listing samples frame 0, which would undo the seek that has cancelled the replay.
    if (isCancelled) return;
    const inputs = listInputs(modelList, physics, rigWorlds.scenery, timeScale);
    const isSame =
      inputs.length === this.#inputs.length && inputs.every((input, i) => Object.is(input, this.#inputs[i]));
    if (!isSame || this.#edits !== this.#countEdits()) this.checkpoints.clear();
    this.#inputs = inputs;
    modelList.sampleAnimatables(this.#frameTime);
  }

  #countEdits(): string {
    return rigWorldsOf(this.#runtime.modelList.modelFrames)
      .map(({ appEdits }) => appEdits)
      .join();
  }

  /** Hooks find the timeline as it is while it plays. What they change of it stays. */
  #runFrame({ target, timeScale, lastLength }: Route, isLast: boolean): void {
    const { timeline, loop, modelList } = this.#runtime;
    const { frameTime, timeScale: givenScale, isPlaying } = timeline;
    const isShort = isLast && lastLength < FRAME_LENGTH;
    this.#frameTime = isShort ? target : this.#frameTime + strideOf(timeScale);
    if (isLast) this.#held?.release();
    // A leap, such as that of playing from frame 0, is from where the playhead was. The replay makes none.
    modelList.leaps.sampled = modelList.leaps.unsampled = 0;
    Object.assign(timeline, { frameTime: this.#frameTime, timeScale, isPlaying: true });
    try {
      loop.replay(this.#frameTime, isShort ? lastLength : FRAME_LENGTH, isLast);
    } finally {
      if (timeline.frameTime === this.#frameTime) timeline.frameTime = frameTime;
      if (timeline.timeScale === timeScale) timeline.timeScale = givenScale;
      timeline.isPlaying &&= isPlaying;
    }
  }

  async #catchUp(): Promise<void> {
    await this.#runtime.catchUp();
    this.#held?.hide(this.#frameTime);
  }

  #release(): void {
    this.#held?.hide(this.#frameTime);
    this.#held?.release();
    this.#held = undefined;
  }
}

/** The frames of the animation in a replayed frame, rounded as `Playback.advance` rounds them. */
function strideOf(timeScale: number): number {
  return (FRAME_LENGTH / 1000) * FRAME_RATE * timeScale;
}
