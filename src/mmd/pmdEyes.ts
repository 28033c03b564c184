// A PMD's eyes are bones of type 5, which turn with the bone that they name. babylon-mmd's reader takes that index for
// a ratio in percent, and the bone's tail for the source. A model's data does not say that it came from a PMD.
import { BoneFlag } from "./pmx.js";
import type { PmxBone } from "./PmxModel.js";

const BOTH_EYES = "両目";

/** Of these flags, the reader gives such a bone only `appendsRotation`. */
const TELLING_FLAGS =
  BoneFlag.tailIsBone |
  BoneFlag.visible |
  BoneFlag.appendsInModelSpace |
  BoneFlag.appendsRotation |
  BoneFlag.appendsPosition;

/** Returns a bone's append, which for a misread eye of a PMD is the whole turn of 両目. */
export function appendOf(bones: readonly PmxBone[], bone: number): PmxBone["appendTransform"] {
  const { appendTransform: stated, flag } = bones[bone];
  if (!stated || (flag & TELLING_FLAGS) !== BoneFlag.appendsRotation) return stated;
  const named = Math.round(stated.ratio * 100);
  const source: PmxBone | undefined = bones[stated.parentIndex];
  if (named === bone || bones[named]?.name !== BOTH_EYES || source?.name === BOTH_EYES) return stated;

  // A PMX's twist helper may have a ratio of 0.25 while 両目 happens to be bone 25. But its ratio has only 32 bits, and
  // its source is no tail, which in a PMD is a child, or 0 or -1 for none.
  const isFromPercent = stated.ratio === named * 0.01 && stated.ratio !== Math.fround(stated.ratio);
  const isTail = stated.parentIndex <= 0 || source?.parentBoneIndex === bone;
  return isFromPercent || isTail ? { parentIndex: named, ratio: 1 } : stated;
}
