// Bounds on what a skeleton may cost to build and to solve. Real models stay far inside them.
import type { PmxBone } from "./PmxModel.js";
import type { Remarks } from "../support/Log.js";
import { Hierarchy } from "../core/skeleton/Hierarchy.js";
import type { BoneDef } from "../core/skeleton/SkeletonDef.js";

const MAX_BONES = 16_384;
const MAX_IK_CHAINS = 256;
const MAX_IK_LINKS = 4_096;

/** MMD runs no more IK iterations than this. */
export const MAX_IK_ITERATIONS = 256;

/** The most bone updates in all the iterations of all of a model's chains. A leg takes some 240. */
const MAX_IK_WORK = 4_000_000;

/** Refuses a skeleton with more bones, IK chains or IK links than the limits. */
export function checkSkeletonSize(bones: readonly PmxBone[]): void {
  const check = (count: number, most: number, things: string): void => {
    if (count > most) throw new RangeError(`The model has ${count} ${things}, and the limit is ${most}.`);
  };
  check(bones.length, MAX_BONES, "bones");
  const goals = bones.filter(({ ik }) => ik);
  check(goals.length, MAX_IK_CHAINS, "IK chains");
  check(
    goals.reduce((sum, { ik }) => sum + (ik?.links.length ?? 0), 0),
    MAX_IK_LINKS,
    "IK links",
  );
}

/** Cuts the iterations of all chains by one ratio, if together they would take too long. */
export function withAffordableIk(bones: readonly BoneDef[], log: Remarks): readonly BoneDef[] {
  // No spine is longer than the skeleton, which settles it for nearly every model.
  const turns = bones.reduce((sum, { ik }) => (ik ? sum + ik.iterations * ik.links.length : sum), 0);
  if (turns * bones.length <= MAX_IK_WORK) return bones;
  const hierarchy = new Hierarchy(bones);
  let work = 0;
  for (const { ik } of bones) if (ik) work += ik.iterations * ik.links.length * hierarchy.planChain(ik).spine.length;
  if (work <= MAX_IK_WORK) return bones;
  log.warn(`The model's IK could take ${work} bone updates in a frame. Its iterations are cut to fit ${MAX_IK_WORK}.`);
  return bones.map(({ ik, ...bone }) => ({
    ...bone,
    ik: ik && { ...ik, iterations: Math.floor((ik.iterations * MAX_IK_WORK) / work) },
  }));
}
