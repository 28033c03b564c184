import type { Remarks } from "../../support/Log.js";
import type { Soundtrack } from "./Soundtrack.js";
import { FRAME_RATE, type Timeline } from "./Timeline.js";

/** Within this time (s) of the audio, the animation counts as in sync with it. */
const SYNC_TOLERANCE = 0.05;
/** Further than this (s) from the audio, the animation jumps to it. */
const MAX_LAG = 0.5;
/** Nearer to the audio than `MAX_LAG`, the animation runs faster or slower by this share until it is in sync. */
const CATCH_UP_RATE = 0.1;

/**
 * Drives a timeline from the frame clock and an optional soundtrack. While audio plays it leads: a call goes to
 * the soundtrack, and the soundtrack's events move the timeline.
 */
export class Playback {
  private readonly timeline: Timeline;
  private readonly log: Remarks;
  private soundtrack: Soundtrack | null = null;
  /** The soundtrack last asked for, which `soundtrack` may still be waiting to become. */
  private wantedAudio: Soundtrack | null = null;
  private unsubscribers: (() => void)[] = [];

  constructor(timeline: Timeline, log: Remarks) {
    this.timeline = timeline;
    this.log = log;
  }

  get audio(): Soundtrack | null {
    return this.soundtrack;
  }

  /** The audio's length in frames, or 0 while a media element still says NaN. */
  get audioDuration(): number {
    return (this.soundtrack?.duration || 0) * FRAME_RATE;
  }

  private get playingAudio(): Soundtrack | null {
    return this.soundtrack && !this.soundtrack.paused ? this.soundtrack : null;
  }

  /** Moves a playing timeline on, and returns the frame to sample, which may lie past the end. */
  advance(milliseconds: number): number {
    const timeline = this.timeline;
    const audio = this.playingAudio;
    const frames = (milliseconds / 1000) * FRAME_RATE * timeline.timeScale;
    const lag = audio ? audio.currentTime - timeline.frameTime / FRAME_RATE : 0;
    if (audio && Math.abs(lag) >= MAX_LAG) timeline.jumpTo(audio.currentTime * FRAME_RATE);
    else
      timeline.jumpTo(
        timeline.frameTime + (Math.abs(lag) < SYNC_TOLERANCE ? frames : frames * (1 + Math.sign(lag) * CATCH_UP_RATE)),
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
    const audio = this.soundtrack;
    const timeline = this.timeline;
    if (!audio || timeline.frameTime >= this.audioDuration) return timeline.play();
    const seconds = timeline.frameTime / FRAME_RATE;
    if (Math.abs(audio.currentTime - seconds) > SYNC_TOLERANCE) audio.seekSilently(seconds);
    if (!(await this.start(audio))) timeline.play();
  }

  pause(): void {
    const audio = this.playingAudio;
    if (!audio) return this.timeline.pause();
    audio.pause();
    this.timeline.isPlaying = false;
  }

  async seek(wanted: number, samplesNow: boolean): Promise<void> {
    if (Number.isNaN(wanted + 0)) throw new RangeError(`seekAnimation takes a frame number, not ${wanted}.`);
    const audio = this.soundtrack;
    const timeline = this.timeline;
    const frameTime = Math.max(0, Math.min(wanted, timeline.duration));
    const seconds = frameTime / FRAME_RATE;
    if (audio && !audio.paused) {
      audio.seek(seconds);
    } else if (
      audio &&
      timeline.isPlaying &&
      audio.currentTime * FRAME_RATE < timeline.duration &&
      frameTime < this.audioDuration
    ) {
      // The audio had ended before the animation, and the seek leads back into it.
      audio.seekSilently(seconds);
      if (!(await this.start(audio))) timeline.seek(frameTime, samplesNow);
    } else {
      timeline.seek(frameTime, samplesNow);
      audio?.seekSilently(seconds);
    }
  }

  /** Goes to a snapshot's place in the animation. It is no leap, and nothing is sampled. */
  async restore({
    frameTime,
    timeScale,
    isPlaying,
  }: Pick<Timeline, "frameTime" | "timeScale" | "isPlaying">): Promise<void> {
    const timeline = this.timeline;
    const wasPlaying = timeline.isPlaying;
    this.setTimeScale(timeScale);
    timeline.frameTime = frameTime;
    this.soundtrack?.seekSilently(frameTime / FRAME_RATE);
    if (wasPlaying && !isPlaying) this.pause();
    if (isPlaying && !wasPlaying) timeline.playWithoutRestart();
    timeline.onEvent("seek");
    await this.resumeAudio();
  }

  /** Puts the playhead where a replay has arrived, and tells the observers as a seek does. */
  arrive(frameTime: number): void {
    this.timeline.frameTime = frameTime;
    this.soundtrack?.seekSilently(frameTime / FRAME_RATE);
    this.timeline.onEvent("tick");
    this.timeline.onEvent("seek");
    void this.resumeAudio();
  }

  setTimeScale(timeScale: number): void {
    if (!Number.isFinite(timeScale)) throw new RangeError(`timeScale must be finite, not ${timeScale}.`);
    this.timeline.timeScale = timeScale;
    this.soundtrack?.setRateSilently(timeScale);
  }

  async setAudio(audio: Soundtrack | null): Promise<void> {
    this.wantedAudio = audio;
    if (audio === this.soundtrack) return;
    const timeline = this.timeline;
    for (const unsubscribe of this.unsubscribers.splice(0)) unsubscribe();
    this.soundtrack?.pause();
    this.soundtrack = null;
    if (!audio) return timeline.updateDuration();

    const isWithinAudio = timeline.frameTime < audio.duration * FRAME_RATE;
    if (isWithinAudio) audio.seek(timeline.frameTime / FRAME_RATE);
    if (!timeline.isPlaying && !audio.paused) audio.pause();
    if (timeline.isPlaying && audio.paused && !isWithinAudio) {
      await audio.play();
      if (this.wantedAudio !== audio) return audio.pause();
    }
    this.soundtrack = audio;
    this.onAudioDuration(audio);
    this.subscribe(audio);
    audio.setRateSilently(timeline.timeScale);
  }

  private subscribe(audio: Soundtrack): void {
    const timeline = this.timeline;
    this.unsubscribers = [
      audio.on("durationChanged", () => this.onAudioDuration(audio)),
      audio.on("playbackRateChanged", () => (timeline.timeScale = audio.playbackRate)),
      audio.on("play", () => timeline.play()),
      // Audio that merely ends leaves a longer animation running.
      audio.on("pause", () => audio.currentTime !== audio.duration && timeline.pause()),
      audio.on("seek", () => timeline.seek(audio.currentTime * FRAME_RATE, !timeline.isPlaying)),
    ];
  }

  /** Takes the audio's new length. Audio that turns out to reach the present time joins in. */
  private onAudioDuration(audio: Soundtrack): void {
    const seconds = this.timeline.frameTime / FRAME_RATE;
    if (this.timeline.isPlaying && seconds < audio.duration) {
      audio.seekSilently(seconds);
      void audio.play().then(() => this.wantedAudio !== audio && audio.pause());
    }
    this.timeline.updateDuration();
  }

  /** Has audio that stands still, as after its end, join a timeline that plays. */
  private async resumeAudio(): Promise<void> {
    if (this.timeline.isPlaying && this.soundtrack?.paused)
      await this.play().catch(() => this.log.error("The audio cannot be played."));
  }

  /** Starts the audio. Returns false if the browser cannot play this audio; the animation then goes on without it. */
  private async start(audio: Soundtrack): Promise<boolean> {
    try {
      await audio.play();
      return true;
    } catch (error) {
      if (!(error instanceof DOMException && error.name === "NotSupportedError")) throw error;
      this.log.error("The audio cannot be played.");
      return false;
    }
  }
}
