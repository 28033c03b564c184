// Everything that a client asks of its worlds travels as one stream of commands, in order. The stream is written on
// the main thread, by scripts and by the kernel there, and read by the kernel that hosts the worlds.
import { Memory } from "../base/memory";
import { Transform, Velocity } from "../math/Transform";

/** What a command does. */
export enum CommandEffect {
  /** Creates the thing with the command's id, or replaces its definition. */
  Define,
  /** Alters a thing's state or settings. */
  Change,
  Remove,
  /** Asks a question. The command's id is the tag that the answer will have. */
  Query,
  /** Replaces the state of everything in the world by a saved one. */
  Load,
  /** Is part of a step: BeginStep, a move for each kinematic Bullet body and cloth that moves in it, and FinishStep. */
  Step,
}

/** The kind of thing that a command is about. Unless that is the world, the command's id says which one. */
export enum CommandSubject {
  World,
  Body,
  Collider,
  Geometry,
  Joint,
  SpringJoint,
  Field,
  Cloth,
}

/**
 * Each member's comment names the record that follows the command, and ends in a tag with its effect and its subject.
 * The tag adds `overwrites` if a later command of the kind, for the same thing, leaves nothing of an earlier one's effect.
 * The build makes a table of the tags, by which both ends route commands. The order means nothing, and is never saved.
 */
export enum CommandKind {
  /** Takes StepSettings. @command Change World overwrites */
  ConfigureWorld,
  /** Frees the world. The next command with its id creates another. @command Remove World */
  DestroyWorld,
  /** Takes a WindDef. @command Change World overwrites */
  SetWind,
  /** Sets the client's clock, in Seconds. @command Change World overwrites */
  SetTime,
  /** Moves the world's origin, by a CoordinateChange. @command Change World */
  Rebase,
  /** Lets the cloths of a ClothPreRoll fall into place, while no time passes. @command Step World */
  PreRollCloths,
  /** Applies the forces that bodies hold, as a Spending says. @command Change World */
  SpendForces,

  /** Takes a BodyDef. @command Define Body */
  DefineBody,
  /** Takes a ColliderDef. @command Define Collider */
  DefineCollider,
  /** Takes a GeometryDef, and its vertices and indices. @command Define Geometry */
  DefineGeometry,
  /** Takes a JointDef. @command Define Joint overwrites */
  DefineJoint,
  /** Takes a SpringJointDef. @command Define SpringJoint */
  DefineSpringJoint,
  /** Takes a FieldDef. @command Define Field overwrites */
  DefineField,
  /** Takes a Removal. @command Remove Body */
  RemoveBody,
  /** Takes a Removal. @command Remove Collider */
  RemoveCollider,
  /** Takes a Removal. @command Remove Geometry */
  RemoveGeometry,
  /** Takes a Removal. @command Remove Joint */
  RemoveJoint,
  /** Takes a Removal. @command Remove SpringJoint */
  RemoveSpringJoint,
  /** Takes a Removal. @command Remove Field */
  RemoveField,

  /** Puts a body's mass frame at a Transform, at rest. @command Change Body overwrites */
  PlaceBody,
  /** Puts the client's frame of a body at a PartialPose, and leaves its velocity. @command Change Body */
  SetPose,
  /** Moves a body by a Transform, and turns its velocity with it. @command Change Body */
  TeleportBody,
  /** Puts a body, at rest, where the body of a CopyPoseCommand is. @command Change Body */
  CopyPose,
  /** Gives a body a PartialPose to reach over the coming steps. @command Change Body */
  AimBody,
  /** Takes a Velocity. @command Change Body overwrites */
  SetVelocity,
  /** Takes the linear part of a Velocity. @command Change Body overwrites */
  SetLinearVelocity,
  /** Takes the angular part of a Velocity. @command Change Body overwrites */
  SetAngularVelocity,
  /** Applies a Wrench throughout the next step. @command Change Body */
  ApplyForce,
  /** Holds a Wrench until SpendForces applies it. @command Change Body */
  HoldForce,
  /** Applies a Wrench at once, as an impulse. @command Change Body */
  ApplyImpulse,
  /** Wakes a body, and keeps it awake for so many Seconds. @command Change Body */
  WakeBody,
  /** Puts a body to sleep. @command Change Body */
  SleepBody,

  /** Takes a ClothDef, and the lists that it counts. @command Define Cloth */
  AddCloth,
  /** Takes a Removal. @command Remove Cloth */
  RemoveCloth,
  /** Takes ClothSettings. @command Change Cloth overwrites */
  ConfigureCloth,
  /** Takes an ObstacleList. @command Change Cloth */
  SetObstacles,
  /** Makes a new cloth a garment, by a WearerDef and the lists that it counts. @command Change Cloth */
  WearCloth,
  /** Puts a cloth, at rest, on a TargetBlock for every four particles. @command Change Cloth */
  PlaceCloth,
  /** Gives a cloth the state in a ResultBlock for every four particles. @command Change Cloth */
  ResumeCloth,
  /** Moves a cloth by a Transform. @command Change Cloth */
  TeleportCloth,

  /** Takes a RayQuery. @command Query World */
  CastRay,
  /** Finds what overlaps a ColliderDef. @command Query World */
  FindOverlaps,
  /** Lists the pairs that touch. @command Query World */
  ListContacts,
  /** Asks for the state that a SavedState names. @command Query World */
  SaveWorld,
  /** Takes a SavedState, and its words. @command Load World */
  LoadWorld,

  /** Its id is the number of steps in which the bodies that were aimed reach their targets. @command Step World */
  BeginStep,
  /** Moves a kinematic Bullet body to a Transform over the step. @command Step Body */
  MoveBody,
  /** Applies a DriveDef to a Bullet body, once its anchor has moved. @command Step Body */
  DriveBody,
  /** Leads a cloth's targets to a TargetBlock for every four particles. @command Step Cloth */
  MoveCloth,
  /** Runs the step. It takes the client's clock at the step's end, in Seconds. @command Step World */
  FinishStep,
}

// The build fills these in from the tags above, with one byte for each CommandKind.
const EFFECTS = memory.data<u8>([]);
const SUBJECTS = memory.data<u8>([]);

/** The head of every command. */
@shared
@unmanaged
export class Command {
  kind: CommandKind;
  /** The length of the whole record, in vectors. */
  vectors: i32;
  world: i32;
  /** The body, collider, joint or cloth concerned. */
  id: i32;

  @inline get effect(): CommandEffect {
    return load<u8>(EFFECTS + this.kind);
  }

  @inline get subject(): CommandSubject {
    return load<u8>(SUBJECTS + this.kind);
  }

  /** The record that follows the head. */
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

/** The record that follows each command that removes a thing. Only scripts read it. */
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

/** Names the body, in another world, whose pose is to be copied. */
@unmanaged
export class CopyPoseCommand extends Command {
  sourceWorld: i32;
  sourceBody: i32;
}

@unmanaged
export class VelocityCommand extends Command {
  velocity: Velocity;
}
