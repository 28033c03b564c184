/**
 * Where the solver runs. All three give the same results, bit for bit.
 *
 * - `shared`: in a worker, through a `SharedArrayBuffer`. A page must be cross-origin isolated.
 * - `transfer`: in a worker, through buffers that are handed back and forth. It needs no special headers.
 * - `inline`: on the calling thread.
 */
export type Threading = "shared" | "transfer" | "inline";

/** Takes batches of commands to a solver, in order, and holds the back buffers that the solver writes. */
export interface Transport {
  readonly threading: Threading;
  /** Called once if the solver is lost: it cannot start, dies, hangs or traps. */
  onFailure: ((error: Error) => void) | undefined;
  /** Whether a batch whose commands and results are at most this long can wait behind one that has not been received. */
  hasRoomFor(words: number): boolean;
  /** Starts a batch, if all have been received or there is room. `resultWords` is how long its results will be, less any reports. */
  send(commands: Int32Array, resultWords: number): void;
  /** Takes the results of the oldest batch if they are ready, as a view that holds until the next `send`. */
  receive(): Int32Array | undefined;
  /** Resolves when `receive` is worth calling. Rejects if the solver has failed or is disposed. */
  finished(): Promise<void>;
  dispose(): void;
}
