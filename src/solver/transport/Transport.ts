/**
 * Where the solver runs. All three give the same results, bit for bit.
 *
 * - `shared`: in a worker, through a `SharedArrayBuffer`. A page must be cross-origin isolated.
 * - `transfer`: in a worker, through a buffer that is handed back and forth. It needs no special headers.
 * - `inline`: on the calling thread.
 */
export type Threading = "shared" | "transfer" | "inline";

/** Takes one batch of commands at a time to a solver, and holds the back buffer that the solver writes. */
export interface Transport {
  readonly threading: Threading;
  /** Called once if the solver is lost: it cannot start, dies, hangs or traps. */
  onFailure: ((error: Error) => void) | undefined;
  /** Starts a batch. `resultWords` is how long its results will be, less any reports. */
  send(commands: Int32Array, resultWords: number): void;
  /** The results of the last batch if they are ready, as a view that holds until the next `send`. */
  receive(): Int32Array | undefined;
  /** Resolves when `receive` is worth calling. Rejects if the solver has failed or is disposed. */
  finished(): Promise<void>;
  dispose(): void;
}
