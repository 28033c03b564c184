import type { BoneDef } from "../skeleton/SkeletonDef.js";

/** Goes up from a bone for as long as it passes a test, and returns the first that does not, or else the root. */
export function climbWhile(bones: readonly BoneDef[], bone: number, test: (bone: number) => boolean): number {
  while (test(bone) && bones[bones[bone].parent]) bone = bones[bone].parent;
  return bone;
}

export function isAtOrBelow(bones: readonly BoneDef[], bone: number, ancestor: number): boolean {
  return climbWhile(bones, bone, (other) => other !== ancestor) === ancestor;
}
