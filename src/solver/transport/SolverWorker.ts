import { type Remote, transfer, wrap } from "comlink";
import { messageOf } from "../../support/text.js";
import type { Parcel } from "./parcel.js";
import type { SolverService } from "./SolverService.js";
import { type Thread, spawnWorker } from "./spawnWorker.js";

/**
 * A worker that owes an answer, and gives no sign of life in this many ticks on end, has hung. Counting ticks and not
 * time leaves out whatever stops this thread too: a breakpoint, a frozen tab, a sleeping machine, a long task.
 */
const MAX_SILENT_TICKS = 15;
/** The length of a watchdog's tick, in milliseconds. */
const TICK = 1000;

interface Waiter {
  resolve(): void;
  reject(error: Error): void;
}

/** A running solver worker: comlink for control, and a raw port for frames. */
export class SolverWorker {
  /** Called with each parcel that comes back by message. */
  onFrame: ((parcel: Parcel) => void) | undefined;
  /** Called once if the worker cannot start, dies or hangs. */
  onFailure: ((error: Error) => void) | undefined;
  /** Whether the worker has been given a batch and has not finished it. */
  hasBatch = (): boolean => false;

  readonly #control = new MessageChannel();
  readonly #frames = new MessageChannel();
  /** comlink's proxy, which is dropped at the end: it keeps its unanswered calls alive, and they keep this object. */
  #service: Remote<SolverService> | undefined;
  #thread: Thread | undefined;
  readonly #transferList: ArrayBuffer[] = [];
  readonly #waiters: Waiter[] = [];
  readonly #watchdog = setInterval(() => this.#tick(), TICK);
  #silentTicks = 0;
  /** Whether the worker has been given the kernel and has yet to answer. */
  #isStarting = false;
  #end: Error | undefined;

  /**
   * Starts the worker, and never throws. The worker's first message says that it is ready.
   *
   * @param module The kernel, which may still be on its way while the worker loads its script.
   */
  constructor(module: WebAssembly.Module | Promise<WebAssembly.Module>, url: URL | undefined) {
    this.#service = wrap<SolverService>(this.#control.port1);
    this.#frames.port1.onmessage = this.#onMessage;
    // In Node a port that is listened to keeps the process alive. Only the thread may, and only while it is awaited.
    for (const { port1 } of [this.#control, this.#frames]) (port1 as { unref?(): void }).unref?.();
    // Nor may the timer, which in a browser is only a number.
    (this.#watchdog as { unref?(): void }).unref?.();
    this.#start(module, url).then(
      () => this.#wake(),
      (error: unknown) => this.#fail(messageOf(error)),
    );
  }

  /** Any message is a sign of life, and so is a batch that was finished without one. */
  noteLife(): void {
    this.#silentTicks = 0;
  }

  post(parcel: Parcel): void {
    this.#transferList[0] = parcel.buffer;
    (this.#thread?.ownPort ?? this.#frames.port1).postMessage(parcel, this.#transferList);
  }

  serve(envelopes: readonly SharedArrayBuffer[]): void {
    this.#service?.serve(envelopes).catch((error: unknown) => this.#fail(messageOf(error)));
  }

  /** Resolves at the worker's next message. Rejects if the worker has ended, or ends first. */
  nextMessage(): Promise<void> {
    if (this.#end) return Promise.reject(this.#end);
    this.#thread?.hold(true);
    return new Promise((resolve, reject) => this.#waiters.push({ resolve, reject }));
  }

  dispose(): void {
    this.#stop(new Error("The physics worker was disposed."));
  }

  async #start(module: WebAssembly.Module | Promise<WebAssembly.Module>, url: URL | undefined): Promise<void> {
    const frames = this.#frames.port2;
    this.#thread = spawnWorker(url, this.#control.port2, (reason) => this.#fail(reason));
    this.#thread.hold(false);
    const { ownPort } = this.#thread;
    ownPort?.addEventListener("message", this.#onMessage);
    // A module that is there goes at once, so that it comes before any batch.
    const kernel = module instanceof Promise ? await module : module;
    this.#isStarting = true;
    await this.#service?.start(kernel, ownPort ? null : transfer(frames, [frames]));
    this.#isStarting = false;
    this.noteLife();
  }

  /** A `workerUrl` may be an app's script around ours, with messages of its own. */
  readonly #onMessage = ({ data }: MessageEvent<unknown>): void => {
    const isParcel = ArrayBuffer.isView(data);
    if (this.#end || (data !== null && !isParcel)) return;
    this.noteLife();
    if (isParcel) this.onFrame?.(data as Parcel);
    this.#wake();
  };

  #tick(): void {
    if (!this.#isStarting && !this.hasBatch()) this.noteLife();
    else if (++this.#silentTicks > MAX_SILENT_TICKS)
      this.#fail(`it did not answer within ${(MAX_SILENT_TICKS * TICK) / 1000} s`);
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
    this.#service = undefined;
    clearInterval(this.#watchdog);
    this.#control.port1.close();
    this.#frames.port1.close();
    this.#thread?.terminate();
    for (const waiter of this.#waiters.splice(0)) waiter.reject(reason);
  }
}
