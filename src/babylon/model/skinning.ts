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
      skinBone(bone, matrices, i * MATRIX_WORDS, target, slot * MATRIX_WORDS);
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

/** Copies the matrix at `from` into a bone's final matrix, and writes its skinning matrix at `to`. */
function skinBone(bone: Bone, matrices: Float32Array, from: number, target: Float32Array, to: number): void {
  const finalMatrix = bone.getFinalMatrix();
  const final = finalMatrix.asArray();
  const inverseBind = bone.getAbsoluteInverseBindMatrix();
  const bind = inverseBind.asArray();
  const x = bind[TRANSLATION];
  const y = bind[TRANSLATION + 1];
  const z = bind[TRANSLATION + 2];
  // An MMD bone is bound unturned, so the product only shifts the origin: a quarter of the work of a full one.
  for (let column = 0; column < 4; column++) {
    const ofX = (target[to + column] = final[column] = matrices[from + column]);
    const ofY = (target[to + 4 + column] = final[4 + column] = matrices[from + 4 + column]);
    const ofZ = (target[to + 8 + column] = final[8 + column] = matrices[from + 8 + column]);
    const origin = (final[TRANSLATION + column] = matrices[from + TRANSLATION + column]);
    target[to + TRANSLATION + column] = x * ofX + y * ofY + z * ofZ + origin;
  }
  finalMatrix.markAsUpdated();
  if (!isTranslation(bind)) inverseBind.multiplyToArray(finalMatrix, target, to);
}

/** Whether an affine matrix neither turns nor scales. */
function isTranslation(m: ArrayLike<number>): boolean {
  const keepsLengths = m[0] === 1 && m[5] === 1 && m[10] === 1;
  return keepsLengths && m[1] === 0 && m[2] === 0 && m[4] === 0 && m[6] === 0 && m[8] === 0 && m[9] === 0;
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
