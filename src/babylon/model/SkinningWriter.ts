import type { Bone } from "@babylonjs/core/Bones/bone.js";
import { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import { MATRIX_WORDS, TRANSLATION } from "../../core/skeleton/KernelSkeleton.js";
import { markAttachedNodesDirty, moveMatrixInto, skinningSlotOf } from "../privates.js";

const IDENTITY = Matrix.Identity();
/** A bone's bind offset: x, y and z. */
const OFFSET_WORDS = 3;

/**
 * Fills a skeleton's final matrices and skinning matrices from model-space matrices. A skinning matrix is the bone's
 * inverse bind matrix times its final matrix. An MMD bone is bound unturned, so that product only shifts the origin:
 * the matrices are copied in bulk, and one row of each is then worked out.
 */
export class SkinningWriter {
  readonly #bones: readonly Bone[];
  readonly #matrices: Float32Array;
  /** The elements of every bone's final matrix. */
  readonly #finals: Float32Array;
  readonly #moveBack: readonly (() => void)[];
  /** The translation of each inverse bind matrix, or NaN for one that also turns or scales. */
  readonly #bindOffsets: Float32Array;
  /** The `updateFlag` of each inverse bind matrix when its offset was read. */
  readonly #bindVersions: Float64Array;

  constructor(bones: readonly Bone[], matrices: Float32Array) {
    this.#bones = bones.slice(0, matrices.length / MATRIX_WORDS);
    this.#matrices = matrices;
    this.#finals = new Float32Array(matrices.length);
    this.#moveBack = this.#bones.map((bone, i) =>
      moveMatrixInto(bone.getFinalMatrix(), this.#finals.subarray(i * MATRIX_WORDS, (i + 1) * MATRIX_WORDS)),
    );
    this.#bindOffsets = new Float32Array(this.#bones.length * OFFSET_WORDS);
    this.#bindVersions = new Float64Array(this.#bones.length).fill(NaN);
  }

  write(target: Float32Array): void {
    const bones = this.#bones;
    const finals = this.#finals;
    const offsets = this.#bindOffsets;
    finals.set(this.#matrices);
    target.set(finals);
    for (let i = 0; i < bones.length; i++) {
      const bone = bones[i];
      markAttachedNodesDirty(bone);
      bone.getFinalMatrix().markAsUpdated();
      const slot = skinningSlotOf(bone, i);
      if (slot < 0) continue;

      const inverseBind = bone.getAbsoluteInverseBindMatrix();
      if (inverseBind.updateFlag !== this.#bindVersions[i]) this.#readBindOffset(i, inverseBind);
      const x = offsets[i * OFFSET_WORDS];
      const y = offsets[i * OFFSET_WORDS + 1];
      const z = offsets[i * OFFSET_WORDS + 2];
      if (slot !== i || Number.isNaN(x)) {
        inverseBind.multiplyToArray(bone.getFinalMatrix(), target, slot * MATRIX_WORDS);
        continue;
      }
      for (let at = i * MATRIX_WORDS, end = at + 3; at < end; at++) {
        target[at + TRANSLATION] = x * finals[at] + y * finals[at + 4] + z * finals[at + 8] + finals[at + TRANSLATION];
      }
    }
    // Vertices with no bone use the slot after the last.
    IDENTITY.copyToArray(target, finals.length);
  }

  /** Gives each final matrix its own elements back. */
  dispose(): void {
    for (const moveBack of this.#moveBack) moveBack();
  }

  #readBindOffset(bone: number, inverseBind: Matrix): void {
    const { m } = inverseBind;
    this.#bindVersions[bone] = inverseBind.updateFlag;
    for (let axis = 0; axis < OFFSET_WORDS; axis++) {
      this.#bindOffsets[bone * OFFSET_WORDS + axis] = isTranslation(m) ? m[TRANSLATION + axis] : NaN;
    }
  }
}

/** Whether an affine matrix neither turns nor scales. */
function isTranslation(m: ArrayLike<number>): boolean {
  const keepsLengths = m[0] === 1 && m[5] === 1 && m[10] === 1;
  return keepsLengths && m[1] === 0 && m[2] === 0 && m[4] === 0 && m[6] === 0 && m[8] === 0 && m[9] === 0;
}
