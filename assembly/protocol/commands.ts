// Everything that a client asks of its worlds travels as one stream of commands, in order. The stream is written on
// the main thread, by scripts and by the kernel there, and read by the kernel that hosts the worlds.
import { ClothDef, ClothSettings } from "./clothRecords";
import { Memory } from "../base/memory";
import { Transform, Velocity } from "../math/Transform";

/** host.ts shows which record follows each. */
export enum CommandKind {
  /** Creates the world if it is new. */
  ConfigureWorld,
  DestroyWorld,
  SetWind,
  Rebase,
  SpendForces,

  /** Each of these creates the thing with the command's id, or changes it. */
  DefineBody,
  DefineCollider,
  DefineGeometry,
  DefineJoint,
  DefineSpringJoint,
  DefineField,
  RemoveBody,
  RemoveCollider,
  RemoveGeometry,
  RemoveJoint,
  RemoveSpringJoint,
  RemoveField,

  /** Puts a body's mass frame somewhere, at rest. `SetPose` takes the client's frame, and leaves the velocity. */
  PlaceBody,
  SetPose,
  TeleportBody,
  CopyPose,
  AimBody,
  SetVelocity,
  SetLinearVelocity,
  SetAngularVelocity,
  /** For the next step. One that is held acts only as `SpendForces` says. */
  ApplyForce,
  HoldForce,
  ApplyImpulse,
  WakeBody,
  SleepBody,

  AddCloth,
  RemoveCloth,
  ConfigureCloth,
  SetObstacles,
  PlaceCloth,
  ResumeCloth,
  TeleportCloth,

  /** The id of each of these is the tag that its answer will have. */
  CastRay,
  FindOverlaps,
  ListContacts,
  SaveWorld,
  LoadWorld,

  /**
   * A step is BeginStep, a move for each tuned kinematic body and cloth target that moves in it, and FinishStep.
   * The id of BeginStep is the number of steps in which the bodies that were aimed reach their targets.
   */
  BeginStep,
  MoveBody,
  MoveCloth,
  FinishStep,
}

@shared
@unmanaged
export class Command {
  kind: CommandKind;
  /** The length of the whole record, in vectors. */
  vectors: i32;
  world: i32;
  /** The body, collider, joint or cloth concerned. */
  id: i32;

  /** The record that follows. */
  @inline payload<T>(): T {
    return changetype<T>(Memory.after<Command>(this, 1));
  }
}

/** A time in seconds. */
@shared
@unmanaged
export class Seconds {
  value: f64;
}

/** What becomes of the forces that a world's bodies hold. */
@shared
@unmanaged
export class Spending {
  /** How much of the next step they act for, from 0 to 1. */
  share: f32;
  /** 1 to hold them on, or 0 to let them go. */
  kept: f32;
}

/** It follows each command that removes something. Only scripts read it. */
@shared
@unmanaged
export class Removal {
  /** The thing was made in this batch, and no step or query has come since. */
  isUnused: bool;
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
