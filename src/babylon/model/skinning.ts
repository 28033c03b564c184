import type { Bone } from "@babylonjs/core/Bones/bone.js";
import type { Skeleton } from "@babylonjs/core/Bones/skeleton.js";
import { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { IMmdLinkedBoneContainer } from "babylon-mmd/esm/Runtime/IMmdRuntimeLinkedBone.js";
import { finiteVec3 } from "../../support/repair.js";
import { MATRIX_WORDS } from "../../core/skeleton/Skeleton.js";

/** The private method with which a Babylon skeleton fills its skinning matrices. */
interface Skinner {
  _computeTransformMatrices: (this: Skeleton, target: Float32Array) => void;
}

const IDENTITY = Matrix.Identity();

const takenOver = new WeakSet<IMmdLinkedBoneContainer>();

export function isTakenOver(container: IMmdLinkedBoneContainer): boolean {
  return takenOver.has(container);
}

/** Makes a skeleton skin from these model-space matrices instead of its own bones. Returns the way to undo that. */
export function takeOverSkinning(container: IMmdLinkedBoneContainer, matrices: Float32Array): () => void {
  const skinner = container as unknown as Skinner;
  const original = skinner._computeTransformMatrices;
  skinner._computeTransformMatrices = function (target) {
    this.onBeforeComputeObservable.notifyObservers(this);
    const { bones } = this;
    for (let i = 0; i < bones.length; i++) {
      const bone = bones[i];
      const slot = bone._index ?? i;
      // Nodes attached to the bone follow its final matrix, and notice a change by this counter.
      bone._childUpdateId++;
      if (slot < 0) continue;
      const final = Matrix.FromArrayToRef(matrices, i * MATRIX_WORDS, bone.getFinalMatrix());
      bone.getAbsoluteInverseBindMatrix().multiplyToArray(final, target, slot * MATRIX_WORDS);
    }
    // Vertices with no bone use the slot after the last.
    IDENTITY.copyToArray(target, bones.length * MATRIX_WORDS);
  };
  takenOver.add(container);
  return () => {
    takenOver.delete(container);
    skinner._computeTransformMatrices = original;
  };
}

/** A bone whose position is NaN in its file would spoil the bind matrix of every bone below it. It joins its parent. */
export function repairBindPose(container: IMmdLinkedBoneContainer): void {
  for (const bone of container.bones) {
    const rest = bone.getRestMatrix();
    if (Number.isFinite(rest.determinant() + rest.getTranslation().length()) || !("updateMatrix" in bone)) continue;
    rest.copyFrom(Matrix.Translation(...finiteVec3(rest.getTranslation().asArray())));
    (bone as Bone).updateMatrix(rest);
  }
}
