import { Envelope } from "./Envelope.js";
import type { SolverWorker } from "./SolverWorker.js";
import type { Transport } from "./Transport.js";

/** Hands one buffer back and forth by message. Its results arrive between tasks, so never within a frame. */
export class TransferTransport implements Transport {
  readonly threading = "transfer";
  onFailure: ((error: Error) => void) | undefined;
  readonly #worker: SolverWorker;
  /** The envelope, or undefined while the worker has it. */
  #envelope: Envelope<ArrayBuffer> | undefined = new Envelope(new ArrayBuffer(Envelope.bytesFor(0)));

  constructor(worker: SolverWorker) {
    this.#worker = worker;
    worker.onFrame = (buffer) => (this.#envelope = new Envelope(buffer));
    worker.onFailure = (error) => this.onFailure?.(error);
    worker.hasBatch = () => !this.#envelope;
  }

  send(commands: Int32Array, resultWords: number): void {
    const words = Math.max(commands.length, resultWords);
    let envelope = this.#envelope;
    if (!envelope || envelope.capacity < words) envelope = new Envelope(new ArrayBuffer(Envelope.bytesFor(words)));
    envelope.write(commands);
    this.#envelope = undefined;
    this.#worker.post(envelope.buffer);
  }

  receive(): Int32Array | undefined {
    return this.#envelope?.read();
  }

  async finished(): Promise<void> {
    if (!this.#envelope) await this.#worker.nextMessage();
  }

  dispose(): void {
    this.#worker.dispose();
  }
}
