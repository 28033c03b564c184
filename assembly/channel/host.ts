// The side of the channel that owns the worlds.
import { Body, Placing, Wrench } from "../bodies/Body";
import { BodyDef } from "../bodies/BodyDef";
import { StepSettings } from "../bodies/StepSettings";
import { Cloth } from "../cloth/Cloth";
import { ObstacleDef, ResultBlock, TargetBlock } from "../cloth/definitions";
import { ColliderDef } from "../collision/Collider";
import { newList } from "../core/Buffer";
import { Memory } from "../core/memory";
import { Packet } from "../core/Packet";
import { FieldDef, WindDef } from "../dynamics/Forces";
import { JointDef } from "../dynamics/Joint";
import { splat } from "../math/floats";
import { Transform, Velocity } from "../math/Transform";
import { Geometry, GeometryDef } from "../shapes/Geometry";
import { SpringJointDef } from "../tuned/SpringJoint";
import { RayQuery, answerContacts, answerOverlap, answerRay } from "../world/queries";
import { Rebasing, rebase } from "../world/rebase";
import { World } from "../world/World";
import { SavedState, loadWorld, saveWorld } from "./archives";
import {
  Action,
  ClothCommand,
  ClothSettingsCommand,
  Command,
  CopyPoseCommand,
  ObstaclesCommand,
  Seconds,
  Spending,
} from "./commands";
import { writeResults } from "./results";

const worlds = newList<World | null>();

/**
 * Carries out the commands in order, then writes the state of every world and what they have to report.
 * It pauses after each step, so that its caller can show signs of life during a long batch.
 *
 * @returns Where to go on from, or 0 once the results are written.
 */
export function execute(commands: Packet, results: Packet, from: i32): i32 {
  for (let at = from; at < commands.length;) {
    const command = commands.at<Command>(at);
    if (!worlds.find(command.world)) worlds.put(command.world, World.create());
    carryOut(command, changetype<World>(worlds[command.world]));
    at += command.vectors;
    if (command.action == Action.FinishStep) return at;
  }
  writeResults(worlds, results);
  return 0;
}

function carryOut(command: Command, world: World): void {
  const action = command.action;
  if (action >= Action.BeginStep) return step(command, world);
  if (action >= Action.CastRay) return answer(command, world);
  world.actors.isQuiet = false;
  if (action >= Action.AddCloth) changeCloth(command, world);
  else if (action >= Action.PlaceBody) changeBody(command, world, world.body(command.id));
  else changeWorld(command, world);
}

function changeWorld(command: Command, world: World): void {
  const id = command.id;
  switch (command.action) {
    case Action.ConfigureWorld:
      return world.configure(command.payload<StepSettings>());
    case Action.DestroyWorld:
      worlds[command.world] = null;
      return world.release();
    case Action.SetWind:
      world.forces.wind = command.payload<WindDef>();
      return world.wakeAll();
    case Action.Rebase:
      return rebase(world, command.payload<Rebasing>());
    case Action.SpendForces:
      return spendForces(world, command.payload<Spending>());
    case Action.DefineBody:
      return world.defineBody(id, command.payload<BodyDef>());
    case Action.DefineCollider:
      return world.defineCollider(id, command.payload<ColliderDef>());
    case Action.DefineGeometry:
      return world.setGeometry(id, Geometry.create(command.payload<GeometryDef>()));
    case Action.DefineJoint:
      return world.defineJoint(id, command.payload<JointDef>());
    case Action.DefineSpringJoint:
      return world.addSpringJoint(id, command.payload<SpringJointDef>());
    case Action.DefineField:
      world.forces.setField(id, command.payload<FieldDef>());
      return world.wakeAll();
    case Action.RemoveBody:
      return world.removeBody(id);
    case Action.RemoveCollider:
      return world.removeCollider(id);
    case Action.RemoveGeometry:
      return world.setGeometry(id, null);
    case Action.RemoveJoint:
      return world.removeJoint(id);
    case Action.RemoveSpringJoint:
      return world.removeSpringJoint(id);
    case Action.RemoveField:
      world.forces.removeField(id);
      return world.wakeAll();
  }
}

function spendForces(world: World, spending: Spending): void {
  const share = splat(spending.share);
  const kept = splat(spending.kept);
  world.tuned.hasLoads = true;
  for (let id = 0; id < world.bodies.length; id++) {
    const body = world.bodies[id];
    if (!body) continue;
    const held = body.held;
    body.load += Velocity.of(held.linear * share, held.angular * share);
    body.held = Velocity.of(held.linear * kept, held.angular * kept);
  }
}

function changeBody(command: Command, world: World, body: Body): void {
  const action = command.action;
  const velocity = body.state.velocity;
  switch (action) {
    case Action.PlaceBody:
    case Action.CopyPose:
      return world.place(body, changetype<Transform>(placeFor(command)));
    case Action.SetPose:
    case Action.AimBody:
      return steer(world, body, command.payload<Placing>(), action == Action.AimBody);
    case Action.CarryBody:
      return world.carry(body, command.payload<Transform>());
    case Action.SetVelocity:
    case Action.SetLinearVelocity:
    case Action.SetAngularVelocity:
      if (action != Action.SetAngularVelocity) velocity.linear = command.payload<Velocity>().linear;
      if (action != Action.SetLinearVelocity) velocity.angular = command.payload<Velocity>().angular;
      return body.wake(0);
    case Action.ApplyForce:
    case Action.HoldForce:
    case Action.ApplyImpulse:
      if (action == Action.ApplyForce && body.def.isTuned) world.tuned.hasLoads = true;
      return body.apply(command.payload<Wrench>(), action == Action.ApplyImpulse, action == Action.HoldForce);
    case Action.WakeBody:
      return body.wake(<f32>command.payload<Seconds>().value);
    case Action.SleepBody:
      // What an earlier removal wakes must wake first, whether or not a batch has ended in between.
      world.clearRemains();
      return body.sleep();
  }
}

/** The address of the pose that PlaceBody or CopyPose asks for. */
function placeFor(command: Command): usize {
  if (command.action == Action.PlaceBody) return command.payload<usize>();
  const copy = changetype<CopyPoseCommand>(command);
  return changetype<usize>(changetype<World>(worlds[copy.sourceWorld]).body(copy.sourceBody).state.pose);
}

/** Gives a body a target, or else puts it there at once, which ends any target that it had. */
function steer(world: World, body: Body, placing: Placing, isTarget: bool): void {
  if (!(isTarget && body.hasTarget)) body.target = body.state.pose;
  body.target = body.poseFor(placing, body.target);
  body.hasTarget = true;
  body.isTargetForOneStep = placing.isForOneStep;
  if (isTarget) return;
  body.placeAt(body.target);
  world.noteJump(body);
}

function changeCloth(command: Command, world: World): void {
  const id = command.id;
  if (command.action == Action.AddCloth)
    return world.cloths.put(id, Cloth.create(changetype<ClothCommand>(command).def));
  const cloth = world.cloth(id);
  switch (command.action) {
    case Action.RemoveCloth:
      cloth.release();
      world.cloths[id] = null;
      break;
    case Action.ConfigureCloth:
      cloth.settings = changetype<ClothSettingsCommand>(command).settings;
      break;
    case Action.SetObstacles: {
      const obstacles = changetype<ObstaclesCommand>(command);
      cloth.setObstacles(changetype<ObstacleDef>(Memory.after(obstacles, 1)), obstacles.count, world.liveBodies);
      break;
    }
    case Action.PlaceCloth:
      cloth.setTargets(command.payload<TargetBlock>());
      cloth.snapToTargets();
      cloth.restartObstacles(world.liveBodies);
      break;
    case Action.ResumeCloth:
      cloth.resume(command.payload<ResultBlock>());
      cloth.restartObstacles(world.liveBodies);
      break;
    case Action.CarryCloth:
      cloth.carry(command.payload<Transform>());
      break;
  }
}

function answer(command: Command, world: World): void {
  const tag = command.id;
  switch (command.action) {
    case Action.CastRay:
      return answerRay(world, tag, command.payload<RayQuery>());
    case Action.FindOverlaps:
      return answerOverlap(world, tag, command.payload<ColliderDef>());
    case Action.ListContacts:
      return answerContacts(world, tag);
    case Action.SaveWorld:
      return saveWorld(world, tag, command.payload<SavedState>().version);
    case Action.LoadWorld:
      return loadWorld(world, command.payload<SavedState>());
  }
}

function step(command: Command, world: World): void {
  switch (command.action) {
    case Action.BeginStep:
      return world.beginStep(command.id);
    case Action.MoveBody:
      return world.body(command.id).moveTo(command.payload<Transform>(), world.settings.timeStep);
    case Action.MoveCloth:
      return world.cloth(command.id).setTargets(command.payload<TargetBlock>());
    case Action.FinishStep:
      world.step();
      world.time = command.payload<Seconds>().value;
  }
}
