export { Gaze, type GazeOptions, type GazeTarget } from "./gaze/index.js";
export type { SolverOptions } from "./physics/openChannel.js";
export type { Threading } from "./physics/transport/Transport.js";
export type { HookOptions, Pose, PoseHook } from "./runtime/hooks/Pose.js";
export { MmdWorkerRuntime, type MmdWorkerRuntimeOptions } from "./runtime/MmdWorkerRuntime.js";
export type { MmdWorkerModel } from "./runtime/model/MmdWorkerModel.js";
export type { RuntimeBone } from "./runtime/model/RuntimeBone.js";
export type { RuntimeAnimationOptions } from "./runtime/motion/bindAnimation.js";
export type { PhysicsSettings } from "./runtime/PhysicsSettings.js";
