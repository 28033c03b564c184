import { Envelope, Turn } from "./Envelope.js";
import type { SolverWorker } from "./SolverWorker.js";
import type { Transport } from "./Transport.js";

/** Shares one buffer with a worker that sleeps on it. A frame needs no message. */
export class SharedTransport implements Transport {
  readonly threading = "shared";
  readonly #worker: SolverWorker;
  #envelope: Envelope<SharedArrayBuffer> | undefined;

  constructor(worker: SolverWorker) {
    this.#worker = worker;
  }

  send(commands: Int32Array, resultWords: number): void {
    const words = Math.max(commands.length, resultWords);
    if (!this.#envelope || this.#envelope.capacity < words) {
      this.#envelope?.handOver(Turn.closed);
      this.#envelope = new Envelope(new SharedArrayBuffer(Envelope.bytesFor(words)));
      this.#worker.serve(this.#envelope.buffer);
    }
    this.#envelope.write(commands);
    this.#envelope.handOver(Turn.worker);
  }

  receive(): Int32Array | undefined {
    return this.#envelope?.turn === Turn.main ? this.#envelope.read() : undefined;
  }

  async finished(): Promise<void> {
    // The request comes before the test, so that a hand-back between the two is not missed.
    for (let envelope = this.#envelope; envelope; envelope = this.#envelope) {
      envelope.requestNotice();
      if (envelope.turn === Turn.main) return;
      await this.#worker.nextMessage();
    }
  }

  dispose(): void {
    this.#envelope?.handOver(Turn.closed);
    this.#worker.dispose();
  }
}
