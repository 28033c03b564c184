// MMD solves bones one by one in transform order, and each IK chain at its goal's turn. This moves every such step as
// early as the bones that it reads and writes allow, which changes no result. Chains that share nothing, as the two legs
// do, then meet in one stage and can be solved side by side.
import { List, Records, newList, zeroedList, zeroedRecords } from "../base/Buffer";
import { IkChain, MAX_NESTING } from "./IkChain";
import { BoneTrait, Skeleton } from "./Skeleton";

/** What the steps so far have done with one bone. */
@unmanaged
class BoneUse {
  /** The last stages that have written it, and that have used it in any way. */
  written: i32;
  used: i32;
  hasHadTurn: bool;
}

/** Fills a skeleton's `schedule`. No bone may have an outside parent yet. */
export function schedulePose(skeleton: Skeleton): void {
  const uses = zeroedRecords<BoneUse>(skeleton.bones.length);
  const steps = newList<i32>();
  const stages = newList<i32>();
  const reads = newList<i32>();
  const writes = newList<i32>();
  const before = skeleton.beforePhysics;
  // After-physics bones get their final pose and their IK later, but hooks and kinematic bodies need a pose now.
  for (let i = 0; i < before.length + skeleton.afterPhysics.length; i++) {
    const bone = i < before.length ? before[i] : skeleton.afterPhysics[i - before.length];
    addEvaluation(skeleton, bone, reads, writes);
    noteEarlyUse(skeleton, uses, reads);
    uses[bone].hasHadTurn = true;
    steps.push(bone);
    stages.push(place(uses, reads, writes, false));
    const chain = skeleton.bones[bone].chain;
    if (!chain || i >= before.length) continue;
    addChain(skeleton, chain, reads, writes);
    noteEarlyUse(skeleton, uses, reads);
    noteEarlyUse(skeleton, uses, writes);
    steps.push(bone);
    stages.push(place(uses, reads, writes, true));
  }
  sortByStage(skeleton, steps, stages);
  uses.release();
  steps.release();
  stages.release();
  reads.release();
  writes.release();
}

function addEvaluation(skeleton: Skeleton, bone: i32, reads: List<i32>, writes: List<i32>): void {
  writes.push(bone);
  if (skeleton.bones[bone].parent >= 0) reads.push(skeleton.bones[bone].parent);
  if (skeleton.bones[bone].traits & BoneTrait.Appends) reads.push(skeleton.extras[bone].appendSource);
}

/** Lists what solving a chain may use, with the chains that are nested in it. */
function addChain(skeleton: Skeleton, outermost: IkChain, reads: List<i32>, writes: List<i32>): void {
  let chain: IkChain | null = outermost;
  for (let depth = 0; chain && depth <= MAX_NESTING; depth++) {
    reads.push(chain.goal);
    for (let i = 0; i < chain.spine.length; i++) addEvaluation(skeleton, chain.spine[i], reads, writes);
    for (let i = 0; i < chain.branches.length; i++) addEvaluation(skeleton, chain.branches[i], reads, writes);
    chain = skeleton.bones[chain.effector].chain;
  }
}

function noteEarlyUse(skeleton: Skeleton, uses: Records<BoneUse>, bones: List<i32>): void {
  for (let i = 0; i < bones.length; i++) {
    const bone = skeleton.bones[bones[i]];
    if (uses[bones[i]].hasHadTurn || bone.isUsedEarly) continue;
    bone.isUsedEarly = true;
    skeleton.schedule.earlyBones.push(bones[i]);
  }
}

/** Returns the first stage that a step may take, and empties its two lists. A stage's bones keep their order. */
function place(uses: Records<BoneUse>, reads: List<i32>, writes: List<i32>, isChain: bool): i32 {
  let last = 0;
  for (let i = 0; i < reads.length; i++) last = max(last, uses[reads[i]].written);
  for (let i = 0; i < writes.length; i++) last = max(last, uses[writes[i]].used);
  const stage = ((last + 1) & ~1) + i32(isChain);
  for (let i = 0; i < reads.length; i++) uses[reads[i]].used = max(uses[reads[i]].used, stage);
  for (let i = 0; i < writes.length; i++) uses[writes[i]].written = uses[writes[i]].used = stage;
  reads.clear();
  writes.clear();
  return stage;
}

/** A counting sort. */
function sortByStage(skeleton: Skeleton, steps: List<i32>, stages: List<i32>): void {
  const ends = skeleton.schedule.stageEnds;
  for (let i = 0; i < stages.length; i++) ends.put(stages[i], ends.find(stages[i]) + 1);
  const next = zeroedList<i32>(ends.length);
  for (let stage = 1; stage < ends.length; stage++) {
    next[stage] = ends[stage - 1];
    ends[stage] += ends[stage - 1];
  }
  skeleton.schedule.steps.resize(steps.length);
  for (let i = 0; i < steps.length; i++) {
    skeleton.schedule.steps[next[stages[i]]] = steps[i];
    next[stages[i]] += 1;
  }
  next.release();
}
