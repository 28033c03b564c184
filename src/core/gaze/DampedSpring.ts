/** A spring or a focus that is this near its goal, in radians or as a share, has arrived. No f32 can show the rest. */
export const REST_TOLERANCE = 1e-9;

/** A critically damped spring. Its step is the exact solution, so the frame rate does not change its path. Its public fields are its state. */
export class DampedSpring {
  value = 0;
  /** The value that the spring pulls towards. */
  goal = 0;
  /** The change of `value` in one time constant. */
  velocity = 0;
  readonly #timeConstant: number;

  /** @param timeConstant In milliseconds. With 0 the spring is always at its goal. */
  constructor(timeConstant: number) {
    this.#timeConstant = timeConstant;
  }

  get isAtRest(): boolean {
    return this.value === this.goal && this.velocity === 0;
  }

  /** Puts the spring at its goal, at rest. */
  snapToGoal(): void {
    this.value = this.goal;
    this.velocity = 0;
  }

  /** Moves the spring on by a frame (ms). It takes an object, since a number that is passed by itself may be boxed. */
  advance({ deltaTime }: { readonly deltaTime: number }): void {
    const offset = this.value - this.goal;
    if (this.#timeConstant === 0 || Math.abs(offset) + Math.abs(this.velocity) < REST_TOLERANCE)
      return this.snapToGoal();
    const time = deltaTime / this.#timeConstant;
    const decay = Math.exp(-time);
    const drift = (this.velocity + offset) * time;
    this.value = this.goal + (offset + drift) * decay;
    this.velocity = (this.velocity - drift) * decay;
  }
}
