import type { Bone } from "@babylonjs/core/Bones/bone.js";
import { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { IMmdLinkedBoneContainer } from "babylon-mmd/esm/Runtime/IMmdRuntimeLinkedBone.js";
import { scale } from "../../support/algebra.js";
import { finiteVec3 } from "../../support/repair.js";
import { MATRIX_WORDS, TRANSLATION } from "../../core/skeleton/KernelSkeleton.js";
import type { RestPose } from "../../mmd/describeSkeleton.js";
import { markAttachedNodesDirty, replaceSkinningMethod, skinningSlotOf } from "../privates.js";

const IDENTITY = Matrix.Identity();

const takenOver = new WeakSet<IMmdLinkedBoneContainer>();

/** Whether a skeleton already skins from some model's matrices. */
export function isTakenOver(container: IMmdLinkedBoneContainer): boolean {
  return takenOver.has(container);
}

/**
 * Makes a skeleton skin from these model-space matrices instead of its own bones. Each skinning matrix is the bone's
 * inverse bind matrix times its matrix here, and Babylon asks for them as it draws. Returns the function that undoes
 * it.
 */
export function takeOverSkinning(container: IMmdLinkedBoneContainer, matrices: Float32Array): () => void {
  const restore = replaceSkinningMethod(container, function (target) {
    this.onBeforeComputeObservable.notifyObservers(this);
    const { bones } = this;
    for (let i = 0; i < bones.length; i++) {
      const bone = bones[i];
      const slot = skinningSlotOf(bone, i);
      markAttachedNodesDirty(bone);
      if (slot < 0) continue;
      const final = Matrix.FromArrayToRef(matrices, i * MATRIX_WORDS, bone.getFinalMatrix());
      bone.getAbsoluteInverseBindMatrix().multiplyToArray(final, target, slot * MATRIX_WORDS);
    }
    // Vertices with no bone use the slot after the last.
    IDENTITY.copyToArray(target, bones.length * MATRIX_WORDS);
  });
  takenOver.add(container);
  return () => {
    takenOver.delete(container);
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
