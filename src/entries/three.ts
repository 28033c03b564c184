// `yuremono/three`. It imports nothing of Babylon.
export { MmdWorkerRuntime, type ModelSource } from "../three/MmdWorkerRuntime.js";
export type { MmdWorkerModel, ModelOptions } from "../three/model/MmdWorkerModel.js";
export type { Pose, PoseHook } from "../three/Pose.js";
export type { ThreePhysicsSettings as PhysicsSettings } from "../three/ThreePhysicsSettings.js";
export { type BoneChoice, Gaze, type GazeOptions, type GazeTarget, type PointerTarget } from "../three/gaze/Gaze.js";
export { Garment, type GarmentOptions } from "../three/garment/Garment.js";
export { bindNode } from "../three/bindNode.js";
export { type Fabric, fabrics } from "../cloth/fabrics.js";
export { ClothWorld, type ClothWorldOptions } from "../cloth/world/ClothWorld.js";
export type { Cloth, ClothOptions } from "../cloth/world/Cloth.js";
export type { RuntimeOptions as MmdWorkerRuntimeOptions } from "../core/Runtime.js";
export type { RayTouch } from "../core/contact/findTouches.js";
export type { Grip } from "../core/contact/Grip.js";
export type { Part } from "../core/parts/Part.js";
export type { PartKind } from "../core/parts/PartKind.js";
export type { PartSettings } from "../core/rig/tuning/settings.js";
export type { Scenery } from "../core/scenery/Scenery.js";
export type { SceneryOptions } from "../rigid/sceneryOptions.js";
