import type { Rotation, Vector } from "../../support/vectors.js";

/**
 * One model's pose in one frame, as a hook sees it. What a hook sets lasts for that frame only, and what it reads
 * includes everything set before: children, append bones and IK have followed.
 *
 * - Local space is the parent bone's: these are the values that motions and the app give the renderer's own bones.
 * - Model space is the root mesh's. Models face −Z in Babylon.js, and +Z in three.js.
 * - World space is the scene's.
 *
 * A `weight` blends from the present value (0) to the given one (1). Getters fill `result` if it is given, and also
 * take the bones of the runtime's other models, as the hooks before this one have left them.
 *
 * A setter changes what the animation says, and later stages still apply. IK turns its links from there. Physics
 * overwrites a simulated bone unless its body is switched off, except for the position of a mode 2 bone.
 */
export interface BasePose<Bone, Vector3, Quaternion> {
  /** The length of this frame in milliseconds, also while the animation is paused. */
  readonly deltaTime: number;

  getLocalRotation(bone: Bone, result?: Quaternion): Quaternion;
  setLocalRotation(bone: Bone, rotation: Readonly<Rotation>, weight?: number): void;
  getLocalPosition(bone: Bone, result?: Vector3): Vector3;
  setLocalPosition(bone: Bone, position: Readonly<Vector>, weight?: number): void;

  getModelRotation(bone: Bone, result?: Quaternion): Quaternion;
  setModelRotation(bone: Bone, rotation: Readonly<Rotation>, weight?: number): void;
  getModelPosition(bone: Bone, result?: Vector3): Vector3;
  setModelPosition(bone: Bone, position: Readonly<Vector>, weight?: number): void;

  getWorldRotation(bone: Bone, result?: Quaternion): Quaternion;
  setWorldRotation(bone: Bone, rotation: Readonly<Rotation>, weight?: number): void;
  getWorldPosition(bone: Bone, result?: Vector3): Vector3;
  setWorldPosition(bone: Bone, position: Readonly<Vector>, weight?: number): void;

  /** Returns where a point of the scene is in model space, in this frame. */
  worldToModel(point: Readonly<Vector>, result?: Vector3): Vector3;

  /**
   * Turns a bone the shortest way so that one of its axes points at a place in the scene.
   *
   * @param axis In the bone's own frame, which at rest is the model's.
   */
  aim(bone: Bone, axis: Readonly<Vector>, worldPoint: Readonly<Vector>, weight?: number): void;

  /** Returns a morph's weight, or 0 for a morph that the model lacks. */
  getMorphWeight(name: string): number;
  /** Sets a morph's weight. It does nothing for a morph that the model lacks. */
  setMorphWeight(name: string, weight: number): void;
}
