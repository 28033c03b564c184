import type { Pool } from "../solver/Pool.js";
import { neverProxy } from "../support/reactivity.js";

/** How a runtime's physics is faring. The counts run from its start, and the object is live. */
export interface RuntimeStatistics {
  readonly frames: number;
  /** Frames that found a worker still busy, and so showed older results. */
  readonly lateFrames: number;
  /** How often a chain of bodies or a garment has run away and been put back. */
  readonly rescues: number;
  /**
   * The milliseconds that the slowest worker spent on the results last swapped in. Inline, that is part of the frame.
   */
  readonly solverTime: number;
  /** The number of workers that are running. */
  readonly workers: number;
}

/** The live `RuntimeStatistics`, whose counts the frame raises. */
export class Statistics implements RuntimeStatistics {
  static {
    neverProxy(this);
  }

  frames = 0;
  lateFrames = 0;
  rescues = 0;
  readonly #pool: Pool;

  constructor(pool: Pool) {
    this.#pool = pool;
  }

  get solverTime(): number {
    return this.#pool.solverTime;
  }

  get workers(): number {
    return this.#pool.workerCount;
  }
}
