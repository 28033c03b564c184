import { Envelope, Turn } from "./Envelope.js";
import type { SolverWorker } from "./SolverWorker.js";
import type { Transport } from "./Transport.js";

const NO_COMMANDS = new Int32Array(0);

/** Shares two envelopes, which take turns, with a worker that sleeps on them. A frame needs no message. */
export class SharedTransport implements Transport {
  readonly threading = "shared";
  onFailure: ((error: Error) => void) | undefined;
  readonly #worker: SolverWorker;
  #envelopes: readonly Envelope[] = [];
  /** The index of the envelope whose results are due next. */
  #oldest = 0;
  /** The batches that have been sent and not received. */
  #inFlight = 0;

  constructor(worker: SolverWorker) {
    this.#worker = worker;
    worker.onFailure = (error) => this.onFailure?.(error);
    // After results that did not fit, the worker rightly waits for larger envelopes.
    worker.hasBatch = () =>
      this.#envelopes.some(({ turn }) => turn === Turn.worker) && !this.#envelopes[this.#oldest].isOverfull;
  }

  hasRoomFor(words: number): boolean {
    return this.#inFlight < this.#envelopes.length && words <= this.#envelopes[0].capacity;
  }

  send(commands: Int32Array, resultWords: number): void {
    const words = Math.max(commands.length, resultWords);
    if (!this.hasRoomFor(words)) this.#replaceEnvelopes(words);
    const envelope = this.#envelopes[(this.#oldest + this.#inFlight++) & 1];
    this.#worker.noteLife();
    envelope.write(commands);
    envelope.handOver(Turn.worker);
  }

  receive(): Int32Array | undefined {
    const envelope = this.#envelopes[this.#oldest];
    if (this.#inFlight === 0 || envelope.turn !== Turn.main) return undefined;
    this.#oldest ^= 1;
    this.#inFlight--;
    if (!envelope.isOverfull) return envelope.read();
    // Reports have made the results too long, and the worker has stopped. No commands, in a larger envelope, ask for
    // them again, and the batch that waited behind them follows.
    const waiting = this.#inFlight > 0 ? this.#envelopes[this.#oldest].read() : undefined;
    this.#replaceEnvelopes(envelope.length);
    this.send(NO_COMMANDS, 0);
    if (waiting) this.send(waiting, 0);
    return undefined;
  }

  async finished(): Promise<void> {
    // The request comes before the test, so that a hand-back between the two is not missed.
    while (this.#inFlight > 0) {
      const envelope = this.#envelopes[this.#oldest];
      envelope.requestNotice();
      if (envelope.turn === Turn.main) return;
      await this.#worker.nextMessage();
    }
  }

  dispose(): void {
    this.#close();
    this.#worker.dispose();
  }

  #replaceEnvelopes(words: number): void {
    this.#close();
    this.#envelopes = [0, 1].map(() => new Envelope(new SharedArrayBuffer(Envelope.bytesFor(words))));
    this.#oldest = this.#inFlight = 0;
    this.#worker.serve(this.#envelopes.map(({ buffer }) => buffer));
  }

  #close(): void {
    for (const envelope of this.#envelopes) envelope.handOver(Turn.closed);
  }
}
