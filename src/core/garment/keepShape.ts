// What the option `keepShape` means to the solver. See assembly/solvers/cloth/ShapeKeeper.ts.
import type { ParticleDef } from "../../wasm/records.generated.js";

/** The default where rigid bodies swing the cloth. It keeps pleats and flare, and still moves as cloth. */
export const SWUNG_KEEP_SHAPE = 0.6;

/** The spring's natural frequency at a `keepShape` of one half (rad/s). Gravity stretches it by 0.44 units, or 3.5 cm. */
const MIDDLE_FREQUENCY = 15;

/** The spring's damping ratio. It ends a flutter within a swing or two. */
const DAMPING_RATIO = 0.5;

/** However stiff the spring, cloth that a limb has pushed aside takes this long to come back (s), so that it does not snap. */
const RETURN_TIME = 1 / 30;

/** The stiffness at a `keepShape` of 1, as a multiple of that at one half. Gravity then moves nothing that a float can tell. */
const MAX_STIFFNESS_RATIO = 1e5;

const SHARE_EXPONENT = 8;

export function describeKeepShape(
  keepShape: number,
): Pick<ParticleDef, "shapeStiffness" | "shapeDamping" | "shapeShare"> {
  const stiffness = MIDDLE_FREQUENCY ** 2 * Math.min(keepShape / (1 - keepShape), MAX_STIFFNESS_RATIO);
  return {
    shapeStiffness: stiffness,
    shapeDamping: Math.max(2 * DAMPING_RATIO * Math.sqrt(stiffness), stiffness * RETURN_TIME),
    shapeShare: keepShape ** SHARE_EXPONENT,
  };
}
