// Everything that a client asks of its worlds travels as one stream of these records, in order. The stream is
// written by the kernel on the main thread and read by the kernel that hosts the worlds, so no script knows its layout.
import { BodyDef } from "../bodies/Body";
import { ClothDef, ClothSettings } from "../cloth/definitions";
import { ColliderDef } from "../collision/Collider";
import { JointDef } from "../dynamics/Joint";
import { StepSettings } from "../dynamics/StepSettings";
import { Transform, Velocity } from "../math/Transform";

export enum Action {
  /** Creates the world if it is new. */
  ConfigureWorld,
  DestroyWorld,
  AddBody,
  AddCollider,
  AddJoint,
  RemoveBody,
  RemoveCollider,
  RemoveJoint,
  MakeDynamic,
  MakeKinematic,
  PlaceBody,
  CarryBody,
  CopyPose,
  SetVelocity,
  AddCloth,
  RemoveCloth,
  ConfigureCloth,
  SetObstacles,
  PlaceCloth,
  CarryCloth,
  /** A step is BeginStep, a move for each kinematic body and cloth target that moves in it, and FinishStep. */
  BeginStep,
  MoveBody,
  MoveCloth,
  FinishStep,
}

@unmanaged
export class Command {
  action: Action;
  /** The length of the whole record, in vectors. */
  vectors: i32;
  world: i32;
  /** The body, collider, joint or cloth concerned. */
  id: i32;
}

@unmanaged
export class SettingsCommand extends Command {
  settings: StepSettings;
}

@unmanaged
export class BodyCommand extends Command {
  def: BodyDef;
}

@unmanaged
export class ColliderCommand extends Command {
  def: ColliderDef;
  body: i32;
}

@unmanaged
export class JointCommand extends Command {
  def: JointDef;
  bodyA: i32;
  bodyB: i32;
}

@unmanaged
export class TransformCommand extends Command {
  transform: Transform;
}

/** Puts a body, at rest, where a body of another world is. */
@unmanaged
export class CopyPoseCommand extends Command {
  sourceWorld: i32;
  sourceBody: i32;
}

@unmanaged
export class VelocityCommand extends Command {
  velocity: Velocity;
}

@unmanaged
export class FinishStepCommand extends Command {
  /** The client's time at the end of the step, which the results repeat. */
  time: f64;
}

@unmanaged
export class ClothCommand extends Command {
  def: ClothDef;
}

@unmanaged
export class ClothSettingsCommand extends Command {
  settings: ClothSettings;
}

/** Followed by that many ObstacleDefs. */
@unmanaged
export class ObstaclesCommand extends Command {
  count: i32;
}
