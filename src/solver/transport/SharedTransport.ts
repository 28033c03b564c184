import { Envelope, Turn } from "./Envelope.js";
import type { SolverWorker } from "./SolverWorker.js";
import type { Transport } from "./Transport.js";

const NO_COMMANDS = new Int32Array(0);

/** Shares one buffer with a worker that sleeps on it. A frame needs no message. */
export class SharedTransport implements Transport {
  readonly threading = "shared";
  onFailure: ((error: Error) => void) | undefined;
  readonly #worker: SolverWorker;
  #envelope: Envelope<SharedArrayBuffer> | undefined;

  constructor(worker: SolverWorker) {
    this.#worker = worker;
    worker.onFailure = (error) => this.onFailure?.(error);
    worker.hasBatch = () => this.#envelope?.turn === Turn.worker;
  }

  send(commands: Int32Array, resultWords: number): void {
    const words = Math.max(commands.length, resultWords);
    if (!this.#envelope || this.#envelope.capacity < words) {
      this.#envelope?.handOver(Turn.closed);
      this.#envelope = new Envelope(new SharedArrayBuffer(Envelope.bytesFor(words)));
      this.#worker.serve(this.#envelope.buffer);
    }
    this.#worker.noteLife();
    this.#envelope.write(commands);
    this.#envelope.handOver(Turn.worker);
  }

  receive(): Int32Array | undefined {
    const envelope = this.#envelope;
    if (envelope?.turn !== Turn.main) return undefined;
    if (envelope.length <= envelope.capacity) return envelope.read();
    // Reports have made the results too long. No commands, in a larger envelope, ask for them again.
    this.send(NO_COMMANDS, envelope.length);
    return undefined;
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
