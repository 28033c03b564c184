import { FRAME } from "../../scenes/harness/headless.js";

/** The ticks of a 60 Hz screen. As on a real one, a frame that overruns waits for the next tick. */
export class Display {
  #tick = performance.now();

  /** Resolves with the time from the last tick that was met to this one (ms). */
  async nextFrame(): Promise<number> {
    const length = FRAME * Math.max(1, Math.ceil((performance.now() - this.#tick) / FRAME));
    this.#tick += length;
    await new Promise((resolve) => setTimeout(resolve, this.#tick - performance.now()));
    return length;
  }
}
