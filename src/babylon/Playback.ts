import type { ILogger } from "babylon-mmd/esm/Loader/Parser/ILogger.js";
import type { IPlayer } from "babylon-mmd/esm/Runtime/Audio/IAudioPlayer.js";
import { type Subscription, unsubscribe } from "./Subscription.js";
import { FRAME_RATE, type Timeline } from "../core/frame/Timeline.js";

/** Within this (s) of the audio, the animation is in step with it. */
const IN_STEP = 0.05;
/** Up to this far (s) from the audio, the animation drifts back by `DRIFT_RATE`; beyond, it jumps. */
const LARGEST_DRIFT = 0.5;
const DRIFT_RATE = 0.1;

/**
 * Drives a timeline from the frame clock and an optional audio player. While audio plays it leads: a command goes to
 * the player, and the player's events move the timeline. Behaviour and event order are babylon-mmd's.
 */
export class Playback {
  readonly #timeline: Timeline;
  readonly #log: ILogger;
  #audio: IPlayer | null = null;
  /** The player last asked for, which `#audio` may still be waiting to become. */
  #wantedAudio: IPlayer | null = null;
  #subscriptions: Subscription[] = [];

  constructor(timeline: Timeline, log: ILogger) {
    this.#timeline = timeline;
    this.#log = log;
  }

  get audio(): IPlayer | null {
    return this.#audio;
  }

  /** In frames. A media element says NaN until it knows. */
  get audioDuration(): number {
    return (this.#audio?.duration || 0) * FRAME_RATE;
  }

  get #playingAudio(): IPlayer | null {
    return this.#audio && !this.#audio.paused ? this.#audio : null;
  }

  /** Moves a playing timeline on, and returns the frame to sample, which may lie past the end. */
  advance(milliseconds: number): number {
    const timeline = this.#timeline;
    const audio = this.#playingAudio;
    const frames = (milliseconds / 1000) * FRAME_RATE * timeline.timeScale;
    const lag = audio ? audio.currentTime - timeline.frameTime / FRAME_RATE : 0;
    if (audio && Math.abs(lag) >= LARGEST_DRIFT) timeline.jumpTo(audio.currentTime * FRAME_RATE);
    else
      timeline.jumpTo(
        timeline.frameTime + (Math.abs(lag) < IN_STEP ? frames : frames * (1 + Math.sign(lag) * DRIFT_RATE)),
      );

    const reached = timeline.frameTime;
    if (reached >= timeline.duration) {
      timeline.frameTime = timeline.duration;
      timeline.isPlaying = false;
      if (audio) audio.pause();
      else timeline.pause();
    }
    return reached;
  }

  async play(): Promise<void> {
    const audio = this.#audio;
    const timeline = this.#timeline;
    if (!audio || timeline.frameTime >= this.audioDuration) return timeline.play();
    const seconds = timeline.frameTime / FRAME_RATE;
    if (Math.abs(audio.currentTime - seconds) > IN_STEP) audio._setCurrentTimeWithoutNotify(seconds);
    if (!(await this.#start(audio))) timeline.play();
  }

  pause(): void {
    const audio = this.#playingAudio;
    if (!audio) return this.#timeline.pause();
    audio.pause();
    this.#timeline.isPlaying = false;
  }

  async seek(wanted: number, evaluates: boolean): Promise<void> {
    const audio = this.#audio;
    const timeline = this.#timeline;
    const frameTime = Math.max(0, Math.min(wanted, timeline.duration));
    const seconds = frameTime / FRAME_RATE;
    if (audio && !audio.paused) {
      audio.currentTime = seconds;
    } else if (
      audio &&
      timeline.isPlaying &&
      audio.currentTime * FRAME_RATE < timeline.duration &&
      frameTime < this.audioDuration
    ) {
      // The audio had ended before the animation, and the seek leads back into it.
      audio._setCurrentTimeWithoutNotify(seconds);
      if (!(await this.#start(audio))) timeline.seek(frameTime, evaluates);
    } else {
      timeline.seek(frameTime, evaluates);
      audio?._setCurrentTimeWithoutNotify(seconds);
    }
  }

  /** Goes to a snapshot's place in the animation. It is no leap, and nothing is sampled. */
  async restore({
    frameTime,
    timeScale,
    isPlaying,
  }: Pick<Timeline, "frameTime" | "timeScale" | "isPlaying">): Promise<void> {
    const timeline = this.#timeline;
    const wasPlaying = timeline.isPlaying;
    this.setTimeScale(timeScale);
    timeline.frameTime = frameTime;
    this.#audio?._setCurrentTimeWithoutNotify(frameTime / FRAME_RATE);
    if (wasPlaying && !isPlaying) this.pause();
    if (isPlaying && !wasPlaying) timeline.resume();
    timeline.onSeek.notifyObservers();
    if (timeline.isPlaying && this.#audio?.paused)
      await this.play().catch(() => this.#log.error("The audio cannot be played."));
  }

  setTimeScale(timeScale: number): void {
    this.#timeline.timeScale = timeScale;
    this.#audio?._setPlaybackRateWithoutNotify(timeScale);
  }

  async setAudio(audio: IPlayer | null): Promise<void> {
    this.#wantedAudio = audio;
    if (audio === this.#audio) return;
    const timeline = this.#timeline;
    this.#subscriptions.splice(0).forEach(unsubscribe);
    this.#audio?.pause();
    this.#audio = null;
    if (!audio) return timeline.refreshDuration();

    const isWithinAudio = timeline.frameTime < audio.duration * FRAME_RATE;
    if (isWithinAudio) audio.currentTime = timeline.frameTime / FRAME_RATE;
    if (!timeline.isPlaying && !audio.paused) audio.pause();
    if (timeline.isPlaying && audio.paused && !isWithinAudio) {
      await audio.play();
      if (this.#wantedAudio !== audio) return audio.pause();
    }
    this.#audio = audio;
    this.#takeAudioDuration(audio);
    this.#subscribe(audio);
    audio._setPlaybackRateWithoutNotify(timeline.timeScale);
  }

  #subscribe(audio: IPlayer): void {
    const timeline = this.#timeline;
    this.#subscriptions = [
      audio.onDurationChangedObservable.add(() => this.#takeAudioDuration(audio)),
      audio.onPlaybackRateChangedObservable.add(() => (timeline.timeScale = audio.playbackRate)),
      audio.onPlayObservable.add(() => timeline.play()),
      // Audio that merely ends leaves a longer animation running.
      audio.onPauseObservable.add(() => audio.currentTime !== audio.duration && timeline.pause()),
      audio.onSeekObservable.add(() => timeline.seek(audio.currentTime * FRAME_RATE, !timeline.isPlaying)),
    ];
  }

  /** Audio that turns out to reach the present time joins in. */
  #takeAudioDuration(audio: IPlayer): void {
    const seconds = this.#timeline.frameTime / FRAME_RATE;
    if (this.#timeline.isPlaying && seconds < audio.duration) {
      audio._setCurrentTimeWithoutNotify(seconds);
      void audio.play().then(() => this.#wantedAudio !== audio && audio.pause());
    }
    this.#timeline.refreshDuration();
  }

  /** Returns false if the browser cannot play this audio; the animation then goes on without it. */
  async #start(audio: IPlayer): Promise<boolean> {
    try {
      await audio.play();
      return true;
    } catch (error) {
      if (!(error instanceof DOMException && error.name === "NotSupportedError")) throw error;
      this.#log.error("The audio cannot be played.");
      return false;
    }
  }
}
