import type { Bone } from "@babylonjs/core/Bones/bone.js";
import { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { IMmdLinkedBoneContainer } from "babylon-mmd/esm/Runtime/IMmdRuntimeLinkedBone.js";
import { scale } from "../../support/algebra.js";
import { finiteVec3 } from "../../support/repair.js";
import { TRANSLATION } from "../../core/skeleton/KernelSkeleton.js";
import type { RestPose } from "../../mmd/describeSkeleton.js";
import { replaceSkinningMethod } from "../privates.js";
import { SkinningWriter } from "./SkinningWriter.js";

const takenOver = new WeakSet<IMmdLinkedBoneContainer>();

/** Whether a skeleton already skins from some model's matrices. */
export function isTakenOver(container: IMmdLinkedBoneContainer): boolean {
  return takenOver.has(container);
}

/**
 * Makes a skeleton skin from these model-space matrices instead of its own bones. Babylon asks for the skinning
 * matrices as it draws. Returns the function that undoes it.
 */
export function takeOverSkinning(container: IMmdLinkedBoneContainer, matrices: Float32Array): () => void {
  // Only a real skeleton is ever asked, so the bones are not touched before that.
  let writer: SkinningWriter | undefined;
  const restore = replaceSkinningMethod(container, function (target) {
    this.onBeforeComputeObservable.notifyObservers(this);
    writer ??= new SkinningWriter(this.bones, matrices);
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
  for (const bone of container.bones) {
    const rest = bone.getRestMatrix();
    if (Number.isFinite(rest.determinant() + rest.getTranslation().length()) || !("updateMatrix" in bone)) continue;
    rest.copyFrom(Matrix.Translation(...finiteVec3(rest.getTranslation().asArray())));
    (bone as Bone).updateMatrix(rest);
  }
}

/** Returns where a skeleton's bones lie at rest, which the loader's metadata does not keep. */
export function restPoseOf({ bones }: IMmdLinkedBoneContainer): RestPose {
  return (bone) => ({
    offset: finiteVec3(bones[bone].getRestMatrix().m, TRANSLATION),
    position: scale(finiteVec3(bones[bone].getAbsoluteInverseBindMatrix().m, TRANSLATION), -1),
  });
}
