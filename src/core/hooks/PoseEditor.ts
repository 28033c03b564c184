import { type ReadonlyQuat, type ReadonlyVec3, quat, vec3 } from "gl-matrix";
import { quote } from "../../support/text.js";
import { VECTOR_WORDS } from "../../wasm/Kernel.js";
import type { MorphWeights } from "../skeleton/MorphWeights.js";
import type { PoseEvaluator } from "../skeleton/PoseEvaluator.js";
import type { Root } from "../skeleton/Root.js";
import { rotationOf } from "../skeleton/rotationOf.js";
import { MATRIX_WORDS, type KernelSkeleton, TRANSLATION } from "../skeleton/KernelSkeleton.js";

/**
 * Two unit vectors whose dot product is within this of −1 count as opposite, and have no shortest turn of their own.
 */
const OPPOSITE_TOLERANCE = 1e-12;

const present = { rotation: new Float64Array(4), position: new Float64Array(3) };
const wanted = { rotation: new Float64Array(4), position: new Float64Array(3) };
const aiming = {
  from: new Float64Array(3),
  to: new Float64Array(3),
  rotation: new Float64Array(4),
  turn: new Float64Array(4),
};

/** The part of a `PoseEditor` by which bones are turned. */
export type RotationEditor = Pick<PoseEditor, "getLocalRotation" | "setLocalRotation">;

/**
 * Reads and overrides one model's pose while its hooks run. Bones are indices, and values are gl-matrix's arrays.
 *
 * Local space is the parent bone's, model space is the root's, and world space is the scene's. An override lasts for
 * one frame, and a read includes every override before it. A `weight` blends from the present value (0) to the given
 * one (1). Getters fill `result` and return it.
 */
export class PoseEditor {
  /** The length of this frame (ms). */
  deltaTime = 0;
  /**
   * Set while the skeleton still holds the last frame's pose, overrides included, for a hook that may keep them. It begins
   * this frame's pose after all, and any use of a bone calls it.
   */
  beginPose: (() => void) | undefined;
  /** Whether the model sleeps, so that the next frame may keep this one's pose. */
  mayKeepPose = false;
  readonly #skeleton: KernelSkeleton;
  readonly #root: Root;
  readonly #morphs: MorphWeights;
  readonly #evaluator: PoseEvaluator;
  #isOpen = false;

  constructor(skeleton: KernelSkeleton, root: Root, morphs: MorphWeights, evaluator: PoseEvaluator) {
    this.#skeleton = skeleton;
    this.#root = root;
    this.#morphs = morphs;
    this.#evaluator = evaluator;
  }

  /** Allows reads and overrides, until `close`. The frame calls it before it runs hooks. */
  open(): void {
    this.#isOpen = true;
  }

  close(): void {
    this.#isOpen = false;
  }

  get isOpen(): boolean {
    return this.#isOpen;
  }

  getLocalRotation(bone: number, result: quat): quat {
    this.#useBones();
    const { kernel, posedRotations } = this.#skeleton;
    return read(kernel.floats, posedRotations + bone * VECTOR_WORDS, 4, result);
  }

  setLocalRotation(bone: number, rotation: ReadonlyQuat, weight = 1): void {
    const { kernel, pointer } = this.#skeleton;
    const q = blendRotation(this.getLocalRotation(bone, present.rotation), rotation, weight);
    kernel.exports.overrideRotation(pointer, bone, q[0], q[1], q[2], q[3]);
    this.#evaluator.invalidate();
  }

  getLocalPosition(bone: number, result: vec3): vec3 {
    this.#useBones();
    const { kernel, posedPositions } = this.#skeleton;
    return read(kernel.floats, posedPositions + bone * VECTOR_WORDS, 3, result);
  }

  setLocalPosition(bone: number, position: ReadonlyVec3, weight = 1): void {
    const { kernel, pointer } = this.#skeleton;
    const p = blendPosition(this.getLocalPosition(bone, present.position), position, weight);
    kernel.exports.overridePosition(pointer, bone, p[0], p[1], p[2]);
    this.#evaluator.invalidate();
  }

  getModelRotation(bone: number, result: quat): quat {
    return rotationOf(this.#matricesUpTo(bone), bone * MATRIX_WORDS, result);
  }

  setModelRotation(bone: number, rotation: ReadonlyQuat, weight = 1): void {
    const { kernel, pointer } = this.#skeleton;
    const q = blendRotation(this.getModelRotation(bone, present.rotation), rotation, weight);
    kernel.exports.overrideModelRotation(pointer, this.#isShown(bone), bone, q[0], q[1], q[2], q[3]);
    this.#evaluator.invalidate();
  }

  getModelPosition(bone: number, result: vec3): vec3 {
    return read(this.#matricesUpTo(bone), bone * MATRIX_WORDS + TRANSLATION, 3, result);
  }

  setModelPosition(bone: number, position: ReadonlyVec3, weight = 1): void {
    const { kernel, pointer } = this.#skeleton;
    const p = blendPosition(this.getModelPosition(bone, present.position), position, weight);
    kernel.exports.overrideModelPosition(pointer, this.#isShown(bone), bone, p[0], p[1], p[2]);
    this.#evaluator.invalidate();
  }

  getWorldRotation(bone: number, result: quat): quat {
    return this.#mirrorAsRoot(quat.multiply(result, this.#root.rotation, this.getModelRotation(bone, result)));
  }

  setWorldRotation(bone: number, rotation: ReadonlyQuat, weight = 1): void {
    const inScene = this.#mirrorAsRoot(quat.copy(wanted.rotation, rotation));
    const toModel = quat.conjugate(present.rotation, this.#root.rotation);
    this.setModelRotation(bone, quat.multiply(inScene, toModel, inScene), weight);
  }

  getWorldPosition(bone: number, result: vec3): vec3 {
    return vec3.transformMat4(result, this.getModelPosition(bone, result), this.#root.matrix);
  }

  setWorldPosition(bone: number, position: ReadonlyVec3, weight = 1): void {
    this.setModelPosition(bone, this.worldToModel(position, wanted.position), weight);
  }

  /** Finds where a point of the scene is in model space. */
  worldToModel(point: ReadonlyVec3, result: vec3): vec3 {
    return vec3.transformMat4(result, point, this.#root.inverse);
  }

  /** Turns a bone the shortest way, so that an axis of its own frame points at a place in the scene. */
  aim(bone: number, axis: ReadonlyVec3, worldPoint: ReadonlyVec3, weight = 1): void {
    const { from, to, rotation, turn } = aiming;
    if (!(vec3.squaredLength(axis) > 0)) throw new RangeError("The axis to aim must have a length.");
    if (!Number.isFinite(vec3.squaredLength(worldPoint)))
      throw new RangeError(`The point to aim at must be finite: got ${spell(worldPoint)}.`);
    vec3.normalize(from, vec3.transformQuat(from, axis, this.getModelRotation(bone, rotation)));
    vec3.subtract(to, this.worldToModel(worldPoint, to), this.getModelPosition(bone, present.position));
    // A point at the bone itself lies in no direction.
    if (vec3.squaredLength(to) === 0) return;
    shortestTurn(from, vec3.normalize(to, to), turn);
    this.setModelRotation(bone, quat.multiply(turn, turn, rotation), weight);
  }

  /** Returns a morph's weight, or 0 for a morph that the model lacks. */
  getMorphWeight(name: string): number {
    return this.#morphs.weightOf(name);
  }

  /** Overrides a morph's weight. It does nothing for a morph that the model lacks. */
  setMorphWeight(name: string, weight: number): void {
    this.#checkOpen();
    if (!Number.isFinite(weight))
      throw new RangeError(`The weight of morph ${quote(name)} must be finite, not ${weight}.`);
    this.#morphs.override(name, weight);
  }

  /** Returns model-space matrices that are right for these bones and those above them, until the next override. */
  matricesUpToAll(bones: readonly number[]): Float32Array {
    let chosen = 0;
    while (chosen < bones.length - 1 && !this.#skeleton.hangsOnPhysics(bones[chosen])) chosen++;
    return this.#matricesUpTo(bones[chosen]);
  }

  #matricesUpTo(bone: number): Float32Array {
    this.#useBones();
    return this.#skeleton.matrices(this.#evaluator.evaluateUpTo(bone));
  }

  #checkOpen(): void {
    if (!this.#isOpen)
      throw new Error("A pose can be used only during the hook that it was given to, and while its model exists.");
  }

  #useBones(): void {
    this.#checkOpen();
    this.beginPose?.();
  }

  #isShown(bone: number): boolean {
    return this.#evaluator.evaluateUpTo(bone) === "shown";
  }

  /** Takes a rotation between the scene and the scene mirrored along X, in which a mirrored root's pose is given. */
  #mirrorAsRoot(rotation: quat): quat {
    if (!this.#root.isMirrored) return rotation;
    rotation[1] = -rotation[1];
    rotation[2] = -rotation[2];
    return rotation;
  }
}

/** Copies a vector or a quaternion out of an array. */
export function read<Result extends vec3 | quat>(
  floats: Float32Array,
  start: number,
  count: number,
  result: Result,
): Result {
  for (let i = 0; i < count; i++) result[i] = floats[start + i];
  return result;
}

/** Checks an override, and blends a rotation towards it. The result holds until the next call. */
export function blendRotation(from: ReadonlyQuat, to: ReadonlyQuat, weight: number): quat {
  const size = quat.squaredLength(to);
  if (!(size > 0 && Number.isFinite(size + weight)))
    throw new RangeError(
      `A rotation and its weight must be finite, and it cannot be zero: got ${spell(to)} and ${weight}.`,
    );
  const result = quat.normalize(wanted.rotation, to);
  return weight === 1 ? result : quat.slerp(result, from, result, weight);
}

function blendPosition(from: ReadonlyVec3, to: ReadonlyVec3, weight: number): vec3 {
  // The kernel holds f32, which overflows sooner.
  if (!Number.isFinite(Math.fround(vec3.squaredLength(to) + weight)))
    throw new RangeError(`A position and its weight must be finite: got ${spell(to)} and ${weight}.`);
  return vec3.lerp(wanted.position, from, to, weight);
}

/** Finds the shortest turn between two unit vectors. gl-matrix's `rotationTo` would round those below 0.08° to none. */
function shortestTurn(from: ReadonlyVec3, to: ReadonlyVec3, result: quat): quat {
  const w = vec3.dot(from, to) + 1;
  if (w >= OPPOSITE_TOLERANCE) vec3.cross(result, from, to);
  else if (Math.abs(from[0]) > Math.abs(from[2])) vec3.set(result, -from[1], from[0], 0);
  else vec3.set(result, 0, -from[2], from[1]);
  result[3] = w >= OPPOSITE_TOLERANCE ? w : 0;
  return quat.normalize(result, result);
}

/** Spells a vector or a quaternion for an error. */
function spell(values: ArrayLike<number>): string {
  return `{${Array.from(values, (value, i) => `${"XYZW"[i]}: ${value}`).join(" ")}}`;
}
