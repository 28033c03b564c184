import { type Kernel, WORD_BYTES } from "../wasm/Kernel.js";
import { IdPool } from "./IdPool.js";
import { Packet } from "./Packet.js";
import type { Transport } from "./transport/Transport.js";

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
  /** The body ids of each world, which decide how large the results are. */
  readonly #bodyIds: (IdPool | undefined)[] = [];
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

  openWorld(bodyIds: IdPool): number {
    const id = this.#worldIds.take();
    this.#bodyIds[id] = bodyIds;
    return id;
  }

  closeWorld(id: number): void {
    this.#bodyIds[id] = undefined;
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
    let bodies = 0;
    for (let id = 0; id < this.#bodyIds.length; id++) bodies += this.#bodyIds[id]?.size ?? 0;
    const resultWords = this.kernel.exports.resultBytes(this.#worldIds.size, bodies) / WORD_BYTES;
    this.transport.send(this.queue.read(), resultWords);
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
