import { FRAME_RATE } from "./Timeline.js";

/** The animation's place and speed in the last frame, as a snapshot holds them. A seek may have followed that frame. */
export interface SavedPlaybackSpeed {
  readonly frameTime: number;
  readonly speed: number;
}

/**
 * Measures how fast the animation moves against the time that physics is given. A start, a pause, a seek or a new
 * `timeScale` changes that speed, whoever asked for it. An export that seeks by the length of each frame keeps it.
 */
export class PlaybackSpeedMonitor {
  /** How much the speed changed in the last frame, as a share of itself or of the normal speed, whichever is larger. */
  change = 0;
  #frameTime = 0;
  /** Frames of the animation in a second. */
  #speed = 0;

  /** Takes the place in the animation after a frame of this length (s). */
  update(frameTime: number, seconds: number): void {
    const frames = frameTime - this.#frameTime;
    const surplus = Math.abs(frames - this.#speed * seconds);
    this.change = surplus && surplus / (Math.max(FRAME_RATE, Math.abs(this.#speed)) * seconds);
    this.#frameTime = frameTime;
    if (Number.isFinite(frames / seconds)) this.#speed = frames / seconds;
  }

  save(): SavedPlaybackSpeed {
    return { frameTime: this.#frameTime, speed: this.#speed };
  }

  restore({ frameTime, speed }: SavedPlaybackSpeed): void {
    this.#frameTime = frameTime;
    this.#speed = speed;
  }
}
