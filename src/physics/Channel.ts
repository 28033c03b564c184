import { type Kernel, WORD_BYTES } from "../wasm/Kernel.js";
import { IdPool } from "./IdPool.js";
import { Packet } from "./Packet.js";
import type { Transport } from "./transport/Transport.js";

interface ResultSource {
  readonly resultBytes: number;
}

/**
 * The main thread's end of the way to one solver. Commands gather in `queue` and leave in numbered batches, one at a
 * time. The solver writes each batch's results to the transport's back buffer, and `swap` makes them the `front`.
 */
export class Channel {
  readonly kernel: Kernel;
  readonly transport: Transport;
  readonly queue: Packet;
  readonly front: Packet;
  readonly #worldIds = new IdPool();
  readonly #worlds: (ResultSource | undefined)[] = [];
  #sentBatch = 0;
  #frontBatch = 0;
  /** The last `submit` found the solver busy. */
  #isHeldBack = false;

  constructor(kernel: Kernel, transport: Transport) {
    this.kernel = kernel;
    this.transport = transport;
    this.queue = new Packet(kernel);
    this.front = new Packet(kernel);
  }

  /** The batch that commands queued now will leave in. */
  get openBatch(): number {
    return this.#sentBatch + 1;
  }

  /** The last batch whose effect the front buffer shows. */
  get frontBatch(): number {
    return this.#frontBatch;
  }

  openWorld(world: ResultSource): number {
    const id = this.#worldIds.take();
    this.#worlds[id] = world;
    return id;
  }

  closeWorld(id: number): void {
    this.#worlds[id] = undefined;
    this.#worldIds.giveBack([id]);
  }

  /** Makes the back buffer the front, if the solver has finished with it. Never waits. */
  swap(): void {
    const back = this.#frontBatch < this.#sentBatch ? this.transport.receive() : undefined;
    if (!back) return;
    this.front.write(back);
    this.#frontBatch = this.#sentBatch;
  }

  /** Sends the queue, unless the last batch has yet to be swapped in: then it keeps for the next call. */
  submit(): void {
    if (this.queue.isEmpty) return;
    this.#isHeldBack = this.#frontBatch < this.#sentBatch;
    if (this.#isHeldBack) return;
    let bytes = 0;
    for (let id = 0; id < this.#worlds.length; id++)
      bytes += this.#worlds[id]?.resultBytes ?? this.kernel.exports.resultBytes(0, 0, 0);
    this.transport.send(this.queue.read(), bytes / WORD_BYTES);
    this.queue.clear();
    this.#sentBatch++;
  }

  /** Resolves once the front buffer shows every command for which `submit` has been called. */
  async catchUp(): Promise<void> {
    while (this.#frontBatch < this.#sentBatch || this.#isHeldBack) {
      if (this.#isHeldBack) this.submit();
      await this.transport.finished();
      this.swap();
    }
  }
}
