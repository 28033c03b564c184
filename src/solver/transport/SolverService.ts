/** What the worker offers through comlink. Frames do not pass through here. */
export interface SolverService {
  /**
   * Starts the solver. From then on, each `ArrayBuffer` that arrives on `frames` is an envelope, which is sent back
   * with its results. A null on `frames` is a sign of life.
   */
  start(module: WebAssembly.Module, frames: MessagePort): void;
  /** Serves a shared envelope until it is closed. Notices that were asked for go out on `frames`. */
  serve(envelope: SharedArrayBuffer): void;
}
