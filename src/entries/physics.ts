// `yuremono/physics`. It imports nothing of Babylon.
export type { Placement, Rotation, Vector } from "../support/vectors.js";
export type { Actor } from "../rigid/Actor.js";
export type { ActorOptions, ActorSettings, Axis } from "../rigid/actorOptions.js";
export type { ActorWorld } from "../rigid/ActorWorld.js";
export type { Body, BodyType } from "../rigid/Body.js";
export type { Contact, ContactPoint, TriggerEvent, WorldEvents } from "../rigid/events.js";
export type { ForceField, ForceFieldSettings } from "../rigid/ForceField.js";
export type { Frame } from "../rigid/Frame.js";
export type { Joint } from "../rigid/Joint.js";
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
} from "../rigid/jointOptions.js";
export type { PrimitiveGeometry } from "../solver/primitives.js";
export type { QueryFilter, RayHit, RayOptions } from "../rigid/queries.js";
export type { RigBody, RigBodySettings, RigJoint } from "../rigid/RigBody.js";
export type { Shape } from "../rigid/Shape.js";
export type { CombineRule, ShapeGeometry, ShapeMaterial, ShapeOptions, ShapeSettings } from "../rigid/shapeOptions.js";
export type { Wind } from "../rigid/wind.js";
export type { SolverOptions } from "../solver/openChannel.js";
export {
  type CompartmentOptions,
  PhysicsWorld,
  type PhysicsWorldOptions,
  type WorldSettings,
} from "../rigid/PhysicsWorld.js";
export type { Threading } from "../solver/transport/Transport.js";
