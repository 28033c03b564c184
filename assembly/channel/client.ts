// The commands that scripts can queue, with their fields spelled out as numbers.
import { Transform, Velocity } from "../math/Transform";
import { vec3, vec4 } from "../math/vec3";
import {
  Action,
  BodyCommand,
  ColliderCommand,
  Command,
  FinishStepCommand,
  JointCommand,
  SettingsCommand,
  VelocityCommand,
} from "./commands";
import { enqueue, enqueueTransform } from "./enqueue";
import { Packet } from "../core/Packet";

export function queueConfigureWorld(
  queue: Packet,
  world: i32,
  timeStep: f32,
  iterations: i32,
  gravityX: f32,
  gravityY: f32,
  gravityZ: f32,
): void {
  const settings = enqueue<SettingsCommand>(queue, Action.ConfigureWorld, world, 0).settings;
  settings.timeStep = timeStep;
  settings.iterations = iterations;
  settings.gravity = vec3(gravityX, gravityY, gravityZ);
}

export function queueDestroyWorld(queue: Packet, world: i32): void {
  enqueue<Command>(queue, Action.DestroyWorld, world, 0);
}

/** The body starts at the origin. */
export function queueAddBody(
  queue: Packet,
  world: i32,
  id: i32,
  mass: f32,
  linearDamping: f32,
  angularDamping: f32,
  inertiaX: f32,
  inertiaY: f32,
  inertiaZ: f32,
): void {
  const def = enqueue<BodyCommand>(queue, Action.AddBody, world, id).def;
  def.mass = mass;
  def.linearDamping = linearDamping;
  def.angularDamping = angularDamping;
  def.inertia = vec3(inertiaX, inertiaY, inertiaZ);
}

export function queueAddCollider(
  queue: Packet,
  world: i32,
  id: i32,
  body: i32,
  friction: f32,
  restitution: f32,
  groups: u32,
  mask: u32,
  radius: f32,
  halfX: f32,
  halfY: f32,
  halfZ: f32,
): void {
  const command = enqueue<ColliderCommand>(queue, Action.AddCollider, world, id);
  command.body = body;
  command.def.friction = friction;
  command.def.restitution = restitution;
  command.def.groups = groups;
  command.def.mask = mask;
  command.def.radius = radius;
  command.def.halfExtents = vec3(halfX, halfY, halfZ);
}

/** Give the result both its frames and both its sets of axes before queueing anything else. */
export function queueAddJoint(
  queue: Packet,
  world: i32,
  id: i32,
  bodyA: i32,
  bodyB: i32,
  usesFrameOffset: bool,
): JointCommand {
  const command = enqueue<JointCommand>(queue, Action.AddJoint, world, id);
  command.bodyA = bodyA;
  command.bodyB = bodyB;
  command.def.usesFrameOffset = usesFrameOffset;
  return command;
}

export function setJointFrame(
  joint: JointCommand,
  onB: bool,
  x: f32,
  y: f32,
  z: f32,
  qx: f32,
  qy: f32,
  qz: f32,
  qw: f32,
): void {
  (onB ? joint.def.frameB : joint.def.frameA).set(Transform.of(vec3(x, y, z), vec4(qx, qy, qz, qw)));
}

export function setJointAxes(
  joint: JointCommand,
  angular: bool,
  lowerX: f32,
  lowerY: f32,
  lowerZ: f32,
  upperX: f32,
  upperY: f32,
  upperZ: f32,
  stiffnessX: f32,
  stiffnessY: f32,
  stiffnessZ: f32,
): void {
  const axes = angular ? joint.def.angular : joint.def.linear;
  axes.lower = vec3(lowerX, lowerY, lowerZ);
  axes.upper = vec3(upperX, upperY, upperZ);
  axes.stiffness = vec3(stiffnessX, stiffnessY, stiffnessZ);
}

export function queueRemoveBody(queue: Packet, world: i32, id: i32): void {
  enqueue<Command>(queue, Action.RemoveBody, world, id);
}

export function queueRemoveCollider(queue: Packet, world: i32, id: i32): void {
  enqueue<Command>(queue, Action.RemoveCollider, world, id);
}

export function queueRemoveJoint(queue: Packet, world: i32, id: i32): void {
  enqueue<Command>(queue, Action.RemoveJoint, world, id);
}

export function queueSetDynamic(queue: Packet, world: i32, id: i32, dynamic: bool): void {
  enqueue<Command>(queue, dynamic ? Action.MakeDynamic : Action.MakeKinematic, world, id);
}

/** Puts a body somewhere at rest or, within a step, moves a kinematic body there. */
export function queuePose(
  queue: Packet,
  world: i32,
  id: i32,
  isMove: bool,
  x: f32,
  y: f32,
  z: f32,
  qx: f32,
  qy: f32,
  qz: f32,
  qw: f32,
): void {
  const pose = Transform.of(vec3(x, y, z), vec4(qx, qy, qz, qw));
  enqueueTransform(queue, isMove ? Action.MoveBody : Action.PlaceBody, world, id, pose);
}

export function queueSetVelocity(
  queue: Packet,
  world: i32,
  id: i32,
  x: f32,
  y: f32,
  z: f32,
  spinX: f32,
  spinY: f32,
  spinZ: f32,
): void {
  enqueue<VelocityCommand>(queue, Action.SetVelocity, world, id).velocity = Velocity.of(
    vec3(x, y, z),
    vec3(spinX, spinY, spinZ),
  );
}

export function queueBeginStep(queue: Packet, world: i32): void {
  enqueue<Command>(queue, Action.BeginStep, world, 0);
}

export function queueFinishStep(queue: Packet, world: i32, time: f64): void {
  enqueue<FinishStepCommand>(queue, Action.FinishStep, world, 0).time = time;
}
