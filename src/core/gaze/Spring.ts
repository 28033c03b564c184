/** A critically damped spring. Its step is the exact solution, so the frame rate does not change its path. */
export class Spring {
  value = 0;
  #velocity = 0;
  readonly #timeConstant: number;

  /** @param timeConstant In milliseconds. With 0 it is always at its goal. */
  constructor(timeConstant: number) {
    this.#timeConstant = timeConstant;
  }

  rest(value: number): void {
    this.value = value;
    this.#velocity = 0;
  }

  follow(goal: number, deltaTime: number): void {
    if (this.#timeConstant === 0) return this.rest(goal);
    const time = deltaTime / this.#timeConstant;
    const decay = Math.exp(-time);
    const offset = this.value - goal;
    const drift = (this.#velocity + offset) * time;
    this.value = goal + (offset + drift) * decay;
    this.#velocity = (this.#velocity - drift) * decay;
  }
}
