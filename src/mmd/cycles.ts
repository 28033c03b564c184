// Files may make a bone depend on itself, through parents, appends or IK targets.
import type { Remarks } from "../support/Log.js";
import { quote } from "../support/text.js";
import { type BoneDef, NO_BONE } from "../core/skeleton/SkeletonDef.js";

/** Returns the bones with every harmful cycle cut. Each cycle is logged, by one of its bones' names. */
export function withoutCycles(given: readonly BoneDef[], log: Remarks): readonly BoneDef[] {
  if (given.every(isPlain)) return given;
  const bones = [...given];
  const say = (bone: number, text: string): string => `Bone ${quote(given[bone].name)} ${text}.`;

  // Like the loader, this makes a root of every bone that lies on a cycle.
  for (const cycle of findCycles(bones.map(({ parent }) => parent))) {
    log.error(say(cycle[0], "is its own ancestor, so the bones on that cycle have no parents"));
    for (const bone of cycle) bones[bone] = { ...bones[bone], parent: NO_BONE };
  }
  // IK evaluates a bone in every iteration, and an append that reads its own result would grow without bound.
  for (const cycle of findCycles(bones.map(({ append }) => append?.source ?? NO_BONE))) {
    log.error(say(cycle[0], "appends from itself, so the bones on that cycle append nothing"));
    for (const bone of cycle) bones[bone] = { ...bones[bone], append: undefined };
  }
  for (const bone of findFeedback(bones)) {
    log.error(say(bone, "appends in model space from a cycle of bones, so it appends nothing"));
    bones[bone] = { ...bones[bone], append: undefined };
  }
  // A chain is never entered twice, so this one does no harm.
  for (const [bone] of findCycles(bones.map(({ ik }) => ik?.effector ?? NO_BONE)))
    log.warn(say(bone, "is its own IK target, directly or through other chains"));
  return bones;
}

/** Whether a bone reads only earlier ones, as in most files, and has no goal for its effector. Such bones make no cycle. */
function isPlain({ parent, append, ik }: BoneDef, bone: number, bones: readonly BoneDef[]): boolean {
  return parent < bone && !(append && append.source >= bone) && !(ik && bones[ik.effector].ik);
}

/** Returns the cycles in a list that gives, for each bone, the one that it leads to or `NO_BONE`. */
function findCycles(next: readonly number[]): number[][] {
  const cycles = [];
  const reachedFrom = next.map(() => NO_BONE);
  for (let start = 0; start < next.length; start++) {
    let bone = start;
    for (; bone !== NO_BONE && reachedFrom[bone] === NO_BONE; bone = next[bone]) reachedFrom[bone] = start;
    if (bone === NO_BONE || reachedFrom[bone] !== start) continue;
    const cycle = [bone];
    for (let other = next[bone]; other !== bone; other = next[other]) cycle.push(other);
    cycles.push(cycle);
  }
  return cycles;
}

/**
 * Returns the bones that append in model space from a matrix that is on a cycle through parents and appends, or past
 * one.
 */
function findFeedback(bones: readonly BoneDef[]): number[] {
  if (!bones.some(({ append }) => append?.inModelSpace)) return [];
  // A bone has two values: its local motion, which has the bone's index here, and its matrix.
  const matrixOf = (bone: number): number => bones.length + bone;
  const inputs = [
    ...bones.map(({ append }) => (append ? [append.inModelSpace ? matrixOf(append.source) : append.source] : [])),
    ...bones.map(({ parent }, bone) => (parent === NO_BONE ? [bone] : [bone, matrixOf(parent)])),
  ];
  const readers = inputs.map((): number[] => []);
  inputs.forEach((list, value) => list.forEach((input) => readers[input].push(value)));
  // The set grows as it is read, until it holds every value that no cycle leads to.
  const sound = new Set([...inputs.keys()].filter((value) => inputs[value].length === 0));
  for (const value of sound) {
    for (const reader of readers[value]) if (inputs[reader].every((input) => sound.has(input))) sound.add(reader);
  }
  return [...bones.keys()].filter((bone) => bones[bone].append?.inModelSpace && !sound.has(bone));
}
