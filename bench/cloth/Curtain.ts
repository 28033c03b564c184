import type { CapsulePose, Grid } from "../../scenes/cloth.js";

/** The curtain of scenes/cloth.ts, running in one engine. */
export interface Curtain {
  /** Moves the capsules and runs one step. */
  step(poses: readonly CapsulePose[]): void | Promise<void>;
  positions(): ArrayLike<number>;
  dispose(): void;
}

/** What every engine builds its curtain from. */
export interface CurtainPlan {
  readonly sheet: Grid;
  readonly inverseMasses: ArrayLike<number>;
  /** Where the capsules start. */
  readonly poses: readonly CapsulePose[];
}
