import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { DeepImmutable } from "@babylonjs/core/types.js";
import type { MmdModelMetadata } from "babylon-mmd/esm/Loader/mmdModelMetadata.js";
import type { IMmdRuntimeBone } from "babylon-mmd/esm/Runtime/IMmdRuntimeBone.js";
import type { IMmdRuntimeLinkedBone } from "babylon-mmd/esm/Runtime/IMmdRuntimeLinkedBone.js";
import { BoneFlag } from "../../mmd/pmx.js";
import { MATRIX_WORDS, TRANSLATION } from "../../core/skeleton/KernelSkeleton.js";
import type { PoseEvaluator } from "../../core/skeleton/PoseEvaluator.js";
import { neverProxy } from "../../support/reactivity.js";

/** A bone of a model, with the members that babylon-mmd's runtime bones have. */
export class RuntimeBone implements IMmdRuntimeBone {
  static {
    neverProxy(this);
  }

  readonly linkedBone: IMmdRuntimeLinkedBone;
  readonly name: string;
  readonly englishName: string;
  readonly parentBone: RuntimeBone | null = null;
  readonly childBones: readonly RuntimeBone[] = [];
  readonly transformOrder: number;
  readonly flag: number;
  readonly transformAfterPhysics: boolean;
  /** The place in the model's `ikSolverStates` of the IK chain whose goal this bone is, or −1. */
  readonly ikSolverIndex: number;
  readonly rigidBodyIndices: readonly number[] = [];
  /** The bone whose rotation this one appends (付与), and the share of it that it takes. */
  readonly appendedRotation: { readonly source: RuntimeBone; readonly ratio: number } | null = null;
  readonly #index: number;
  readonly #evaluator: PoseEvaluator;
  #worldMatrix: Float32Array | undefined;
  readonly #reevaluate: (bone: number, solvesIk: boolean) => void;

  /** @internal */
  constructor(
    index: number,
    metadata: MmdModelMetadata.Bone,
    linkedBone: IMmdRuntimeLinkedBone,
    evaluator: PoseEvaluator,
    ikSolverIndex: number,
    reevaluate: (bone: number, solvesIk: boolean) => void,
  ) {
    this.linkedBone = linkedBone;
    this.name = metadata.name;
    this.englishName = metadata.englishName;
    this.transformOrder = metadata.transformOrder;
    this.flag = metadata.flag;
    this.transformAfterPhysics = (metadata.flag & BoneFlag.afterPhysics) !== 0;
    this.#evaluator = evaluator;
    this.ikSolverIndex = ikSolverIndex;
    this.#index = index;
    this.#reevaluate = reevaluate;
  }

  /**
   * The bone's matrix in model space. It is a view of the model's `worldTransformMatrices`, for the model's whole life.
   */
  get worldMatrix(): Float32Array {
    const start = this.#index * MATRIX_WORDS;
    return (this.#worldMatrix ??= this.#evaluator.matrices.subarray(start, start + MATRIX_WORDS));
  }

  getWorldMatrixToRef(target: Matrix): Matrix {
    return Matrix.FromArrayToRef(this.#evaluator.peek(), this.#index * MATRIX_WORDS, target);
  }

  getWorldTranslationToRef(target: Vector3): Vector3 {
    return Vector3.FromArrayToRef(this.#evaluator.peek(), this.#index * MATRIX_WORDS + TRANSLATION, target);
  }

  setWorldTranslation(source: DeepImmutable<Vector3>): void {
    source.toArray(this.worldMatrix, TRANSLATION);
  }

  /**
   * Computes `worldMatrix` anew from `linkedBone` and the parent's matrix, as under `MmdRuntime`. Children stay where
   * they are and physics sees nothing of it after `afterPhysics`, so prefer a hook.
   *
   * @param _usePhysics Has no effect: the model knows whether its physics is on.
   */
  updateWorldMatrix(_usePhysics = false, computeIk = false): void {
    this.#reevaluate(this.#index, computeIk);
  }
}
