// Samples the skin of a model's body, bone by bone.
import { boundsOf } from "../../../cloth/mesh/points.js";
import type { BoneDef } from "../../skeleton/SkeletonDef.js";
import { MeshPatch } from "../MeshPatch.js";
import type { Triangles } from "../Triangles.js";

/** A point counts for each bone that has this much of its weight, so the skin over a joint counts for both. */
const MIN_WEIGHT = 0.4;

/** A triangle with longer sides (model units) is sampled inside too, so that no cell of a relief is missed. */
const SAMPLE_SPACING = 0.4;
const MAX_SAMPLES_PER_SIDE = 16;

/** A bone whose skin is smaller than this (model units), such as a finger's, counts as a part of its parent. */
const MIN_SIZE = 0.8;

/**
 * Returns for each bone the points of its skin at rest, as three numbers each.
 *
 * @param isSwung For each bone, whether physics moves it. Hair and the like have rigid bodies to stand for them.
 */
export function skinClouds(surfaces: readonly Triangles[], bones: readonly BoneDef[], isSwung: Uint8Array): number[][] {
  const clouds = bones.map((): number[] => []);
  for (const surface of surfaces) sample(surface, clouds, isSwung);
  const isSmall = clouds.map((cloud) => cloud.length === 0 || boundsOf(cloud).size < MIN_SIZE);
  clouds.forEach((cloud, bone) => {
    let owner = bone;
    while (isSmall[owner] && bones[bones[owner].parent]) owner = bones[owner].parent;
    if (!isSmall[bone] || isSmall[owner]) return;
    for (const value of cloud) clouds[owner].push(value);
  });
  return clouds.map((cloud, bone) => (isSmall[bone] ? [] : cloud));
}

function sample({ mesh, corners }: Triangles, clouds: number[][], isSwung: Uint8Array): void {
  const x = MeshPatch.original(mesh, "position");
  const bones = MeshPatch.original(mesh, "boneIndices");
  const weights = MeshPatch.original(mesh, "boneWeights");
  /** Adds the point of a triangle that has these weights on `b` and `c`, with the bones of the nearest corner. */
  const add = (a: number, b: number, c: number, onB: number, onC: number): void => {
    const onA = 1 - onB - onC;
    const nearest = onA >= onB && onA >= onC ? a : onB >= onC ? b : c;
    for (let slot = 4 * nearest; slot < 4 * nearest + 4; slot++) {
      if (!(weights[slot] >= MIN_WEIGHT) || isSwung[bones[slot]] !== 0) continue;
      for (let axis = 0; axis < 3; axis++)
        clouds[bones[slot]].push(x[3 * a + axis] * onA + x[3 * b + axis] * onB + x[3 * c + axis] * onC);
    }
  };
  const squared = (a: number, b: number): number =>
    (x[3 * b] - x[3 * a]) ** 2 + (x[3 * b + 1] - x[3 * a + 1]) ** 2 + (x[3 * b + 2] - x[3 * a + 2]) ** 2;
  const isSampled = new Uint8Array(x.length / 3);
  for (let i = 0; i < corners.length; i += 3) {
    const a = corners[i];
    const b = corners[i + 1];
    const c = corners[i + 2];
    const longest = Math.sqrt(Math.max(squared(a, b), squared(b, c), squared(c, a)));
    if (!(longest < Infinity)) continue;
    if (!isSampled[a]) add(a, b, c, 0, 0);
    if (!isSampled[b]) add(a, b, c, 1, 0);
    if (!isSampled[c]) add(a, b, c, 0, 1);
    isSampled[a] = isSampled[b] = isSampled[c] = 1;
    const steps = Math.min(MAX_SAMPLES_PER_SIDE, Math.ceil(longest / SAMPLE_SPACING));
    for (let towardsB = 0; towardsB < steps; towardsB++)
      for (let towardsC = towardsB ? 0 : 1; towardsC < steps && towardsB + towardsC <= steps; towardsC++)
        add(a, b, c, towardsB / steps, towardsC / steps);
  }
}
