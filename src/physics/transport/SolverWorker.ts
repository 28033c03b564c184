import { type Remote, transfer, wrap } from "comlink";
import { messageOf } from "../../support/text.js";
import type { SolverService } from "./SolverService.js";
import { type Thread, spawnWorker } from "./spawnWorker.js";

/** A worker that has not answered by then (ms) is taken never to start. */
const START_TIMEOUT = 15_000;

interface Waiter {
  resolve(): void;
  reject(error: Error): void;
}

/** A running solver worker: comlink for control, and a raw port for frames. */
export class SolverWorker {
  /** Called with each message from the worker's frame port. */
  onFrame: ((data: unknown) => void) | undefined;
  /** Called once if the worker dies. */
  onFailure: ((error: Error) => void) | undefined;

  readonly #control = new MessageChannel();
  readonly #frames = new MessageChannel();
  readonly #service: Remote<SolverService>;
  #thread: Thread | undefined;
  readonly #waiters: Waiter[] = [];
  #end: Error | undefined;

  /** Starts it, and never throws. Its first message says that it is ready. */
  constructor(module: WebAssembly.Module, url: URL | undefined) {
    this.#service = wrap<SolverService>(this.#control.port1);
    this.#frames.port1.onmessage = (event) => {
      this.onFrame?.(event.data);
      this.#wake();
    };
    // In Node a port that is listened to keeps the process alive. Only the thread may, and only while it is awaited.
    for (const { port1 } of [this.#control, this.#frames]) (port1 as { unref?(): void }).unref?.();
    const timeout = setTimeout(() => this.#fail(`it did not answer within ${START_TIMEOUT / 1000} s`), START_TIMEOUT);
    timeout.unref?.();
    this.#start(module, url).then(
      () => (clearTimeout(timeout), this.#wake()),
      (error: unknown) => this.#fail(messageOf(error)),
    );
  }

  post(envelope: ArrayBuffer): void {
    this.#frames.port1.postMessage(envelope, [envelope]);
  }

  serve(envelope: SharedArrayBuffer): void {
    if (!this.#end) this.#service.serve(envelope).catch((error: unknown) => this.#fail(messageOf(error)));
  }

  /** Rejects if the worker has ended, or ends first. */
  nextMessage(): Promise<void> {
    if (this.#end) return Promise.reject(this.#end);
    this.#thread?.hold(true);
    return new Promise((resolve, reject) => this.#waiters.push({ resolve, reject }));
  }

  dispose(): void {
    this.#stop(new Error("The physics worker was disposed."));
  }

  async #start(module: WebAssembly.Module, url: URL | undefined): Promise<void> {
    const frames = this.#frames.port2;
    this.#thread = spawnWorker(url, this.#control.port2, (reason) => this.#fail(reason));
    this.#thread.hold(false);
    await this.#service.start(module, transfer(frames, [frames]));
  }

  #wake(): void {
    if (this.#waiters.length === 0) return;
    this.#thread?.hold(false);
    for (const waiter of this.#waiters.splice(0)) waiter.resolve();
  }

  #fail(reason: string): void {
    if (this.#end) return;
    const error = new Error(`The physics worker failed: ${reason}`);
    this.#stop(error);
    this.onFailure?.(error);
  }

  #stop(reason: Error): void {
    if (this.#end) return;
    this.#end = reason;
    this.#control.port1.close();
    this.#frames.port1.close();
    this.#thread?.terminate();
    for (const waiter of this.#waiters.splice(0)) waiter.reject(reason);
  }
}
