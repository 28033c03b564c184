// `yuremono/physics`. It imports nothing of Babylon.
export type { Rotation, Vector } from "../support/checks.js";
export type { Actor } from "./actors/Actor.js";
export type { ActorOptions, ActorSettings, Axis } from "./actors/actorOptions.js";
export type { ActorWorld } from "./actors/ActorWorld.js";
export type { Body, BodyType } from "./actors/Body.js";
export type { Contact, ContactPoint, TriggerEvent, WorldEvents } from "./actors/events.js";
export type { ForceField, ForceFieldSettings } from "./actors/ForceField.js";
export type { Frame } from "./actors/Frame.js";
export type { Joint } from "./actors/Joint.js";
export type {
  AxisMotion,
  AxisSettings,
  JointEnds,
  JointKind,
  JointKinds,
  JointOptions,
  JointSettings,
  Limits,
  Motor,
  Spring,
} from "./actors/jointOptions.js";
export type { PrimitiveGeometry } from "./actors/primitives.js";
export type { QueryFilter, RayHit, RayOptions } from "./actors/queries.js";
export type { RigBody, RigBodySettings, RigJoint } from "./actors/RigBody.js";
export type { Shape } from "./actors/Shape.js";
export type { CombineRule, ShapeGeometry, ShapeMaterial, ShapeOptions, ShapeSettings } from "./actors/shapeOptions.js";
export type { Placement } from "./actors/values.js";
export type { Wind } from "./actors/wind.js";
export type { SolverOptions } from "./openChannel.js";
export { type CompartmentOptions, PhysicsWorld, type PhysicsWorldOptions, type WorldSettings } from "./PhysicsWorld.js";
export type { Threading } from "./transport/Transport.js";
