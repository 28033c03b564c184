/** What the worker offers through comlink. Frames do not pass through here. */
export interface SolverService {
  /**
   * Starts the solver. From then on, each `ArrayBuffer` that arrives on `frames` is an envelope, which is sent back
   * with its results. A null on `frames` is a sign of life.
   */
  start(module: WebAssembly.Module, frames: MessagePort): void;
  /**
   * Serves two shared envelopes in turn, until they are closed or results do not fit. An envelope with no commands gets
   * the last results again. Notices that were asked for go out on `frames`.
   */
  serve(envelopes: readonly SharedArrayBuffer[]): void;
}
