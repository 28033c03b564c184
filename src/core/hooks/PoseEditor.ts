import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { DeepImmutable } from "@babylonjs/core/types.js";
import type { IMmdRuntimeBone } from "babylon-mmd/esm/Runtime/IMmdRuntimeBone.js";
import { quote } from "../../support/text.js";
import { VECTOR_WORDS } from "../../wasm/Kernel.js";
import type { Root } from "../skeleton/Root.js";
import { type PoseLayer, MATRIX_WORDS, type Skeleton } from "../skeleton/Skeleton.js";
import type { Pose } from "../../babylon/Pose.js";

type Bone = IMmdRuntimeBone;
type Point = DeepImmutable<Vector3>;
type Rotation = DeepImmutable<Quaternion>;

/** What the editor needs of the frame that it edits. */
export interface EditedFrame {
  readonly skeleton: Skeleton;
  readonly root: Root;
  readonly deltaTime: number;
  readonly isRunningHooks: boolean;
  indexOf(bone: Bone): number;
  /** Solves what overrides have left stale, and says which layer hooks see now. */
  refresh(): PoseLayer;
  noteOverride(): void;
  getMorphWeight(name: string): number;
  overrideMorphWeight(name: string, weight: number): void;
}

const matrix = new Matrix();
const present = { rotation: new Quaternion(), position: new Vector3() };
const wanted = { rotation: new Quaternion(), position: new Vector3() };
const aiming = { from: new Vector3(), to: new Vector3(), rotation: new Quaternion(), turn: new Quaternion() };

/** The `Pose` that hooks are given. */
export class PoseEditor implements Pose {
  readonly #frame: EditedFrame;

  constructor(frame: EditedFrame) {
    this.#frame = frame;
  }

  get deltaTime(): number {
    return this.#frame.deltaTime;
  }

  getLocalRotation(bone: Bone, result = new Quaternion()): Quaternion {
    const { kernel, posedRotations } = this.#frame.skeleton;
    return Quaternion.FromArrayToRef(kernel.floats, posedRotations + this.#index(bone) * VECTOR_WORDS, result);
  }

  setLocalRotation(bone: Bone, rotation: Rotation, weight = 1): void {
    const { kernel, pointer } = this.#frame.skeleton;
    const { x, y, z, w } = blendRotation(
      weight === 1 ? rotation : this.getLocalRotation(bone, present.rotation),
      rotation,
      weight,
    );
    kernel.exports.overrideRotation(pointer, this.#index(bone), x, y, z, w);
    this.#frame.noteOverride();
  }

  getLocalPosition(bone: Bone, result = new Vector3()): Vector3 {
    const { kernel, posedPositions } = this.#frame.skeleton;
    return Vector3.FromArrayToRef(kernel.floats, posedPositions + this.#index(bone) * VECTOR_WORDS, result);
  }

  setLocalPosition(bone: Bone, position: Point, weight = 1): void {
    const { kernel, pointer } = this.#frame.skeleton;
    const { x, y, z } = blendPosition(this.getLocalPosition(bone, present.position), position, weight);
    kernel.exports.overridePosition(pointer, this.#index(bone), x, y, z);
    this.#frame.noteOverride();
  }

  getModelRotation(bone: Bone, result = new Quaternion()): Quaternion {
    this.#modelMatrix(bone).decompose(undefined, result);
    return result;
  }

  setModelRotation(bone: Bone, rotation: Rotation, weight = 1): void {
    const { kernel, pointer } = this.#frame.skeleton;
    const { x, y, z, w } = blendRotation(this.getModelRotation(bone, present.rotation), rotation, weight);
    kernel.exports.overrideModelRotation(pointer, this.#frame.refresh() === "shown", this.#index(bone), x, y, z, w);
    this.#frame.noteOverride();
  }

  getModelPosition(bone: Bone, result = new Vector3()): Vector3 {
    return this.#modelMatrix(bone).getTranslationToRef(result);
  }

  setModelPosition(bone: Bone, position: Point, weight = 1): void {
    const { kernel, pointer } = this.#frame.skeleton;
    const { x, y, z } = blendPosition(this.getModelPosition(bone, present.position), position, weight);
    kernel.exports.overrideModelPosition(pointer, this.#frame.refresh() === "shown", this.#index(bone), x, y, z);
    this.#frame.noteOverride();
  }

  getWorldRotation(bone: Bone, result = new Quaternion()): Quaternion {
    const { root } = this.#frame;
    return unmirror(
      Quaternion.FromArray(root.rotation).multiplyToRef(this.getModelRotation(bone, result), result),
      root,
    );
  }

  setWorldRotation(bone: Bone, rotation: Rotation, weight = 1): void {
    const { root } = this.#frame;
    const inScene = unmirror(wanted.rotation.copyFrom(rotation), root);
    this.setModelRotation(
      bone,
      Quaternion.FromArray(root.rotation).conjugateToRef(present.rotation).multiplyToRef(inScene, inScene),
      weight,
    );
  }

  getWorldPosition(bone: Bone, result = new Vector3()): Vector3 {
    return Vector3.TransformCoordinatesToRef(
      this.getModelPosition(bone, result),
      Matrix.FromArrayToRef(this.#frame.root.matrix, 0, matrix),
      result,
    );
  }

  setWorldPosition(bone: Bone, position: Point, weight = 1): void {
    this.setModelPosition(bone, this.worldToModel(position, wanted.position), weight);
  }

  worldToModel(point: Point, result = new Vector3()): Vector3 {
    return Vector3.TransformCoordinatesToRef(point, Matrix.FromArrayToRef(this.#frame.root.inverse, 0, matrix), result);
  }

  aim(bone: Bone, axis: Point, worldPoint: Point, weight = 1): void {
    const { from, to, rotation, turn } = aiming;
    if (!(axis.lengthSquared() > 0)) throw new RangeError("The axis to aim must have a length.");
    if (!Number.isFinite(worldPoint.lengthSquared()))
      throw new RangeError(`The point to aim at must be finite: got ${worldPoint.toString()}.`);
    from.copyFrom(axis).applyRotationQuaternionInPlace(this.getModelRotation(bone, rotation)).normalize();
    this.worldToModel(worldPoint, to).subtractInPlace(this.getModelPosition(bone, present.position));
    // A point at the bone itself lies in no direction.
    if (to.lengthSquared() === 0) return;
    this.setModelRotation(
      bone,
      Quaternion.FromUnitVectorsToRef(from, to.normalize(), turn, 1e-12).multiplyInPlace(rotation),
      weight,
    );
  }

  getMorphWeight(name: string): number {
    return this.#frame.getMorphWeight(name);
  }

  setMorphWeight(name: string, weight: number): void {
    this.#checkRunning();
    if (!Number.isFinite(weight))
      throw new RangeError(`The weight of morph ${quote(name)} must be finite, not ${weight}.`);
    this.#frame.overrideMorphWeight(name, weight);
  }

  #checkRunning(): void {
    if (!this.#frame.isRunningHooks)
      throw new Error("A pose can be used only during the hook that it was given to, and while its model exists.");
  }

  #index(bone: Bone): number {
    this.#checkRunning();
    return this.#frame.indexOf(bone);
  }

  #modelMatrix(bone: Bone): Matrix {
    const index = this.#index(bone);
    return Matrix.FromArrayToRef(this.#frame.skeleton.matrices(this.#frame.refresh()), index * MATRIX_WORDS, matrix);
  }
}

function blendRotation(from: Rotation, to: Rotation, weight: number): Quaternion {
  const size = to.lengthSquared();
  if (!(size > 0 && Number.isFinite(size + weight)))
    throw new RangeError(
      `A rotation and its weight must be finite, and it cannot be zero: got ${to.toString()} and ${weight}.`,
    );
  const result = wanted.rotation.copyFrom(to).normalize();
  return weight === 1 ? result : Quaternion.SlerpToRef(from, result, weight, result);
}

function blendPosition(from: Point, to: Point, weight: number): Vector3 {
  // The kernel holds f32, which overflows sooner.
  if (!Number.isFinite(Math.fround(to.lengthSquared() + weight)))
    throw new RangeError(`A position and its weight must be finite: got ${to.toString()} and ${weight}.`);
  return Vector3.LerpToRef(from, to, weight, wanted.position);
}

/** Takes a rotation between the scene and the scene mirrored along X, in which a mirrored root's pose is given. */
function unmirror(rotation: Quaternion, root: Root): Quaternion {
  return root.isMirrored ? rotation.set(rotation.x, -rotation.y, -rotation.z, rotation.w) : rotation;
}
