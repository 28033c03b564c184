import type { IPlayer } from "babylon-mmd/esm/Runtime/Audio/IAudioPlayer.js";
import type { Soundtrack, SoundtrackEvent } from "../core/frame/Soundtrack.js";
import { seekSilently, setRateSilently } from "./privates.js";
import { unsubscribe } from "./Subscription.js";

const OBSERVABLES = {
  durationChanged: "onDurationChangedObservable",
  playbackRateChanged: "onPlaybackRateChangedObservable",
  play: "onPlayObservable",
  pause: "onPauseObservable",
  seek: "onSeekObservable",
} as const;

const soundtracks = new WeakMap<IPlayer, PlayerSoundtrack>();

/** One of babylon-mmd's audio players, as the core's `Soundtrack`. */
export class PlayerSoundtrack implements Soundtrack {
  readonly player: IPlayer;

  private constructor(player: IPlayer) {
    this.player = player;
  }

  /** Returns the same soundtrack for the same player, since playback tells them apart by identity. */
  static of(player: IPlayer): PlayerSoundtrack {
    const soundtrack = soundtracks.get(player) ?? new PlayerSoundtrack(player);
    soundtracks.set(player, soundtrack);
    return soundtrack;
  }

  get duration(): number {
    return this.player.duration;
  }

  get currentTime(): number {
    return this.player.currentTime;
  }

  get playbackRate(): number {
    return this.player.playbackRate;
  }

  get paused(): boolean {
    return this.player.paused;
  }

  play(): Promise<void> {
    return this.player.play();
  }

  pause(): void {
    this.player.pause();
  }

  seek(seconds: number): void {
    this.player.currentTime = seconds;
  }

  seekSilently(seconds: number): void {
    seekSilently(this.player, seconds);
  }

  setRateSilently(rate: number): void {
    setRateSilently(this.player, rate);
  }

  on(event: SoundtrackEvent, listener: () => void): () => void {
    const subscription = this.player[OBSERVABLES[event]].add(listener);
    return () => unsubscribe(subscription);
  }
}
