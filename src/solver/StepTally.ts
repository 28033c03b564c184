/** Counts the steps in a world's last two batches, which are all that a solver can take down with it. */
export class StepTally {
  #batch = 0;
  #steps = 0;
  #earlierBatch = 0;
  #earlierSteps = 0;

  add(batch: number): void {
    if (batch !== this.#batch) {
      this.#earlierBatch = this.#batch;
      this.#earlierSteps = this.#steps;
      this.#batch = batch;
      this.#steps = 0;
    }
    this.#steps++;
  }

  /** The number of steps in later batches than this one. */
  after(batch: number): number {
    return (this.#batch > batch ? this.#steps : 0) + (this.#earlierBatch > batch ? this.#earlierSteps : 0);
  }

  clear(): void {
    this.#steps = this.#earlierSteps = 0;
  }
}
