// What the option `keepShape` means to the solver and on screen. See assembly/solvers/cloth/ShapeKeeper.ts.
import type { Fabric } from "../../cloth/fabrics.js";
import type { ParticleDef } from "../../wasm/records.generated.js";

/** The default for a part, and where rigid bodies swing the cloth. It keeps pleats and flare, and moves as cloth. */
const RIGGED_KEEP_SHAPE = 0.6;

/** The default for tight clothes, which the figure shapes far more than gravity does. */
const TIGHT_KEEP_SHAPE = 0.95;

/** The spring's natural frequency at a `keepShape` of one half (rad/s). Gravity stretches it by 0.44 units, or 3.5 cm. */
const MIDDLE_FREQUENCY = 15;

/** The spring's damping ratio. At 1, cloth comes back to its shape without overshooting it. */
const DAMPING_RATIO = 1;

/** However stiff the spring, cloth that a limb has pushed aside takes this long to come back (s), so that it does not snap. */
const RETURN_TIME = 1 / 60;

/** The stiffness at a `keepShape` of 1, as a multiple of that at one half. Gravity then moves nothing that a float can tell. */
const MAX_STIFFNESS_RATIO = 1e5;

/** Rigs stretch cloth freely. The share of that which is taken on is this power of `keepShape`: an eighth at the default. */
const STRETCH_EXPONENT = 4;

/**
 * Cloth that is skinned to the limbs, as a short cape is, takes on all their stretch; or raised arms would roll it up.
 * That begins above a skirt's weight on them, which is only at its root.
 */
const SKIRT_LIMB_WEIGHT = 0.15;
const CAPE_LIMB_WEIGHT = 0.45;

/** From this `keepShape` on, the cloth is near enough to the rig to be drawn with the rig's own creases and flutter. */
const RIG_LOOK_FROM = 0.8;

/** Pleats, hems and linings make clothes stiffer than their fabric: this many times, at a `keepShape` of 1. */
const MAX_BEND_STIFFENING = 500;

/** @param tightness From 0 to 1. */
export function defaultKeepShape(isRigged: boolean, tightness: number): number {
  return Math.max(isRigged ? RIGGED_KEEP_SHAPE : 0, TIGHT_KEEP_SHAPE * tightness);
}

/** @param limbWeight The free cloth's mean weight on bones that physics does not move. */
export function describeKeepShape(
  keepShape: number,
  limbWeight: number,
): Pick<ParticleDef, "shapeStiffness" | "shapeDamping" | "shapeShare"> {
  const stiffness = MIDDLE_FREQUENCY ** 2 * Math.min(keepShape / (1 - keepShape), MAX_STIFFNESS_RATIO);
  const onLimbs = Math.min(1, (limbWeight - SKIRT_LIMB_WEIGHT) / (CAPE_LIMB_WEIGHT - SKIRT_LIMB_WEIGHT));
  return {
    shapeStiffness: stiffness,
    shapeDamping: Math.max(2 * DAMPING_RATIO * Math.sqrt(stiffness), stiffness * RETURN_TIME),
    shapeShare: Math.max(keepShape ** STRETCH_EXPONENT, holdOf(keepShape) * onLimbs),
  };
}

/** How far the spring, and not the cloth's own swing, decides its motion. It is 1 from a `keepShape` of one half. */
export function holdOf(keepShape: number): number {
  return Math.min(1, 2 * keepShape);
}

export function rigLookOf(keepShape: number): number {
  return Math.max(0, (keepShape - RIG_LOOK_FROM) / (1 - RIG_LOOK_FROM));
}

export function stiffened(fabric: Fabric, keepShape: number): Fabric {
  return { ...fabric, bendCompliance: fabric.bendCompliance / (1 + (MAX_BEND_STIFFENING - 1) * keepShape) };
}
