/** The batches that a solver can take down with it: the two that it has, and the one that is being filled. */
const LIVE_BATCHES = 3;

/** Counts the steps in a world's last batches. */
export class StepTally {
  /** The latest comes first. */
  readonly #batches = new Array<number>(LIVE_BATCHES).fill(0);
  readonly #steps = new Array<number>(LIVE_BATCHES).fill(0);

  add(batch: number): void {
    const batches = this.#batches;
    const steps = this.#steps;
    if (batch !== batches[0]) {
      for (let i = LIVE_BATCHES - 1; i > 0; i--) {
        batches[i] = batches[i - 1];
        steps[i] = steps[i - 1];
      }
      batches[0] = batch;
      steps[0] = 0;
    }
    steps[0]++;
  }

  /** The number of steps in later batches than this one. */
  after(batch: number): number {
    return this.#steps.reduce((sum, steps, i) => (this.#batches[i] > batch ? sum + steps : sum), 0);
  }

  clear(): void {
    this.#steps.fill(0);
  }
}
