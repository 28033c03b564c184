import { Observable } from "@babylonjs/core/Misc/observable.js";
import type { IPlayer } from "babylon-mmd/esm/Runtime/Audio/IAudioPlayer.js";
import type { IMmdRuntimeAnimatable } from "babylon-mmd/esm/Runtime/IMmdRuntimeAnimatable.js";
import { BaseRuntime } from "../core/api/BaseRuntime.js";
import { FRAME_RATE, type TimelineEvent } from "../core/frame/Timeline.js";
import type { Runtime } from "../core/Runtime.js";
import { unproxied } from "../support/reactivity.js";
import type { BabylonTypes } from "./BabylonTypes.js";
import { PlayerSoundtrack } from "./PlayerSoundtrack.js";

/** The part of babylon-mmd's runtime interface that plays the timeline, with its audio and its animatables. */
export abstract class TimelineControls extends BaseRuntime<BabylonTypes> {
  readonly onAnimationDurationChangedObservable = new Observable<void>();
  readonly onPlayAnimationObservable = new Observable<void>();
  readonly onPauseAnimationObservable = new Observable<void>();
  readonly onSeekAnimationObservable = new Observable<void>();
  readonly onAnimationTickObservable = new Observable<void>();

  readonly #core: Runtime;
  readonly #timelineObservables: Record<TimelineEvent, Observable<void>> = {
    durationChanged: this.onAnimationDurationChangedObservable,
    play: this.onPlayAnimationObservable,
    pause: this.onPauseAnimationObservable,
    seek: this.onSeekAnimationObservable,
    tick: this.onAnimationTickObservable,
  };
  readonly #updateDuration = (): void => this.#core.timeline.updateDuration();

  /** @internal */
  constructor(core: Runtime) {
    super(core);
    this.#core = core;
    core.timeline.onEvent = (event) => this.#timelineObservables[event].notifyObservers();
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

  /** @internal Lets go of the observers and the animatables. */
  protected closeTimeline(): void {
    for (const observable of Object.values(this.#timelineObservables)) observable.clear();
    for (const animatable of [...this.animatables]) this.removeAnimatable(animatable);
  }

  /** An animatable is played as it was given, so that a reactive one stays so. A proxy of it is the same one. */
  #indexOfAnimatable(animatable: IMmdRuntimeAnimatable): number {
    return this.animatables.map(unproxied).indexOf(unproxied(animatable));
  }
}
