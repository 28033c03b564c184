import { Envelope } from "./Envelope.js";
import type { SolverWorker } from "./SolverWorker.js";
import type { Transport } from "./Transport.js";

/** Hands two envelopes, which take turns, back and forth by message. Results arrive between tasks, so never within a frame. */
export class TransferTransport implements Transport {
  readonly threading = "transfer";
  onFailure: ((error: Error) => void) | undefined;
  readonly #worker: SolverWorker;
  readonly #envelopes = [0, 1].map(() => new Envelope(new ArrayBuffer(Envelope.bytesFor(0))));
  /** The index of the envelope whose results are due next. */
  #oldest = 0;
  /** The batches that have been sent and not received, and how many of those have come back. */
  #inFlight = 0;
  #arrived = 0;

  constructor(worker: SolverWorker) {
    this.#worker = worker;
    worker.onFrame = (buffer) => this.#envelopes[(this.#oldest + this.#arrived++) & 1].adopt(buffer);
    worker.onFailure = (error) => this.onFailure?.(error);
    worker.hasBatch = () => this.#arrived < this.#inFlight;
  }

  hasRoomFor(): boolean {
    return this.#inFlight < this.#envelopes.length;
  }

  send(commands: Int32Array, resultWords: number): void {
    const words = Math.max(commands.length, resultWords);
    const envelope = this.#envelopes[(this.#oldest + this.#inFlight++) & 1];
    if (envelope.capacity < words) envelope.adopt(new ArrayBuffer(Envelope.bytesFor(words)));
    envelope.write(commands);
    this.#worker.post(envelope.buffer);
  }

  receive(): Int32Array | undefined {
    if (this.#arrived === 0) return undefined;
    const envelope = this.#envelopes[this.#oldest];
    this.#oldest ^= 1;
    this.#inFlight--;
    this.#arrived--;
    return envelope.read();
  }

  async finished(): Promise<void> {
    if (this.#arrived === 0 && this.#inFlight > 0) await this.#worker.nextMessage();
  }

  dispose(): void {
    this.#worker.dispose();
  }
}
