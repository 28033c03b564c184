import type { SkinnedPoint } from "../../wasm/records.generated.js";

/** The share of a vertex that the bones move which pass a test. */
export function weightOn({ bones: { indices, weights } }: SkinnedPoint, test: (bone: number) => boolean): number {
  return weights.reduce((sum, weight, slot) => sum + (test(indices[slot]) ? weight : 0), 0);
}

/** The bones that move any of the vertices, the one that moves them most first. */
export function bonesMoving(skins: readonly SkinnedPoint[]): number[] {
  const totals = new Map<number, number>();
  for (const { bones } of skins)
    bones.indices.forEach((bone, slot) => totals.set(bone, (totals.get(bone) ?? 0) + bones.weights[slot]));
  return [...totals].sort((a, b) => b[1] - a[1]).map(([bone]) => bone);
}
