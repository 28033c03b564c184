import type { Bone } from "@babylonjs/core/Bones/bone.js";
import { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { PoseEvaluator } from "../../core/skeleton/PoseEvaluator.js";
import { MATRIX_WORDS, TRANSLATION } from "../../core/skeleton/KernelSkeleton.js";
import type { BoneDef } from "../../core/skeleton/SkeletonDef.js";
import { markAttachedNodesDirty, moveMatricesInto, onFirstMatrixAccess, skinningSlotOf } from "../privates.js";

const IDENTITY = Matrix.Identity();

/**
 * Fills a skeleton's final matrices and skinning matrices from a model's pose. A skinning matrix is the bone's inverse
 * bind matrix times its final matrix. The kernel works those out for bones that are bound as the file has them, and both
 * kinds are copied in bulk. Only a bone that is bound otherwise, or whose matrices have been asked for, is visited.
 */
export class SkinningWriter {
  private readonly bones: readonly Bone[];
  private readonly evaluator: PoseEvaluator;
  /** The elements of every bone's final matrix. */
  private readonly finals: Float32Array;
  /** The bones that are visited. */
  private readonly watched: number[] = [];
  private readonly moveBack: () => void;
  private readonly stopWaiting: () => void;
  private lastTarget: Float32Array | undefined;

  constructor(bones: readonly Bone[], defs: readonly BoneDef[], evaluator: PoseEvaluator) {
    this.bones = [...bones];
    this.evaluator = evaluator;
    this.finals = new Float32Array(bones.length * MATRIX_WORDS);
    this.moveBack = moveMatricesInto(
      bones.map((bone) => bone.getFinalMatrix()),
      this.finals,
    );
    // A node that is attached already then asks for its bone's matrix again, and so has that bone visited.
    bones.forEach(markAttachedNodesDirty);
    this.stopWaiting = onFirstMatrixAccess(
      this.bones,
      (bone, i) => i < defs.length && skinningSlotOf(bone, i) === i && isBoundAt(bone, defs[i].position),
      (i) => this.watched.push(i),
    );
  }

  write(target: Float32Array): void {
    this.finals.set(this.evaluator.peek());
    target.set(this.evaluator.skinningMatrices());
    for (let k = 0; k < this.watched.length; k++) {
      const bone = this.bones[this.watched[k]];
      const final = bone.getFinalMatrix();
      const slot = skinningSlotOf(bone, this.watched[k]);
      markAttachedNodesDirty(bone);
      final.markAsUpdated();
      if (slot >= 0) bone.getAbsoluteInverseBindMatrix().multiplyToArray(final, target, slot * MATRIX_WORDS);
    }
    // Vertices with no bone use the slot after the last.
    if (target !== this.lastTarget) IDENTITY.copyToArray((this.lastTarget = target), this.finals.length);
  }

  /** Gives each final matrix its own elements back. */
  dispose(): void {
    this.stopWaiting();
    this.moveBack();
  }
}

/** Whether a bone's inverse bind matrix does nothing but take this point to the origin. */
function isBoundAt(bone: Bone, position: BoneDef["position"]): boolean {
  const { m } = bone.getAbsoluteInverseBindMatrix();
  const keepsLengths = m[0] === 1 && m[5] === 1 && m[10] === 1;
  const keepsAxes = m[1] === 0 && m[2] === 0 && m[4] === 0 && m[6] === 0 && m[8] === 0 && m[9] === 0;
  const isThere =
    m[TRANSLATION] === -position[0] && m[TRANSLATION + 1] === -position[1] && m[TRANSLATION + 2] === -position[2];
  return keepsLengths && keepsAxes && isThere;
}
