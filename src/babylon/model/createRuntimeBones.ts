import type { MmdModelMetadata } from "babylon-mmd/esm/Loader/mmdModelMetadata.js";
import type { IMmdRuntimeLinkedBone } from "babylon-mmd/esm/Runtime/IMmdRuntimeLinkedBone.js";
import type { KernelSkeleton } from "../../core/skeleton/KernelSkeleton.js";
import type { PoseEvaluator } from "../../core/skeleton/PoseEvaluator.js";
import { NO_BONE } from "../../core/skeleton/SkeletonDef.js";
import { RuntimeBone } from "./RuntimeBone.js";

type Unlinked = { -readonly [Member in "parentBone" | "appendedRotation"]: RuntimeBone[Member] };

/** Creates a model's runtime bones. */
export function createRuntimeBones(
  metadata: MmdModelMetadata,
  linkedBones: readonly IMmdRuntimeLinkedBone[],
  { def }: KernelSkeleton,
  evaluator: PoseEvaluator,
  hasPhysics: boolean,
  reevaluate: (bone: number, solvesIk: boolean) => void,
): RuntimeBone[] {
  const bones: RuntimeBone[] = [];
  for (let index = 0, chains = 0; index < def.bones.length; index++) {
    const ikSolverIndex = def.bones[index].ik ? chains++ : -1;
    bones.push(new RuntimeBone(index, metadata.bones[index], linkedBones[index], evaluator, ikSolverIndex, reevaluate));
  }
  // Bones may refer to later ones, so the links come second.
  def.bones.forEach(({ parent, append }, index) => {
    const bone: Unlinked = bones[index];
    if (append?.rotation) bone.appendedRotation = { source: bones[append.source], ratio: append.ratio };
    if (parent === NO_BONE) return;
    bone.parentBone = bones[parent];
    (bones[parent].childBones as RuntimeBone[]).push(bones[index]);
  });
  if (hasPhysics)
    metadata.rigidBodies.forEach(({ boneIndex }, body) => (bones[boneIndex]?.rigidBodyIndices as number[])?.push(body));
  return bones;
}
