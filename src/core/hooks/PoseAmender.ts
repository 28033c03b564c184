import type { ReadonlyQuat, quat } from "gl-matrix";
import { VECTOR_WORDS } from "../../wasm/Kernel.js";
import type { KernelSkeleton } from "../skeleton/KernelSkeleton.js";
import type { PoseEvaluator } from "../skeleton/PoseEvaluator.js";
import { type RotationEditor, blendRotation, read } from "./PoseEditor.js";

const present = new Float64Array(4);

/**
 * Lets the one hook of a sleeping model turn bones anew, without the model's being posed again. It shows the hook the pose
 * as that was before its overrides, and passes on only the rotations that come out differently, such as those of the eyes.
 * The hook must turn the same bones each time.
 */
export class PoseAmender implements RotationEditor {
  /** The model-space matrices before the overrides. */
  readonly matrices: Float32Array;
  readonly #skeleton: KernelSkeleton;
  readonly #evaluator: PoseEvaluator;
  /** The local rotations before the overrides, and with those that have been set since `commit`. */
  readonly #original: Float32Array;
  readonly #amended: Float32Array;
  readonly #turned: number[] = [];
  #turnedCount = 0;

  constructor(skeleton: KernelSkeleton, evaluator: PoseEvaluator) {
    this.matrices = skeleton.matrices("animated").slice();
    this.#skeleton = skeleton;
    this.#evaluator = evaluator;
    this.#original = new Float32Array(skeleton.def.bones.length * VECTOR_WORDS);
    this.#amended = this.#original.slice();
  }

  /** Remembers the pose, which must have no override yet. */
  capture(matrices: Float32Array): void {
    const { kernel, posedRotations } = this.#skeleton;
    this.matrices.set(matrices);
    this.#original.set(kernel.floats.subarray(posedRotations, posedRotations + this.#original.length));
    this.#amended.set(this.#original);
  }

  getLocalRotation(bone: number, result: quat): quat {
    return read(this.#amended, bone * VECTOR_WORDS, VECTOR_WORDS, result);
  }

  setLocalRotation(bone: number, rotation: ReadonlyQuat, weight = 1): void {
    const blended = blendRotation(this.getLocalRotation(bone, present), rotation, weight);
    for (let i = 0; i < VECTOR_WORDS; i++) this.#amended[bone * VECTOR_WORDS + i] = blended[i];
    this.#turned[this.#turnedCount++] = bone;
  }

  /** Gives the skeleton the rotations that differ from those it has. */
  commit(): void {
    const { kernel, pointer, posedRotations } = this.#skeleton;
    const q = this.#amended;
    for (let k = 0; k < this.#turnedCount; k++) {
      const { floats } = kernel;
      const at = this.#turned[k] * VECTOR_WORDS;
      let isSame = true;
      for (let i = at; i < at + VECTOR_WORDS; i++) isSame &&= floats[posedRotations + i] === q[i];
      if (isSame) continue;
      kernel.exports.overrideRotation(pointer, this.#turned[k], q[at], q[at + 1], q[at + 2], q[at + 3]);
      this.#evaluator.amend();
    }
    while (this.#turnedCount > 0) {
      const at = this.#turned[--this.#turnedCount] * VECTOR_WORDS;
      for (let i = at; i < at + VECTOR_WORDS; i++) q[i] = this.#original[i];
    }
  }
}
