/** Times this near (s) are the same. Without it, 1000 / 60 ms would now and then fall just short of a step. */
const SLACK = 1e-6;

/**
 * Fixed steps under frames of any length. A step starts at `nextStep` and takes its anchors' poses at that time, so
 * it can run as soon as a frame has reached it; it leaves the dynamic bodies one step later, ready for the next frame.
 */
export class StepClock {
  /** Seconds of simulation at this frame, and at the last. */
  now = 0;
  before = 0;
  nextStep: number;

  constructor(timeStep: number) {
    this.nextStep = timeStep;
  }

  get isStepDue(): boolean {
    return this.nextStep <= this.now;
  }

  /** How far between the last frame and this one the next step starts. */
  get stepFraction(): number {
    return this.nextStep < this.now ? (this.nextStep - this.before) / (this.now - this.before) : 1;
  }

  /** Moves on by a frame. Time that would make more than `mostSteps` due is dropped. */
  advance(seconds: number, timeStep: number, mostSteps: number): void {
    this.before = this.now;
    const wanted = this.now + seconds;
    const steps = Math.round((wanted - this.nextStep) / timeStep);
    // Landing exactly on a step's start lets a steady 60 Hz run without any interpolation.
    let onStep = this.nextStep;
    for (let step = 0; step < Math.min(steps, mostSteps); step++) onStep += timeStep;
    const isOnStep = steps >= 0 && Math.abs(wanted - onStep) < SLACK;
    const limit = this.nextStep + mostSteps * timeStep - SLACK;
    const reached = Math.min(isOnStep ? onStep : wanted, limit);
    // Velocities are divided by a frame's length, so one that is only rounding or slack must be no frame at all.
    if (reached - this.before > 2 * SLACK) this.now = reached;
  }
}
