import type { Runner } from "./Runner.js";

/** Mean milliseconds for a frame. Drawing is no part of them. */
export interface FrameTimes {
  readonly main: number;
  readonly worker: number | undefined;
}

/** Runs a runtime's frames, and times them. A browser's clock is too coarse for one frame, so it gives means. */
export class FrameMeter {
  #frames = 0;
  #main = 0;
  /** NaN without a worker. */
  #worker = 0;

  run(runner: Runner, deltaTime: number): void {
    const start = performance.now();
    runner.runtime.beforePhysics(deltaTime);
    runner.runtime.afterPhysics();
    this.#main += performance.now() - start;
    this.#worker += runner.workerTime() ?? NaN;
    this.#frames++;
  }

  /** The means since the last call, if there has been a frame. */
  take(): FrameTimes | undefined {
    const [frames, main, worker] = [this.#frames, this.#main, this.#worker];
    this.#frames = this.#main = this.#worker = 0;
    if (frames === 0) return undefined;
    return { main: main / frames, worker: Number.isNaN(worker) ? undefined : worker / frames };
  }
}
