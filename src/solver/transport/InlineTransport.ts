import { messageOf } from "../../support/text.js";
import type { SolverHost } from "../SolverHost.js";
import type { Transport } from "./Transport.js";

/** Solves at once. The results still wait in the back buffer for the next swap, as a worker's would. */
export class InlineTransport implements Transport {
  readonly threading = "inline";
  onFailure: ((error: Error) => void) | undefined;
  readonly #host: SolverHost;
  #back: Int32Array | undefined;

  constructor(host: SolverHost) {
    this.#host = host;
  }

  hasRoomFor(): boolean {
    return false;
  }

  send(commands: Int32Array): void {
    try {
      this.#back = this.#host.execute(commands);
    } catch (cause) {
      this.#back = undefined;
      this.onFailure?.(new Error(`The physics solver failed: ${messageOf(cause)}`, { cause }));
    }
  }

  receive(): Int32Array | undefined {
    return this.#back;
  }

  finished(): Promise<void> {
    return Promise.resolve();
  }

  dispose(): void {
    // The host is ordinary memory, which the garbage collector takes.
  }
}
