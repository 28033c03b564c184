// How the turn of one bone reaches another, through parents and appends (付与).
import type { RuntimeBone } from "../../babylon/model/RuntimeBone.js";

/** Ends the search in a file whose appends form a loop. */
const LONGEST_APPEND_CHAIN = 16;

/** The part of the driver's local rotation that is in this bone's. */
export function localInfluence(driver: RuntimeBone, bone: RuntimeBone): number {
  let ratio = 1;
  for (let link = bone, length = 0; link !== driver; length++) {
    if (!link.appendedRotation || length === LONGEST_APPEND_CHAIN) return 0;
    ratio *= link.appendedRotation.ratio;
    link = link.appendedRotation.source;
  }
  return ratio;
}

/** How far the bone turns in model space for each radian that the driver is turned. */
export function influence(driver: RuntimeBone, bone: RuntimeBone): number {
  return lineage(bone).reduce((sum, link) => sum + localInfluence(driver, link), 0);
}

/** The bone, then its ancestors. */
export function lineage(bone: RuntimeBone): RuntimeBone[] {
  const bones: RuntimeBone[] = [];
  for (let link: RuntimeBone | null = bone; link && !bones.includes(link); link = link.parentBone) bones.push(link);
  return bones;
}
