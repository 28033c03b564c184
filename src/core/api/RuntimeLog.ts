import type { Log, Remarks } from "../../support/Log.js";
import { messageOf } from "../../support/text.js";

/** A runtime's log. It writes faults always, and remarks on files once it is enabled, as babylon-mmd does. */
export class RuntimeLog implements Log {
  enabled = false;
  /** Tells the app of a fault. */
  onFault: ((error: Error) => void) | undefined;
  readonly #output: Remarks;
  readonly #listenerName: string;

  /** @param listenerName Begins the report of an `onFault` that throws. */
  constructor(output: Remarks, listenerName: string) {
    this.#output = output;
    this.#listenerName = listenerName;
  }

  log(message: string): void {
    if (this.enabled) this.#output.log(message);
  }

  warn(message: string): void {
    if (this.enabled) this.#output.warn(message);
  }

  error(message: string): void {
    if (this.enabled) this.#output.error(message);
  }

  fault(error: Error, isRepeat = false): void {
    if (!isRepeat) this.#output.error(error.message);
    try {
      this.onFault?.(error);
    } catch (second) {
      this.#output.error(`${this.#listenerName} threw: ${messageOf(second)}`);
    }
  }
}
