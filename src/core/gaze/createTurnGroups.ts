import type { KernelSkeleton } from "../skeleton/KernelSkeleton.js";
import { NO_BONE } from "../skeleton/SkeletonDef.js";
import type { BoneFrames } from "./BoneFrames.js";
import type { GazeBones } from "./findBones.js";
import { influence } from "./influence.js";
import type { GazeSettings } from "./settings.js";
import { TurnGroup, type TurnGroupDef } from "./TurnGroup.js";
import { TurningBone } from "./TurningBone.js";

/** A bone that moves the head less than this for each radian of its own would have to be wrung to do its share. */
const MIN_GAIN = 0.25;

/**
 * Returns the upper body's group and then the head's, without one that has nothing to do. A missing bone's share is the
 * head's.
 */
export function createTurnGroups(
  skeleton: KernelSkeleton,
  frames: BoneFrames,
  gazeBones: GazeBones,
  { shares, limits, smoothing }: GazeSettings,
): TurnGroup[] {
  const { upperBody, neck, head } = gazeBones;
  const canTurn = (bone: number): boolean => canTurnHead(skeleton, bone, head);
  const turning = (bone: number, share: number): TurningBone =>
    new TurningBone(frames, bone, skeleton.def.bones[bone], share, canTurn(bone) ? influence(skeleton, bone, head) : 1);
  const upperBodyShare = canTurn(upperBody) ? shares.upperBody : 0;
  const remainder = shares.neck + shares.head + (shares.upperBody - upperBodyShare);
  const neckShare = canTurn(neck) && remainder > 0 ? shares.neck / remainder : 0;

  const defs: TurnGroupDef[] = [];
  if (upperBodyShare > 0) {
    const bones = [turning(upperBody, 1)];
    defs.push({ base: upperBody, tip: NO_BONE, bones, reach: upperBodyShare, limit: limits.upperBody, smoothing });
  }
  if (remainder > 0) {
    const bones = [...(neckShare > 0 ? [turning(neck, neckShare)] : []), turning(head, 1 - neckShare)];
    const reach = Math.min(1, remainder / (1 - upperBodyShare));
    defs.push({ base: chestOf(skeleton, gazeBones), tip: head, bones, reach, limit: limits.head, smoothing });
  }
  return defs.map((def) => new TurnGroup(frames, def));
}

/** Returns the bone that neck and head stand on, or `NO_BONE`. */
export function chestOf(skeleton: KernelSkeleton, { neck, head }: GazeBones): number {
  return skeleton.hierarchy.parentOf(canTurnHead(skeleton, neck, head) ? neck : head);
}

function canTurnHead(skeleton: KernelSkeleton, bone: number, head: number): boolean {
  return bone !== NO_BONE && Math.abs(influence(skeleton, bone, head)) >= MIN_GAIN;
}
