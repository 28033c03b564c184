// Default limits against the skinned pose. Many models have no bodies under their clothes, or thin ones, but the
// author has already skinned the clothes to clear the figure.
import { geodesicsFrom } from "../../cloth/mesh/Graph.js";
import type { Sheet } from "../../cloth/mesh/Sheet.js";
import { SkinnedPoint, SurfaceHit } from "../../wasm/records.generated.js";
import type { Workspace } from "../../wasm/Workspace.js";
import type { BoneDef } from "../skeleton/SkeletonDef.js";
import { climbWhile } from "./ancestry.js";
import { type Triangles, lendSurface } from "./Triangles.js";

/** Cloth fits a surface that is within this distance (model units, 8 cm) and has this share of its bones' weight. */
const FITTING_DISTANCE = 1;
const FITTING_WEIGHT = 0.25;

/** Cloth may use this share of the room that it has. The rest is for its faces, which cut corners. */
const USABLE_ROOM = 0.3;

/** Cloth that fits the figure may slide over it by this much (model units), plus the room under it. */
const FITTED_SLIDE = 0.1;

/** A garment is loose up to the first of these shares of points that fit the figure, and tight from the second. */
const LOOSE_SHARE = 0.25;
const TIGHT_SHARE = 0.55;

/** A relief smooths out the step at a vest's hem over about this length (model units). */
const TUCK_REACH = 0.7;

export interface Limits {
  readonly maxDistance: number;
  readonly backstop: number;
}

export interface FoundLimits extends Limits {
  /** The distances to the surfaces that the point fits, against its normal and along it. They may be infinite. */
  readonly under: number;
  readonly over: number;
}

/**
 * Returns the limits of each point that is given.
 *
 * @param surfaces The triangles of the model that stay skinned.
 */
export function findLimits(
  space: Workspace,
  skins: readonly (SkinnedPoint | undefined)[],
  surfaces: readonly Triangles[],
  bones: readonly BoneDef[],
  simulated: ReadonlySet<number>,
): (FoundLimits | undefined)[] {
  const given = skins.filter((skin) => skin !== undefined);
  if (given.length === 0) return skins.map(() => undefined);
  const hits = space.collectRecords(SurfaceHit, (list) =>
    space.run(
      "castNormals",
      space.lendRecords(SkinnedPoint, given),
      lendSurface(space, surfaces),
      FITTING_DISTANCE,
      bones.length,
      list,
    ),
  );
  const animatedAncestorOf = (bone: number): number => climbWhile(bones, bone, (other) => simulated.has(other));
  const roomTo = (hit: SurfaceHit, skin: SkinnedPoint): number => {
    if (hit.distance === Infinity) return Infinity;
    const theirs = hit.skin.bones.indices.map(animatedAncestorOf);
    const { indices, weights } = skin.bones;
    const shared = weights.reduce(
      (sum, weight, slot) => sum + (theirs.includes(animatedAncestorOf(indices[slot])) ? weight : 0),
      0,
    );
    return shared >= FITTING_WEIGHT ? hit.distance : Infinity;
  };
  let next = 0;
  return skins.map((skin) => {
    if (!skin) return undefined;
    const under = roomTo(hits.at(next++), skin);
    const over = roomTo(hits.at(next++), skin);
    const maxDistance = Math.min(USABLE_ROOM * over, FITTED_SLIDE + under);
    return { backstop: USABLE_ROOM * under, maxDistance, under, over };
  });
}

/** How closely cloth is cut to the figure: 0 for a cape, and 1 for a tight skirt. */
export function tightnessOf(found: readonly (Limits | undefined)[]): number {
  const share = found.filter((limits) => Number.isFinite(limits?.maxDistance)).length / found.length;
  return Math.max(0, Math.min(1, (share - LOOSE_SHARE) / (TIGHT_SHARE - LOOSE_SHARE)));
}

/**
 * Marks the points that a skinned surface lies over, as a vest does over a skirt's waist, and those beside them.
 *
 * @param facings For each point, 1 if its normal looks outwards, and else −1.
 */
export function findTucked(
  space: Workspace,
  sheet: Sheet,
  found: readonly (FoundLimits | undefined)[],
  facings: readonly number[],
): boolean[] {
  const tucked = found.flatMap((limits, i) =>
    limits && limits[facings[i] > 0 ? "over" : "under"] < Infinity ? [i] : [],
  );
  return Array.from(geodesicsFrom(space, sheet, new Int32Array(tucked)).distances, (length) => length < TUCK_REACH);
}
