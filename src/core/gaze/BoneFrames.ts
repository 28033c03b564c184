import { type ReadonlyVec3, vec3 } from "gl-matrix";
import { MATRIX_WORDS, TRANSLATION } from "../skeleton/KernelSkeleton.js";
import { NO_BONE } from "../skeleton/SkeletonDef.js";

/**
 * Takes directions between model space and a bone's own coordinate frame, straight from a model's matrices. `NO_BONE`
 * stands for model space itself. A scaled bone keeps a vector's direction, but not its length.
 */
export class BoneFrames {
  matrices: Float32Array;

  constructor(matrices: Float32Array = new Float32Array(0)) {
    this.matrices = matrices;
  }

  /** Finds a bone's position in model space. */
  positionOf(bone: number, result: vec3): vec3 {
    const start = bone * MATRIX_WORDS + TRANSLATION;
    for (let axis = 0; axis < 3; axis++) result[axis] = this.matrices[start + axis];
    return result;
  }

  /** Takes a direction from model space into a bone's frame. */
  toBone(bone: number, direction: ReadonlyVec3, result: vec3): vec3 {
    if (bone === NO_BONE) return vec3.copy(result, direction);
    const m = this.matrices;
    const x = direction[0];
    const y = direction[1];
    const z = direction[2];
    for (let axis = 0, i = bone * MATRIX_WORDS; axis < 3; axis++, i += 4)
      result[axis] = m[i] * x + m[i + 1] * y + m[i + 2] * z;
    return result;
  }

  /** Takes a direction from a bone's frame into model space. */
  toModel(bone: number, direction: ReadonlyVec3, result: vec3): vec3 {
    if (bone === NO_BONE) return vec3.copy(result, direction);
    const m = this.matrices;
    const x = direction[0];
    const y = direction[1];
    const z = direction[2];
    for (let axis = 0, i = bone * MATRIX_WORDS; axis < 3; axis++, i++)
      result[axis] = m[i] * x + m[i + 4] * y + m[i + 8] * z;
    return result;
  }
}
