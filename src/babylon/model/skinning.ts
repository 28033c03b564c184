import type { Bone } from "@babylonjs/core/Bones/bone.js";
import { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { IMmdLinkedBoneContainer } from "babylon-mmd/esm/Runtime/IMmdRuntimeLinkedBone.js";
import { finiteVec3 } from "../../support/repair.js";
import type { Model } from "../../core/frame/Model.js";
import { TRANSLATION } from "../../core/skeleton/KernelSkeleton.js";
import type { RestPose } from "../../mmd/describeSkeleton.js";
import { replaceSkinningMethod } from "../privates.js";
import { SkinningWriter } from "./SkinningWriter.js";

const takenOver = new WeakSet<IMmdLinkedBoneContainer>();

/** Whether a skeleton already skins from some model's pose. */
export function isTakenOver(container: IMmdLinkedBoneContainer): boolean {
  return takenOver.has(container);
}

/**
 * Makes a skeleton skin from a model's pose instead of its own bones. Babylon asks for the skinning
 * matrices as it draws. Returns the function that undoes it.
 */
export function takeOverSkinning(container: IMmdLinkedBoneContainer, { skeleton, evaluator }: Model): () => void {
  // Only a real skeleton is ever asked, so the bones are not touched before that.
  let writer: SkinningWriter | undefined;
  const restore = replaceSkinningMethod(container, function (target) {
    this.onBeforeComputeObservable.notifyObservers(this);
    writer ??= new SkinningWriter(this.bones, skeleton.def.bones, evaluator);
    writer.write(target);
  });
  takenOver.add(container);
  return () => {
    takenOver.delete(container);
    writer?.dispose();
    restore();
  };
}

/** Moves a bone whose position is NaN to its parent. It would spoil the bind matrix of every bone below it. */
export function repairBindPose(container: IMmdLinkedBoneContainer): void {
  container.bones.forEach((bone) => {
    const rest = bone.getRestMatrix();
    if (isSound(rest.m) || !("updateMatrix" in bone)) return;
    rest.copyFrom(Matrix.Translation(...finiteVec3(rest.getTranslation().asArray())));
    (bone as Bone).updateMatrix(rest);
  });
}

function isSound(m: ArrayLike<number>): boolean {
  const axes = m[0] + m[1] + m[2] + m[4] + m[5] + m[6] + m[8] + m[9] + m[10];
  return Number.isFinite(axes + m[TRANSLATION] + m[TRANSLATION + 1] + m[TRANSLATION + 2]);
}

/** Returns where a skeleton's bones lie at rest, which the loader's metadata does not keep. */
export function restPoseOf({ bones }: IMmdLinkedBoneContainer): RestPose {
  return (bone) => {
    const rest = bones[bone].getRestMatrix().m;
    const inverse = bones[bone].getAbsoluteInverseBindMatrix().m;
    return {
      offset: [rest[TRANSLATION], rest[TRANSLATION + 1], rest[TRANSLATION + 2]],
      position: [-inverse[TRANSLATION], -inverse[TRANSLATION + 1], -inverse[TRANSLATION + 2]],
    };
  };
}
