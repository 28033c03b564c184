import { pointAt } from "../../cloth/mesh/points.js";
import { heaviestFour } from "../../cloth/mesh/proxy.js";
import type { SkinnedPoint } from "../../wasm/records.generated.js";
import { MeshPatch } from "./MeshPatch.js";
import type { Vertex } from "./region.js";

/** Reads a vertex's skin. A vertex with no usable weight goes with the first bone. */
export function skinOf({ mesh, index, x, y, z }: Vertex, boneCount: number): SkinnedPoint {
  const bones = MeshPatch.original(mesh, "boneIndices");
  const weights = MeshPatch.original(mesh, "boneWeights");
  const used = [0, 1, 2, 3]
    .map((slot) => [bones[4 * index + slot], weights[4 * index + slot]] as const)
    .filter(([bone, weight]) => bone >= 0 && bone < boneCount && weight > 0 && weight < Infinity);
  const normal = pointAt(MeshPatch.original(mesh, "normal"), index);
  return {
    position: [x, y, z],
    normal: normal.every(Number.isFinite) ? normal : [0, 0, 0],
    bones: heaviestFour(used.length ? used : [[0, 1]]),
  };
}

/** The share of a vertex that these bones move. */
export function weightOn({ bones: { indices, weights } }: SkinnedPoint, bones: ReadonlySet<number>): number {
  return weights.reduce((sum, weight, slot) => sum + (bones.has(indices[slot]) ? weight : 0), 0);
}

/** The bones that move any of the vertices, the one that moves them most first. */
export function bonesMoving(skins: readonly SkinnedPoint[]): number[] {
  const totals = new Map<number, number>();
  for (const { bones } of skins)
    bones.indices.forEach((bone, slot) => totals.set(bone, (totals.get(bone) ?? 0) + bones.weights[slot]));
  return [...totals].sort((a, b) => b[1] - a[1]).map(([bone]) => bone);
}

/** How much of their weight two vertices have on the same bones. */
export function sharedWeight({ bones: a }: SkinnedPoint, { bones: b }: SkinnedPoint): number {
  let shared = 0;
  for (let i = 0; i < 4; i++)
    for (let k = 0; k < 4; k++) if (a.indices[i] === b.indices[k]) shared += Math.min(a.weights[i], b.weights[k]);
  return shared;
}
