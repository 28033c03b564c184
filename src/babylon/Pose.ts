import type { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { DeepImmutable } from "@babylonjs/core/types.js";
import type { IMmdRuntimeBone } from "babylon-mmd/esm/Runtime/IMmdRuntimeBone.js";

/**
 * One model's pose in one frame, as a hook sees it. What a hook sets lasts for that frame only, and what it reads
 * includes everything set before: children, append bones and IK have followed.
 *
 * - Local space is the parent bone's: these are the values of `linkedBone.rotationQuaternion` and `.position`.
 * - Model space is the root mesh's, in which `runtimeBone.worldMatrix` is given. Models face −Z.
 * - World space is the scene's.
 *
 * A `weight` blends from the present value (0) to the given one (1). Getters fill `result` if it is given, and also
 * take the bones of the runtime's other models, as the hooks before this one have left them.
 *
 * A setter changes what the animation says, and later stages still apply. IK turns its links from there. Physics
 * overwrites a simulated bone unless its body is switched off, except for the position of a mode 2 bone.
 */
export interface Pose {
  /** The length of this frame in milliseconds, also while the animation is paused. */
  readonly deltaTime: number;

  getLocalRotation(bone: IMmdRuntimeBone, result?: Quaternion): Quaternion;
  setLocalRotation(bone: IMmdRuntimeBone, rotation: DeepImmutable<Quaternion>, weight?: number): void;
  getLocalPosition(bone: IMmdRuntimeBone, result?: Vector3): Vector3;
  setLocalPosition(bone: IMmdRuntimeBone, position: DeepImmutable<Vector3>, weight?: number): void;

  getModelRotation(bone: IMmdRuntimeBone, result?: Quaternion): Quaternion;
  setModelRotation(bone: IMmdRuntimeBone, rotation: DeepImmutable<Quaternion>, weight?: number): void;
  getModelPosition(bone: IMmdRuntimeBone, result?: Vector3): Vector3;
  setModelPosition(bone: IMmdRuntimeBone, position: DeepImmutable<Vector3>, weight?: number): void;

  getWorldRotation(bone: IMmdRuntimeBone, result?: Quaternion): Quaternion;
  setWorldRotation(bone: IMmdRuntimeBone, rotation: DeepImmutable<Quaternion>, weight?: number): void;
  getWorldPosition(bone: IMmdRuntimeBone, result?: Vector3): Vector3;
  setWorldPosition(bone: IMmdRuntimeBone, position: DeepImmutable<Vector3>, weight?: number): void;

  /** Returns where a point of the scene is in model space, in this frame. */
  worldToModel(point: DeepImmutable<Vector3>, result?: Vector3): Vector3;

  /**
   * Turns a bone the shortest way so that one of its axes points at a place in the scene.
   *
   * @param axis In the bone's own frame, which at rest is the model's: (0, 0, −1) is the way the face looks.
   */
  aim(bone: IMmdRuntimeBone, axis: DeepImmutable<Vector3>, worldPoint: DeepImmutable<Vector3>, weight?: number): void;

  /** Returns a morph's weight, or 0 for a morph that the model lacks. */
  getMorphWeight(name: string): number;
  /** Sets a morph's weight. It does nothing for a morph that the model lacks. */
  setMorphWeight(name: string, weight: number): void;
}

/** A function that changes a model's pose in every frame. The `pose` is valid only during the call. */
export type PoseHook = (pose: Pose) => void;
