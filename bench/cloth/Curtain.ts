import type { CapsulePose, Grid } from "../../scenes/cloth.js";

/** A sheet of cotton that hangs from its `firstRow`, such as the curtain of scenes/cloth.ts, running in one engine. */
export interface Curtain {
  /** Moves the capsules and runs one step. */
  step(poses: readonly CapsulePose[]): void | Promise<void>;
  positions(): ArrayLike<number>;
  dispose(): void;
}

/** What every engine builds its curtain from. */
export interface CurtainPlan {
  readonly sheet: Grid;
  /** Where the capsules start. */
  readonly poses: readonly CapsulePose[];
  /** The rate at which speed is lost (1/s). */
  readonly damping: number;
}
