/** Hands out small integers, and reuses those given back. */
export class IdPool {
  readonly #free: number[] = [];
  #size = 0;

  /** One more than the largest id ever taken. */
  get size(): number {
    return this.#size;
  }

  take(): number {
    return this.#free.pop() ?? this.#size++;
  }

  /** Ids given back together come out again in rising order, so a rig that is built anew behaves as it did before. */
  giveBack(ids: readonly number[]): void {
    for (const id of ids) this.#free.push(id);
    this.#free.sort((a, b) => b - a);
  }
}
