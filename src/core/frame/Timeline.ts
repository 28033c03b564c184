/** MMD counts time in frames of this rate (Hz). */
export const FRAME_RATE = 30;

/** What a timeline tells its listener. A `tick` follows each sampling of the motions. */
export type TimelineEvent = "durationChanged" | "play" | "pause" | "seek" | "tick";

/** An animation that is bound to one model. Times are in frames. */
export interface Motion {
  /** Returns the motion's length, which may change while it plays. */
  duration(): number;
  /** Gives the model's bones, morphs and switches their values at a frame. */
  sample(frameTime: number): void;
}

/** All that a timeline plays. Times are in frames. */
export interface TimelineTarget {
  /** Returns the length of the longest thing that plays. */
  duration(): number;
  /** Samples every motion at once, as a seek may ask for between two rendered frames. */
  sample(frameTime: number): void;
  /** Hears that playback starts from the beginning. */
  restart(): void;
  /** Hears that time has moved by this much, in a seek or in playing. */
  jump(distance: number, isSeek: boolean): void;
}

/** The playhead: where playback stands, how fast it moves and where it ends. */
export class Timeline {
  /** The playhead's place, in frames. */
  frameTime = 0;
  timeScale = 1;
  isPlaying = false;
  /** Where playback ends, in frames. */
  duration = 0;
  /** The one listener, through which a renderer's adapter raises its own events. */
  onEvent: (event: TimelineEvent) => void = () => undefined;
  #isDurationManual = false;
  readonly #target: TimelineTarget;

  constructor(target: TimelineTarget) {
    this.#target = target;
  }

  /** Starts playback. At frame 0 that is a restart, which may reset physics. */
  play(): void {
    if (this.isPlaying) return;
    if (this.frameTime === 0) this.#target.restart();
    this.playWithoutRestart();
  }

  /** Starts playback as if it had never stopped, even at frame 0. */
  playWithoutRestart(): void {
    this.isPlaying = true;
    this.onEvent("play");
  }

  pause(): void {
    this.isPlaying = false;
    this.onEvent("pause");
  }

  seek(frameTime: number, samplesNow: boolean): void {
    this.jumpTo(frameTime, true);
    if (samplesNow) {
      this.#target.sample(frameTime);
      this.onEvent("tick");
    }
    this.onEvent("seek");
  }

  /** Moves the playhead without an event. */
  jumpTo(frameTime: number, isSeek = false): void {
    this.#target.jump(Math.abs(frameTime - this.frameTime), isSeek);
    this.frameTime = frameTime;
  }

  /** Measures the duration again, after something that plays has come, gone or changed its length. */
  updateDuration(): void {
    if (this.#isDurationManual) return;
    this.duration = this.#target.duration();
    this.onEvent("durationChanged");
  }

  /** Fixes the duration, in frames. Null goes back to the length of the longest thing that plays. */
  setManualDuration(duration: number | null): void {
    if (duration === null && !this.#isDurationManual) return;
    if (duration !== null && !(duration >= 0))
      throw new RangeError(`setManualAnimationDuration takes null, or 0 frames or more, not ${duration}.`);
    this.#isDurationManual = duration !== null;
    this.duration = duration ?? this.#target.duration();
    this.onEvent("durationChanged");
  }
}
