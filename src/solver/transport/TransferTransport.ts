import { packCommands } from "./parcel.js";
import type { SolverWorker } from "./SolverWorker.js";
import type { Transport } from "./Transport.js";

/** Hands two buffers, which take turns, back and forth by message. Results arrive between tasks, so never within a frame. */
export class TransferTransport implements Transport {
  readonly threading = "transfer";
  onFailure: ((error: Error) => void) | undefined;
  readonly #worker: SolverWorker;
  /** The results that each buffer last came back with. One that is away is empty. */
  readonly #parcels = [new Int32Array(0), new Int32Array(0)];
  /** The index of the parcel whose results are due next. */
  #oldest = 0;
  /** The batches that have been sent and not received, and how many of those have come back. */
  #inFlight = 0;
  #arrived = 0;

  constructor(worker: SolverWorker) {
    this.#worker = worker;
    worker.onFrame = (parcel) => (this.#parcels[(this.#oldest + this.#arrived++) & 1] = parcel);
    worker.onFailure = (error) => this.onFailure?.(error);
    worker.hasBatch = () => this.#arrived < this.#inFlight;
  }

  hasRoomFor(): boolean {
    return this.#inFlight < this.#parcels.length;
  }

  send(commands: Int32Array): void {
    this.#worker.post(packCommands(this.#parcels[(this.#oldest + this.#inFlight++) & 1], commands));
  }

  receive(): Int32Array | undefined {
    if (this.#arrived === 0) return undefined;
    const results = this.#parcels[this.#oldest];
    this.#oldest ^= 1;
    this.#inFlight--;
    this.#arrived--;
    return results;
  }

  async finished(): Promise<void> {
    if (this.#arrived === 0 && this.#inFlight > 0) await this.#worker.nextMessage();
  }

  dispose(): void {
    this.#worker.dispose();
  }
}
