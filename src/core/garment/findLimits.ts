// Default limits against the skinned pose. Many models have no bodies under their clothes, or thin ones, but the
// author has already skinned the clothes to clear the figure.
import type { BoneDef } from "../skeleton/SkeletonDef.js";
import { length, scale } from "../../support/algebra.js";
import type { Triangles } from "./region.js";
import type { SkinnedPoint } from "../../wasm/records.generated.js";
import { skinOf, weightOn } from "./skin.js";
import { TriangleGrid } from "./TriangleGrid.js";

/** Cloth fits a surface that is within this distance (model units, 8 cm) and has this share of its bones' weight. */
const FITTING_DISTANCE = 1;
const FITTING_WEIGHT = 0.25;

/** Cloth may use this share of the room that it has. The rest is for its faces, which cut corners. */
const USABLE_ROOM = 0.3;

/** Cloth that fits the figure may slide over it by this much (model units), plus the room under it. */
const FITTED_SLIDE = 0.1;

export interface Limits {
  readonly maxDistance: number;
  readonly backstop: number;
}

/**
 * Returns the function that finds a point's limits from its skin.
 *
 * @param surfaces The triangles of the model that stay skinned.
 */
export function limitFinder(
  surfaces: readonly Triangles[],
  garment: Float32Array,
  bones: readonly BoneDef[],
  simulated: ReadonlySet<number>,
): (skin: SkinnedPoint) => Limits {
  let grid: TriangleGrid | undefined;
  const animatedAncestorOf = (bone: number): number => {
    while (simulated.has(bone) && bones[bones[bone].parent]) bone = bones[bone].parent;
    return bone;
  };
  const roomAlong = (skin: SkinnedPoint, side: number): number => {
    grid ??= new TriangleGrid(surfaces, garment, FITTING_DISTANCE);
    const hit = grid.castRay(skin.position, scale(skin.normal, side / length(skin.normal)));
    if (!hit) return Infinity;
    const theirs = new Set(skinOf(hit.vertex, bones.length).bones.indices.map(animatedAncestorOf));
    const shared = new Set(skin.bones.indices.filter((bone) => theirs.has(animatedAncestorOf(bone))));
    return weightOn(skin, shared) >= FITTING_WEIGHT ? hit.distance : Infinity;
  };
  return (skin) => {
    const [under, over] = [roomAlong(skin, -1), roomAlong(skin, 1)];
    return { backstop: USABLE_ROOM * under, maxDistance: Math.min(USABLE_ROOM * over, FITTED_SLIDE + under) };
  };
}
