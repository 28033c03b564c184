import type { SavedClock } from "./savedRigWorld.js";

/** Times this near (s) are the same. Without it, 1000 / 60 ms would now and then fall just short of a step. */
const SLACK = 1e-6;

/** Velocities are divided by a frame's length, so one of up to this (s), which is only rounding, is no time. */
export const NO_TIME = 2 * SLACK;

/** A frame may be shown this share of a step past the last result, so that jitter alone takes no step early. */
const OVERHANG = 0.05;

/** Anchors are guessed at most this many steps past a frame, which covers 20 Hz. */
const LONGEST_GUESS = 3;

/**
 * Fixed steps under frames of any length. A step starts at `nextStep`, takes its anchors' poses at that time, and
 * leaves the dynamic bodies one step later. A frame shows the steps of the frames before it, so each frame takes all
 * that the next one is expected to need. At one frame to a step, that is the step that starts with the frame itself.
 */
export class StepClock {
  /** Seconds of simulation at this frame, and at the last. */
  now = 0;
  before = 0;
  nextStep: number;
  /** Steps that start up to this time are due. */
  horizon = 0;
  /** The lengths of the last frames, the latest first. */
  readonly lengths = new Float64Array(4);

  constructor(timeStep: number) {
    this.nextStep = timeStep;
  }

  get isStepDue(): boolean {
    return this.nextStep <= this.horizon;
  }

  /** Counting the next one, which must be due. */
  stepsDue(timeStep: number): number {
    return 1 + Math.floor((this.horizon - this.nextStep) / timeStep);
  }

  /** How far between the last frame and this one the next step starts: above 1 if it starts after this one. */
  get stepFraction(): number {
    return this.nextStep === this.now ? 1 : (this.nextStep - this.before) / (this.now - this.before);
  }

  /** The share of the next step's forces that the frames up to this time give. A step takes those of the `timeStep` before it. */
  coveredAt(time: number, timeStep: number): number {
    return Math.max(0, 1 - (this.nextStep - time) / timeStep);
  }

  /** Goes back to 0, as a new clock. Returns by how much that has put the steps' times back (s). */
  restart(timeStep: number): number {
    const shift = this.nextStep - timeStep;
    this.now = this.before = this.horizon = 0;
    this.nextStep = timeStep;
    this.lengths.fill(0);
    return shift;
  }

  /**
   * Moves on by a frame. Time that would make more than `mostSteps` due is dropped.
   *
   * @param looksAhead Whether to take the steps that the next frame is expected to need.
   */
  advance(seconds: number, timeStep: number, mostSteps: number, looksAhead = true): void {
    this.before = this.now;
    const wanted = this.now + seconds;
    const steps = Math.round((wanted - this.nextStep) / timeStep);
    // Landing exactly on a step's start lets a steady 60 Hz run without any interpolation.
    let onStep = this.nextStep;
    for (let step = 0; step < steps && step < mostSteps; step++) onStep += timeStep;
    const isOnStep = steps >= 0 && Math.abs(wanted - onStep) < SLACK;
    const limit = this.nextStep + mostSteps * timeStep - SLACK;
    const reached = Math.min(isOnStep ? onStep : wanted, limit);
    if (reached - this.before <= NO_TIME) return;
    this.now = reached;
    const ahead = Math.min(this.#expectAfter(seconds), LONGEST_GUESS * timeStep) - OVERHANG * timeStep;
    this.horizon = Math.min(reached + (looksAhead ? Math.max(0, ahead) : 0), limit);
  }

  save(): SavedClock {
    const { now, nextStep, horizon, lengths } = this;
    return { now, nextStep, horizon, lengths: [lengths[0], lengths[1], lengths[2], lengths[3]] };
  }

  restore({ now, nextStep, horizon, lengths }: SavedClock): void {
    this.now = this.before = now;
    this.nextStep = nextStep;
    this.horizon = horizon;
    this.lengths.set(lengths);
  }

  /** Notes a frame's length, and returns the next one's: the second longest of late, so that one stall is no trend. */
  #expectAfter(seconds: number): number {
    const { lengths } = this;
    let longest = 0;
    let second = 0;
    for (let i = lengths.length - 1; i >= 0; i--) {
      const length = (lengths[i] = i > 0 ? lengths[i - 1] : seconds);
      if (length > second) second = length < longest ? length : longest;
      if (length > longest) longest = length;
    }
    return second;
  }
}
