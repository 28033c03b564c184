import type { RuntimeBone } from "../../babylon/model/RuntimeBone.js";
import type { GazeBones } from "./findBones.js";
import { influence } from "./influence.js";
import { Joint } from "./Joint.js";
import { Segment } from "./Segment.js";
import type { Settings } from "./settings.js";

/** A bone that moves the head less than this for each radian of its own would have to be wrung to do its share. */
const MIN_GAIN = 0.25;

/** The upper body, then neck and head, without those that have nothing to do. A missing bone's share is the head's. */
export function createSegments(bones: GazeBones, { shares, limits, smoothing }: Settings): Segment[] {
  const { head } = bones;
  const upperBody = ifItTurns(bones.upperBody, head);
  const neck = ifItTurns(bones.neck, head);
  const joint = (bone: RuntimeBone, share: number): Joint =>
    new Joint(bone, share, ifItTurns(bone, head) ? influence(bone, head) : 1);
  const bodyShare = upperBody ? shares.upperBody : 0;
  const rest = shares.neck + shares.head + (shares.upperBody - bodyShare);
  const neckPart = neck && rest > 0 ? shares.neck / rest : 0;

  const segments: Segment[] = [];
  if (upperBody && bodyShare > 0) {
    const joints = [joint(upperBody, 1)];
    segments.push(
      new Segment({ base: upperBody, tip: null, joints, reach: bodyShare, limit: limits.upperBody, smoothing }),
    );
  }
  if (rest > 0) {
    const joints = [...(neck && neckPart > 0 ? [joint(neck, neckPart)] : []), joint(head, 1 - neckPart)];
    const reach = Math.min(1, rest / (1 - bodyShare));
    segments.push(new Segment({ base: chestOf(bones), tip: head, joints, reach, limit: limits.head, smoothing }));
  }
  return segments;
}

/** The bone that neck and head stand on. */
export function chestOf({ neck, head }: GazeBones): RuntimeBone | null {
  return (ifItTurns(neck, head) ?? head).parentBone;
}

function ifItTurns(bone: RuntimeBone | null, head: RuntimeBone): RuntimeBone | null {
  return bone && Math.abs(influence(bone, head)) >= MIN_GAIN ? bone : null;
}
