import { smoothstep } from "../../support/smoothstep.js";
import type { ClipOptions } from "./ClipOptions.js";

/** A fade that is under way (ms). */
export interface Fade {
  elapsed: number;
  readonly length: number;
}

/** What is fixed when a clip starts. Times are in milliseconds. */
export interface ClipTiming {
  readonly loop: boolean;
  readonly fadeOut: number;
  readonly seamBlend: number;
}

/**
 * - `playing`
 * - `closing`: fades out, so as to end with its motion.
 * - `finished`: has come to its end without a fade. Its last pose shows for one frame, so that a clip which is played
 *   on hearing of the end follows without a gap.
 * - `leaving`: has been stopped or replaced, and fades out. At its end it holds its last pose.
 */
export const STAGES = ["playing", "closing", "finished", "leaving"] as const;
export type Stage = (typeof STAGES)[number];

/** What changes as a clip plays. */
export interface ClipProgress {
  time: number;
  speed: number;
  weight: number;
  stage: Stage;
  fadeIn: Fade;
  /** They multiply, so a fade that begins in the middle of another starts from what shows. */
  fadesOut: readonly Fade[];
}

/** A time within this of an end has reached it (ms). It is far more than the rounding in a sum of frames. */
const ROUNDING = 1e-6;

/** A clip's place in its motion, and its fades. Times are in milliseconds. */
export class ClipClock implements ClipProgress {
  readonly duration: number;
  readonly timing: ClipTiming;
  // A field that starts out undefined would box each number that it is given.
  time = 0;
  speed = 1;
  weight = 1;
  stage: Stage = "playing";
  fadeIn: Fade;
  fadesOut: readonly Fade[] = [];
  /** As of the last `measure`: how much of the clip shows, and how much of its seam is closed, from 0 to 1. */
  share = 0;
  seam = 0;

  constructor(duration: number, options: Omit<ClipOptions, "mask">) {
    const { loop = false, speed = 1, weight = 1, fade = 0, fadeOut = fade, seamBlend = 0 } = options;
    this.duration = duration;
    this.timing = { loop, fadeOut, seamBlend: loop ? Math.min(seamBlend, duration) : 0 };
    this.time = options.startTime ?? (speed < 0 ? duration : 0);
    this.speed = speed;
    this.weight = weight;
    // Fades that overlap would keep a short gesture from ever showing in full.
    const fit = fade + fadeOut > this.#timeLeft ? this.#timeLeft / (fade + fadeOut) : 1;
    this.fadeIn = { elapsed: 0, length: fade * fit };
  }

  /** Whether the clip has faded out. */
  get isGone(): boolean {
    for (let i = 0; i < this.fadesOut.length; i++)
      if (this.fadesOut[i].elapsed >= this.fadesOut[i].length - ROUNDING) return true;
    return false;
  }

  /**
   * Moves on by a time above 0. Says whether that changes the pose otherwise than the motion does: by a fade, a seam or
   * an end.
   */
  advance(elapsed: number): boolean {
    const { duration, fadeIn, fadesOut } = this;
    if (this.stage === "finished") {
      this.stop(0);
      return true;
    }
    if (this.stage === "playing" && !this.timing.loop) this.#close(elapsed);
    const isFading = fadeIn.elapsed < fadeIn.length || this.stage !== "playing";
    fadeIn.elapsed = Math.min(fadeIn.elapsed + elapsed, fadeIn.length);
    for (let i = 0; i < fadesOut.length; i++) fadesOut[i].elapsed += elapsed;
    const time = this.time + elapsed * this.speed;
    if (this.timing.loop && duration > 0 && Number.isFinite(time) && this.speed !== 0)
      this.time = (time % duration) + (time < 0 ? duration : 0);
    else this.time = Math.max(0, Math.min(time, duration));
    return isFading || (duration > 0 && (time !== this.time || time > duration - this.timing.seamBlend));
  }

  /** Works out `share` and `seam`. */
  measure(): void {
    const { fadeIn, fadesOut } = this;
    const { seamBlend } = this.timing;
    let share = this.weight;
    if (fadeIn.elapsed < fadeIn.length) share *= ease(fadeIn.elapsed / fadeIn.length);
    for (let i = 0; i < fadesOut.length; i++) share *= 1 - ease(fadesOut[i].elapsed / fadesOut[i].length);
    this.share = share;
    this.seam = seamBlend > 0 ? ease(1 - (this.duration - this.time) / seamBlend) : 0;
  }

  /** Fades out over this long, unless the clip will be gone sooner. */
  stop(length: number): void {
    if (this.fadesOut.some((fade) => fade.length - fade.elapsed <= length)) return;
    this.fadesOut = [...this.fadesOut, { elapsed: 0, length }];
    this.stage = "leaving";
  }

  /**
   * Fades out just as another clip fades in, so that their shares keep their sum. What has been asked for since the
   * last frame, and has not begun to show, is overruled.
   */
  giveWay(length: number): void {
    const isUnseen = this.fadeIn.elapsed === 0 && this.fadeIn.length > 0;
    this.fadesOut = [
      ...this.fadesOut.filter(({ elapsed }) => elapsed > 0),
      { elapsed: 0, length: isUnseen ? 0 : length },
    ];
    this.stage = "leaving";
  }

  save(): ClipProgress {
    return copyOf(this);
  }

  restore(saved: ClipProgress): void {
    Object.assign(this, copyOf(saved));
  }

  /** How long the clip takes to come to its end. A loop and a pose have none. */
  get #timeLeft(): number {
    if (this.timing.loop || this.duration === 0 || this.speed === 0) return Infinity;
    return (this.speed > 0 ? this.duration - this.time : -this.time) / this.speed;
  }

  /** Starts the fade at the clip's end, if that is due within this frame. */
  #close(elapsed: number): void {
    const left = this.#timeLeft;
    const { fadeOut } = this.timing;
    if (left - elapsed > fadeOut + ROUNDING) return;
    const rising = this.fadeIn.length - this.fadeIn.elapsed;
    // It waits for a fade in that ends in time.
    const length = Math.min(fadeOut, rising < left ? left - rising : left);
    if (left - elapsed > length + ROUNDING) return;
    this.stage = fadeOut > 0 ? "closing" : "finished";
    if (fadeOut > 0) this.fadesOut = [{ elapsed: Math.max(0, elapsed - (left - length)), length }];
  }
}

function copyOf({ time, speed, weight, stage, fadeIn, fadesOut }: ClipProgress): ClipProgress {
  return { time, speed, weight, stage, fadeIn: { ...fadeIn }, fadesOut: fadesOut.map((fade) => ({ ...fade })) };
}

/** A fade starts and ends at rest, so that it gives hair no jerk. */
function ease(progress: number): number {
  return smoothstep(Math.max(0, Math.min(progress, 1)));
}
