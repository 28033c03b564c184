// Samples the skin of a model's body, bone by bone.
import { boundsOf } from "../../../cloth/mesh/points.js";
import type { BoneDef } from "../../skeleton/SkeletonDef.js";
import { MeshPatch } from "../MeshPatch.js";
import type { Triangles } from "../region.js";

/** A vertex counts for each bone that has this much of its weight, so the skin over a joint counts for both. */
const MIN_WEIGHT = 0.4;

/** Longer edges (model units) are sampled along their length too. */
const SAMPLE_SPACING = 0.4;
const MAX_SAMPLES_PER_EDGE = 32;

/** A bone whose skin is smaller than this (model units), such as a finger's, counts as a part of its parent. */
const MIN_SIZE = 0.8;

/** A bone keeps about this many samples at most. */
const MAX_SAMPLES = 1000;

/**
 * Returns for each bone the points of its skin at rest, as three numbers each.
 *
 * @param isSwung For each bone, whether physics moves it. Hair and the like have rigid bodies to stand for them.
 */
export function skinClouds(surfaces: readonly Triangles[], bones: readonly BoneDef[], isSwung: Uint8Array): number[][] {
  const clouds = bones.map((): number[] => []);
  for (const surface of surfaces) sample(surface, clouds, isSwung);
  const isSmall = clouds.map((cloud) => boundsOf(cloud).size < MIN_SIZE);
  clouds.forEach((cloud, bone) => {
    let owner = bone;
    while (isSmall[owner] && bones[bones[owner].parent]) owner = bones[owner].parent;
    if (!isSmall[bone] || isSmall[owner]) return;
    for (const value of cloud) clouds[owner].push(value);
  });
  return clouds.map((cloud, bone) => (isSmall[bone] ? [] : thinned(cloud)));
}

function sample({ mesh, corners }: Triangles, clouds: number[][], isSwung: Uint8Array): void {
  const x = MeshPatch.original(mesh, "position");
  const bones = MeshPatch.original(mesh, "boneIndices");
  const weights = MeshPatch.original(mesh, "boneWeights");
  /** Adds the point this share of the way from vertex `a` to vertex `b`, with the bones of `a`. */
  const add = (a: number, b: number, share: number): void => {
    for (let slot = 4 * a; slot < 4 * a + 4; slot++) {
      if (!(weights[slot] >= MIN_WEIGHT) || isSwung[bones[slot]] !== 0) continue;
      for (let axis = 0; axis < 3; axis++)
        clouds[bones[slot]].push(x[3 * a + axis] + (x[3 * b + axis] - x[3 * a + axis]) * share);
    }
  };
  const isSampled = new Uint8Array(x.length / 3);
  for (let i = 0; i < corners.length; i++) {
    const a = corners[i];
    const b = corners[i % 3 === 2 ? i - 2 : i + 1];
    const squared =
      (x[3 * b] - x[3 * a]) ** 2 + (x[3 * b + 1] - x[3 * a + 1]) ** 2 + (x[3 * b + 2] - x[3 * a + 2]) ** 2;
    if (!(squared < Infinity)) continue;
    if (!isSampled[a]) add(a, a, 0);
    isSampled[a] = 1;
    if (squared < SAMPLE_SPACING ** 2) continue;
    // The triangle on the edge's other side runs along it the other way, and samples its other half.
    const count = Math.min(MAX_SAMPLES_PER_EDGE, Math.ceil(Math.sqrt(squared) / SAMPLE_SPACING));
    for (let step = 1; 2 * step <= count; step++) add(a, b, step / count);
  }
}

function thinned(cloud: number[]): number[] {
  const stride = Math.ceil(cloud.length / 3 / MAX_SAMPLES);
  const kept = [];
  for (let i = 0; i < cloud.length; i += 3 * stride) kept.push(cloud[i], cloud[i + 1], cloud[i + 2]);
  return kept;
}
