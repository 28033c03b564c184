// How the turn of one bone reaches another, through parents and appends (付与).
import type { KernelSkeleton } from "../skeleton/KernelSkeleton.js";

/** The most appends in a row that are followed. It ends the search in a file whose appends form a loop. */
const MAX_APPEND_DEPTH = 16;

/** Returns the share of the driver's local rotation that is in the bone's. */
export function localInfluence({ def }: KernelSkeleton, driver: number, bone: number): number {
  let ratio = 1;
  for (let link = bone, depth = 0; link !== driver; depth++) {
    const { append } = def.bones[link];
    if (!append?.rotation || depth === MAX_APPEND_DEPTH) return 0;
    ratio *= append.ratio;
    link = append.source;
  }
  return ratio;
}

/** Returns how far the bone turns in model space for each radian that the driver is turned. */
export function influence(skeleton: KernelSkeleton, driver: number, bone: number): number {
  return skeleton.hierarchy.lineage(bone).reduce((sum, link) => sum + localInfluence(skeleton, driver, link), 0);
}
