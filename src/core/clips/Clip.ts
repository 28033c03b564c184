import * as is from "../../support/checks.js";
import { neverProxy } from "../../support/reactivity.js";
import { checkFade, checkSpeed } from "./ClipOptions.js";
import type { PlayingClip } from "./PlayingClip.js";

/** What a clip needs of its model. */
export interface ClipOwner {
  checkAlive(): void;
  /** Hears that the app has changed a clip. */
  noteChange(clip: PlayingClip): void;
  /** Removes the clips that have faded out. */
  sweep(): void;
}

/**
 * A motion that `model.play` has started. Times are in milliseconds. A change shows in the next frame, and does nothing
 * once the clip has ended.
 */
export class Clip {
  static {
    neverProxy(this);
  }

  readonly #playing: PlayingClip;
  readonly #owner: ClipOwner;

  /** @internal */
  constructor(playing: PlayingClip, owner: ClipOwner) {
    this.#playing = playing;
    this.#owner = owner;
  }

  /** The name that the motion was loaded under. */
  get name(): string {
    return this.#playing.tracks.motion.keyframes.name;
  }

  get layer(): number {
    return this.#playing.layer;
  }

  /** The motion's length at a speed of 1. A pose has 0. */
  get duration(): number {
    return this.#playing.clock.duration;
  }

  /**
   * Resolves when the clip ends: to true if it has played to its end, and to false once it has been stopped or replaced
   * and has faded out, or its model is destroyed. It never rejects.
   */
  get ended(): Promise<boolean> {
    return this.#playing.ended;
  }

  /** The clip's place in its motion, from 0 to `duration`. */
  get time(): number {
    return this.#playing.clock.time;
  }

  set time(time: number) {
    this.#set("time", is.quantity(this.duration, "ms"), time);
  }

  get speed(): number {
    return this.#playing.clock.speed;
  }

  set speed(speed: number) {
    this.#set("speed", checkSpeed, speed);
  }

  /** From 0 to 1. Fades multiply it, and leave it as it is. */
  get weight(): number {
    return this.#playing.clock.weight;
  }

  set weight(weight: number) {
    this.#set("weight", is.share, weight);
  }

  /** Fades the clip out over this long, which by default is its `fadeOut`. */
  stop(fade: number = this.#playing.clock.timing.fadeOut): void {
    this.#owner.checkAlive();
    checkFade("A clip's fade", fade);
    if (this.#playing.hasEnded) return;
    this.#playing.clock.stop(fade);
    this.#owner.sweep();
  }

  #set(field: "time" | "speed" | "weight", check: is.Check<number>, value: number): void {
    this.#owner.checkAlive();
    check(FIELD_NAMES[field], value);
    const playing = this.#playing;
    if (playing.hasEnded || playing.clock[field] === value) return;
    playing.clock[field] = value;
    this.#owner.noteChange(playing);
  }
}

const FIELD_NAMES = { time: "A clip's time", speed: "A clip's speed", weight: "A clip's weight" };
