import { DRAG_PAUSE, PRE_ROLL_SPACING } from "./tolerances.js";
import type { WorldFrame } from "./WorldFrame.js";

/** After a near leap only the anchors of chains can call for a reset. After a far one, any anchor can. */
export type Leap = "near" | "far";

/** What a snapshot holds of a `ResetSchedule`. */
export interface SavedResets {
  readonly awaitsReset: boolean;
  /** That reset is to forget everything. */
  readonly awaitsRestart?: boolean;
  /** The animation has leapt since the last frame. */
  readonly hasLeapt: boolean;
  readonly hasLeaptFar?: boolean;
}

/** Decides when one rig's resets are made. A pre-roll costs 90 steps, so a drag of the timeline must not take one a frame. */
export class ResetSchedule {
  /** The batch that holds the last reset, or Infinity while one is due. */
  batch = Infinity;
  isDue = true;
  /** The leap that no frame has judged yet. */
  leap: Leap | null = null;
  /** Whether the reset that is due, or provisional, is to forget everything. */
  isRestart = false;
  /** The last reset was made only for a frame of no length to show. The next frame with any time makes it again. */
  isProvisional = false;
  /** The batch that holds the last pre-roll. */
  #preRollBatch = 0;
  /** Whether only leaps have asked for the reset that is due. */
  #isAutomatic = false;
  /** The frames for which the reset that is due still waits, and those for which a new automatic one would. */
  #wait = 0;
  #cooldown = 0;

  reportLeap(leap: Leap): void {
    if (this.leap !== "far") this.leap = leap;
  }

  request(isAutomatic: boolean): void {
    this.#isAutomatic = isAutomatic && (this.#isAutomatic || !this.isDue);
    this.#wait = this.#isAutomatic ? Math.max(this.#wait, this.#cooldown) : 0;
    this.batch = Infinity;
    this.isDue = true;
    this.isProvisional = false;
  }

  /** Counts a frame, once its leap has been judged. A frame of no length leaves one that moved nothing to the next. */
  advance({ isInstant, isStepped }: WorldFrame): void {
    if (this.#cooldown > 0) this.#cooldown--;
    if (this.#wait > 0) this.#wait = isStepped ? 0 : Math.max(this.#wait - 1, this.leap === null ? 0 : DRAG_PAUSE);
    if (!isInstant || this.isDue) this.leap = null;
  }

  /** Says whether the reset that is due is made now, in this batch. */
  admit(batch: number, isInstant: boolean): boolean {
    // An app that resets in every frame must not pile up pre-rolls for a busy worker.
    if (this.#wait > 0 || this.#preRollBatch === batch) return false;
    this.batch = this.#preRollBatch = batch;
    this.isDue = false;
    this.isProvisional = isInstant;
    this.isRestart &&= isInstant;
    if (this.#isAutomatic) this.#cooldown = PRE_ROLL_SPACING;
    return true;
  }

  save(): SavedResets {
    return {
      awaitsReset: this.isDue || this.isProvisional,
      awaitsRestart: this.isRestart,
      hasLeapt: this.leap !== null,
      hasLeaptFar: this.leap === "far",
    };
  }

  /** @param batch The one that gives the solver the saved state. */
  restore({ awaitsReset, awaitsRestart = false, hasLeapt, hasLeaptFar }: SavedResets, batch: number): void {
    this.batch = awaitsReset ? Infinity : batch;
    this.isDue = awaitsReset;
    this.isRestart = awaitsReset && awaitsRestart;
    this.leap = hasLeaptFar ? "far" : hasLeapt ? "near" : null;
    this.isProvisional = this.#isAutomatic = false;
    this.#wait = this.#cooldown = 0;
  }
}
