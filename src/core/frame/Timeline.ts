import { Observable } from "@babylonjs/core/Misc/observable.js";

/** MMD counts time in frames of this rate (Hz). */
export const FRAME_RATE = 30;

/** Where playback stands, and the events that tell of it. */
export class Timeline {
  readonly onDurationChanged = new Observable<void>();
  readonly onPlay = new Observable<void>();
  readonly onPause = new Observable<void>();
  readonly onSeek = new Observable<void>();
  readonly onTick = new Observable<void>();
  frameTime = 0;
  timeScale = 1;
  isPlaying = false;
  /** In frames. */
  duration = 0;
  #isDurationManual = false;
  readonly #content: Content;

  constructor(content: Content) {
    this.#content = content;
  }

  play(): void {
    if (this.isPlaying) return;
    if (this.frameTime === 0) this.#content.restart();
    this.resume();
  }

  /** Plays on, even from the beginning, as if it had never stopped. */
  resume(): void {
    this.isPlaying = true;
    this.onPlay.notifyObservers();
  }

  pause(): void {
    this.isPlaying = false;
    this.onPause.notifyObservers();
  }

  seek(frameTime: number, evaluates: boolean): void {
    this.jumpTo(frameTime, true);
    if (evaluates) {
      this.#content.sample(frameTime);
      this.onTick.notifyObservers();
    }
    this.onSeek.notifyObservers();
  }

  /** Moves without an event. */
  jumpTo(frameTime: number, isSeek = false): void {
    this.#content.jump(Math.abs(frameTime - this.frameTime), isSeek);
    this.frameTime = frameTime;
  }

  /** Something that plays has a new length. */
  refreshDuration(): void {
    if (this.#isDurationManual) return;
    this.duration = this.#content.duration();
    this.onDurationChanged.notifyObservers();
  }

  /** Null goes back to the length of the longest thing that plays. */
  setManualDuration(duration: number | null): void {
    if (duration === null && !this.#isDurationManual) return;
    this.#isDurationManual = duration !== null;
    this.duration = duration ?? this.#content.duration();
    this.onDurationChanged.notifyObservers();
  }

  dispose(): void {
    for (const event of [this.onDurationChanged, this.onPlay, this.onPause, this.onSeek, this.onTick]) event.clear();
  }
}

/** What a timeline plays. All times are in frames. */
export interface Content {
  duration(): number;
  /** Shows a frame outside the steps of a rendered one. */
  sample(frameTime: number): void;
  /** Playback starts from the beginning. */
  restart(): void;
  /** Time has moved by this much, in a seek or in playing. */
  jump(distance: number, isSeek: boolean): void;
}
