/** What the worker offers through comlink. Frames do not pass through here. */
export interface SolverService {
  /**
   * Starts the solver. From then on, what arrives on `frames` is a parcel, which is sent back with its results. A null
   * on `frames` is a sign of life. Without that port, the worker's own takes its place.
   */
  start(module: WebAssembly.Module, frames: MessagePort | null): void;
  /**
   * Serves two shared envelopes in turn, until they are closed or results do not fit. An envelope with no commands gets
   * the last results again. Notices that were asked for go out on `frames`.
   */
  serve(envelopes: readonly SharedArrayBuffer[]): void;
}
