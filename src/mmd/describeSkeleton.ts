import type { PmxBone, PmxIk, PmxModel, PmxMorph } from "./PmxModel.js";
import type { Remarks } from "../support/Log.js";
import { quote } from "../support/text.js";
import type { Vec3 } from "../support/tuples.js";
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
 * The skeleton keeps the two vectors.
 */
export type RestPose = (bone: number) => Pick<BoneDef, "offset" | "position">;

/**
 * Turns a file's bones and morphs into a skeleton that is safe to solve. What cannot be used is left out, and logged.
 */
export function describeSkeleton(pmx: PmxModel, rest: RestPose, log: Remarks): SkeletonDef {
  const { bones, morphs } = pmx;
  checkSkeletonSize(bones);

  const described = bones.map((bone, index): BoneDef => {
    const { offset, position } = rest(index);
    return {
      name: bone.name,
      englishName: bone.englishName,
      parent: bones[bone.parentBoneIndex] ? bone.parentBoneIndex : NO_BONE,
      offset: finiteOrRepaired(offset),
      position: finiteOrRepaired(position),
      transformOrder: bone.transformOrder,
      afterPhysics: (bone.flag & BoneFlag.afterPhysics) !== 0,
      fixedAxis: bone.axisLimit && finiteVec3(bone.axisLimit),
      append: bone.appendTransform && describeAppend(bones, index, log),
      ik: bone.ik && describeIk(bones, index, bone.ik, log),
    };
  });
  return {
    bones: withAffordableIk(withoutCycles(described, log), log),
    morphCount: morphs.length,
    boneMorphs: describeBoneMorphs(morphs, bones),
  };
}

function finiteOrRepaired(vector: Vec3): Vec3 {
  return Number.isFinite(vector[0] + vector[1] + vector[2]) ? vector : finiteVec3(vector);
}

/** Whether the bone that another names exists. One that does not is logged. */
function exists(bones: readonly PmxBone[], bone: number, other: number, role: string, log: Remarks): boolean {
  if (!bones[other])
    log.error(`Bone ${quote(bones[bone].name)} names bone ${other} as its ${role}, and there is none.`);
  return !!bones[other];
}

function describeAppend(bones: readonly PmxBone[], bone: number, log: Remarks): AppendDef | undefined {
  const { flag } = bones[bone];
  const appendTransform = appendOf(bones, bone);
  if (!appendTransform || !exists(bones, bone, appendTransform.parentIndex, "append source", log)) return undefined;
  return {
    source: appendTransform.parentIndex,
    ratio: finite(appendTransform.ratio),
    rotation: (flag & BoneFlag.appendsRotation) !== 0,
    position: (flag & BoneFlag.appendsPosition) !== 0,
    inModelSpace: (flag & BoneFlag.appendsInModelSpace) !== 0,
  };
}

function describeIk(bones: readonly PmxBone[], goal: number, ik: PmxIk, log: Remarks): IkDef | undefined {
  if (!exists(bones, goal, ik.target, "IK target", log)) return undefined;
  return {
    effector: ik.target,
    iterations: Math.max(0, Math.min(finite(ik.iteration), MAX_IK_ITERATIONS)),
    stepAngle: finite(ik.rotationConstraint, Math.PI),
    links: ik.links
      .filter(({ target }) => exists(bones, goal, target, "IK link", log))
      .map(({ target, limitation }) => ({
        bone: target,
        limits: limitation && [finiteVec3(limitation.minimumAngle), finiteVec3(limitation.maximumAngle)],
      })),
  };
}

function describeBoneMorphs(morphs: readonly PmxMorph[], bones: readonly PmxBone[]): BoneMorphDef[] {
  const parts: BoneMorphDef[] = [];
  if (!morphs.some(({ type }) => type === MorphType.bone)) return parts;
  morphs.forEach(({ type }, morph) => {
    if (type !== MorphType.bone && type !== MorphType.group) return;
    membersOf(morphs, morph).forEach(({ index, ratio }) => {
      if (morphs[index].type !== MorphType.bone) return;
      const { indices = [], positions = [], rotations = [] } = morphs[index];
      for (let i = 0; i < indices.length; i++) {
        const bone = indices[i];
        if (bones[bone])
          parts.push({
            morph,
            ratio,
            bone,
            position: finiteVec3(positions, 3 * i),
            rotation: usableQuat(rotations, 4 * i),
          });
      }
    });
  });
  return parts;
}

/** Returns the morphs that a morph's weight drives: itself, or a group's members. As in MMD, groups do not nest. */
export function membersOf(morphs: readonly PmxMorph[], morph: number): { index: number; ratio: number }[] {
  if (morphs[morph].type !== MorphType.group) return [{ index: morph, ratio: 1 }];
  const { indices = [], ratios = [] } = morphs[morph];
  const members = [];
  for (let i = 0; i < indices.length; i++) {
    const index = indices[i];
    if (morphs[index] && morphs[index].type !== MorphType.group) members.push({ index, ratio: finite(ratios[i]) });
  }
  return members;
}
