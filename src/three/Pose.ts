import type { Bone, Quaternion, Vector3 } from "three";
import type { BasePose } from "../core/hooks/BasePose.js";

// eslint-disable-next-line @typescript-eslint/no-empty-object-type -- An interface lists its members in the reference.
export interface Pose extends BasePose<Bone, Vector3, Quaternion> {}

/** A function that changes a model's pose in every frame. The `pose` is valid only during the call. */
export type PoseHook = (pose: Pose) => void;
