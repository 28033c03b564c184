import type { PmxBone, PmxModel, PmxMorph } from "./PmxModel.js";
import type { Remarks } from "../support/Log.js";
import { quote } from "../support/text.js";
import { BoneFlag, MorphType } from "./pmx.js";
import { finite, finiteVec3, usableQuat } from "../support/repair.js";
import { withoutCycles } from "./cycles.js";
import { appendOf } from "./pmdEyes.js";
import { MAX_IK_ITERATIONS, checkSkeletonSize, withAffordableIk } from "./skeletonLimits.js";
import {
  type AppendDef,
  type BoneDef,
  type BoneMorphDef,
  type IkDef,
  NO_BONE,
  type SkeletonDef,
} from "../core/skeleton/SkeletonDef.js";

/**
 * Tells where a bone lies at rest. It is asked apart from the file's data, since loaders keep it in their own bones.
 */
export type RestPose = (bone: number) => Pick<BoneDef, "offset" | "position">;

/**
 * Turns a file's bones and morphs into a skeleton that is safe to solve. What cannot be used is left out, and logged.
 */
export function describeSkeleton(pmx: PmxModel, rest: RestPose, log: Remarks): SkeletonDef {
  const { bones, morphs } = pmx;
  checkSkeletonSize(bones);
  const isBone = (index: number): boolean => bones[index] !== undefined;

  const described = bones.map((bone, index): BoneDef => {
    const exists = (other: number, role: string): boolean => {
      if (!isBone(other)) log.error(`Bone ${quote(bone.name)} names bone ${other} as its ${role}, and there is none.`);
      return isBone(other);
    };
    const { offset, position } = rest(index);
    return {
      name: bone.name,
      englishName: bone.englishName,
      parent: isBone(bone.parentBoneIndex) ? bone.parentBoneIndex : NO_BONE,
      offset: finiteVec3(offset),
      position: finiteVec3(position),
      transformOrder: bone.transformOrder,
      afterPhysics: (bone.flag & BoneFlag.afterPhysics) !== 0,
      fixedAxis: bone.axisLimit && finiteVec3(bone.axisLimit),
      append: describeAppend({ ...bone, appendTransform: appendOf(bones, index) }, exists),
      ik: describeIk(bone, exists),
    };
  });
  return {
    bones: withAffordableIk(withoutCycles(described, log), log),
    morphCount: morphs.length,
    boneMorphs: describeBoneMorphs(morphs).filter(({ bone }) => isBone(bone)),
  };
}

type IndexCheck = (index: number, role: string) => boolean;

function describeAppend({ appendTransform, flag }: PmxBone, exists: IndexCheck): AppendDef | undefined {
  if (!appendTransform || !exists(appendTransform.parentIndex, "append source")) return undefined;
  return {
    source: appendTransform.parentIndex,
    ratio: finite(appendTransform.ratio),
    rotation: (flag & BoneFlag.appendsRotation) !== 0,
    position: (flag & BoneFlag.appendsPosition) !== 0,
    inModelSpace: (flag & BoneFlag.appendsInModelSpace) !== 0,
  };
}

function describeIk({ ik }: PmxBone, exists: IndexCheck): IkDef | undefined {
  if (!ik || !exists(ik.target, "IK target")) return undefined;
  return {
    effector: ik.target,
    iterations: Math.max(0, Math.min(finite(ik.iteration), MAX_IK_ITERATIONS)),
    stepAngle: finite(ik.rotationConstraint, Math.PI),
    links: ik.links
      .filter(({ target }) => exists(target, "IK link"))
      .map(({ target, limitation }) => ({
        bone: target,
        limits: limitation && [finiteVec3(limitation.minimumAngle), finiteVec3(limitation.maximumAngle)],
      })),
  };
}

function describeBoneMorphs(morphs: readonly PmxMorph[]): BoneMorphDef[] {
  return morphs.flatMap((_, morph) =>
    membersOf(morphs, morph).flatMap(({ index, ratio }) => {
      if (morphs[index].type !== MorphType.bone) return [];
      const { indices = [], positions = [], rotations = [] } = morphs[index];
      return Array.from(indices, (bone, i) => ({
        morph,
        ratio,
        bone,
        position: finiteVec3(positions, 3 * i),
        rotation: usableQuat(rotations, 4 * i),
      }));
    }),
  );
}

/** Returns the morphs that a morph's weight drives: itself, or a group's members. As in MMD, groups do not nest. */
export function membersOf(morphs: readonly PmxMorph[], morph: number): { index: number; ratio: number }[] {
  if (morphs[morph].type !== MorphType.group) return [{ index: morph, ratio: 1 }];
  const { indices = [], ratios = [] } = morphs[morph];
  return Array.from(indices, (index, i) => ({ index, ratio: finite(ratios[i]) })).filter(
    ({ index }) => morphs[index] !== undefined && morphs[index].type !== MorphType.group,
  );
}
