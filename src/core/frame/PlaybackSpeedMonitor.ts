import type { SavedPace } from "../snapshot/saved.js";
import { FRAME_RATE } from "./Timeline.js";

/** A change of speed by this share is abrupt. Drifting back to the audio changes it by a tenth. */
const ABRUPT = 0.25;

/**
 * How fast the animation moves against the time that physics is given. A start, a pause, a seek or a new `timeScale`
 * breaks the pace, whoever asked for it. An export that seeks by the length of each frame keeps it.
 */
export class PlaybackSpeedMonitor {
  #frameTime = 0;
  /** Frames of the animation in a second. */
  #speed = 0;

  /** Takes the place in the animation after a frame of this length, and says whether the pace has broken. */
  breaksAt(frameTime: number, seconds: number): boolean {
    const frames = frameTime - this.#frameTime;
    const allowed = ABRUPT * Math.max(FRAME_RATE, Math.abs(this.#speed)) * seconds;
    const isBroken = Math.abs(frames - this.#speed * seconds) > allowed;
    this.#frameTime = frameTime;
    if (Number.isFinite(frames / seconds)) this.#speed = frames / seconds;
    return isBroken;
  }

  save(): SavedPace {
    return { frameTime: this.#frameTime, speed: this.#speed };
  }

  restore({ frameTime, speed }: SavedPace): void {
    this.#frameTime = frameTime;
    this.#speed = speed;
  }
}
