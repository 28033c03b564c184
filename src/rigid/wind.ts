import * as is from "../support/checks.js";
import type { Vector } from "../support/vectors.js";
import type { WindDef } from "../wasm/records.generated.js";
import { type SolverSpace, newVec3 } from "./SolverSpace.js";

export interface Wind {
  /** The mean velocity of the air. */
  readonly velocity: Readonly<Vector>;
  /** The share of the wind's speed by which gusts add to it and take from it. The default is 0. */
  readonly gust?: number;
  /** Roughly the seconds from one gust to the next. The default is 3. */
  readonly gustPeriod?: number;
}

export const checkWind = is.orNull(
  is.record<Wind>({ velocity: is.vector, gust: is.between(0, 10), gustPeriod: is.between(0.01, 1e6) }, "velocity"),
);

export function describeWind(wind: Wind | null, space: SolverSpace, epoch = 0): WindDef | null {
  return (
    wind && {
      velocity: space.vector(wind.velocity, newVec3()),
      gust: wind.gust ?? 0,
      gustPeriod: wind.gustPeriod ?? 3,
      epoch,
    }
  );
}
