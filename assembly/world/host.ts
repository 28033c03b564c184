// The side of the channel that owns the worlds.
import { BodySim, PartialPose, Wrench } from "../body/BodySim";
import { BodyDef } from "../body/BodyDef";
import { StepSettings } from "../body/StepSettings";
import { ClothSim } from "../solvers/cloth/ClothSim";
import {
  ClothDef,
  ClothPreRoll,
  ClothSettings,
  ObstacleList,
  ResultBlock,
  TargetBlock,
  WearerDef,
} from "../protocol/clothRecords";
import { ColliderDef } from "../body/Collider";
import { newList } from "../base/Buffer";
import { DriveDef } from "../protocol/DriveDef";
import { Packet } from "../protocol/Packet";
import { FieldDef, WindDef } from "../body/Forces";
import { JointDef } from "../solvers/softstep/JointSim";
import { splat } from "../math/floats";
import { Transform, Velocity } from "../math/Transform";
import { Geometry, GeometryDef } from "../geometry/Geometry";
import { SpringJointDef } from "../protocol/SpringJointDef";
import {
  addSpringJoint,
  configureWorld,
  defineBody,
  defineCollider,
  defineJoint,
  placeBody,
  removeBody,
  removeCollider,
  removeJoint,
  removeSpringJoint,
  teleportBody,
  wakeAll,
} from "./edits";
import { RayQuery, answerContacts, answerOverlap, answerRay } from "./queries";
import { CoordinateChange, rebase } from "./rebase";
import { WorldSim } from "./WorldSim";
import { loadWorld, saveWorld } from "./archives";
import { SavedState } from "../protocol/archives";
import {
  CommandKind,
  CommandEffect,
  CommandSubject,
  Command,
  CopyPoseCommand,
  Seconds,
  Spending,
} from "../protocol/commands";
import { writeResults } from "./writeResults";

const worlds = newList<WorldSim | null>();

/**
 * Carries out the commands in order, then writes the state of every world and what they have to report.
 * It pauses after each step, so that its caller can show signs of life during a long batch.
 *
 * @returns Where to go on from, or 0 once the results are written.
 */
export function execute(commands: Packet, results: Packet, from: i32): i32 {
  for (let at = from; at < commands.length;) {
    const command = commands.at<Command>(at);
    if (!worlds.find(command.world)) worlds.put(command.world, WorldSim.create());
    route(command, changetype<WorldSim>(worlds[command.world]));
    at += command.vectors;
    if (command.kind == CommandKind.FinishStep) return at;
  }
  writeResults(worlds, results);
  return 0;
}

/** Hands a command to the function for its effect and its subject. */
function route(command: Command, world: WorldSim): void {
  const effect = command.effect;
  if (effect == CommandEffect.Step) return step(command, world);
  if (effect == CommandEffect.Query) return answer(command, world);
  if (effect == CommandEffect.Load) return loadWorld(world, command.payload<SavedState>());
  world.coupling.noteCommand();
  const subject = command.subject;
  if (subject == CommandSubject.Cloth) changeCloth(command, world);
  else if (subject == CommandSubject.Body && effect == CommandEffect.Change) changeBody(command, world);
  else changeWorld(command, world);
}

/** @cold */
function changeWorld(command: Command, world: WorldSim): void {
  const id = command.id;
  switch (command.kind) {
    case CommandKind.ConfigureWorld:
      return configureWorld(world, command.payload<StepSettings>());
    case CommandKind.DestroyWorld:
      worlds[command.world] = null;
      return world.release();
    case CommandKind.SetWind:
      world.forces.wind = command.payload<WindDef>();
      return wakeAll(world);
    case CommandKind.SetTime:
      world.time = command.payload<Seconds>().value;
      return;
    case CommandKind.Rebase:
      return rebase(world, command.payload<CoordinateChange>());
    case CommandKind.SpendForces:
      return spendForces(world, command.payload<Spending>());
    case CommandKind.DefineBody:
      return defineBody(world, id, command.payload<BodyDef>());
    case CommandKind.DefineCollider:
      return defineCollider(world, id, command.payload<ColliderDef>());
    case CommandKind.DefineGeometry:
      return world.setGeometry(id, geometryOf(command.payload<GeometryDef>()));
    case CommandKind.DefineJoint:
      return defineJoint(world, id, command.payload<JointDef>());
    case CommandKind.DefineSpringJoint:
      return addSpringJoint(world, id, command.payload<SpringJointDef>());
    case CommandKind.DefineField:
      world.forces.setField(id, command.payload<FieldDef>());
      return wakeAll(world);
    case CommandKind.RemoveBody:
      return removeBody(world, id);
    case CommandKind.RemoveCollider:
      return removeCollider(world, id);
    case CommandKind.RemoveGeometry:
      return world.setGeometry(id, null);
    case CommandKind.RemoveJoint:
      return removeJoint(world, id);
    case CommandKind.RemoveSpringJoint:
      return removeSpringJoint(world, id);
    case CommandKind.RemoveField:
      world.forces.removeField(id);
      return wakeAll(world);
    default:
      assert(false, "This kind of command has no handler.");
  }
}

function geometryOf(def: GeometryDef): Geometry {
  if (def.vertexCount > 0) return Geometry.create(def);
  const lent = changetype<WorldSim>(worlds[def.lender]).geometries[def.lentId]!;
  lent.loans++;
  return lent;
}

function spendForces(world: WorldSim, spending: Spending): void {
  const share = splat(spending.share);
  const kept = splat(spending.kept);
  world.coupling.noteForces();
  for (let id = 0; id < world.bodies.length; id++) {
    const body = world.bodies[id];
    if (!body) continue;
    const held = body.heldForce;
    body.force += Velocity.of(held.linear * share, held.angular * share);
    body.heldForce = Velocity.of(held.linear * kept, held.angular * kept);
  }
}

/** @cold */
function changeBody(command: Command, world: WorldSim): void {
  const body = world.body(command.id);
  const kind = command.kind;
  const velocity = body.state.velocity;
  switch (kind) {
    case CommandKind.PlaceBody:
    case CommandKind.CopyPose:
      return placeBody(world, body, changetype<Transform>(placeFor(command)));
    case CommandKind.SetPose:
    case CommandKind.AimBody:
      return aimOrSetPose(world, body, command.payload<PartialPose>(), kind == CommandKind.AimBody);
    case CommandKind.TeleportBody:
      return teleportBody(world, body, command.payload<Transform>());
    case CommandKind.SetVelocity:
    case CommandKind.SetLinearVelocity:
    case CommandKind.SetAngularVelocity:
      if (kind != CommandKind.SetAngularVelocity) velocity.linear = command.payload<Velocity>().linear;
      if (kind != CommandKind.SetLinearVelocity) velocity.angular = command.payload<Velocity>().angular;
      return body.wake(0);
    case CommandKind.ApplyForce:
    case CommandKind.HoldForce:
    case CommandKind.ApplyImpulse:
      if (kind == CommandKind.ApplyForce) world.coupling.noteForce(body);
      return body.apply(command.payload<Wrench>(), kind == CommandKind.ApplyImpulse, kind == CommandKind.HoldForce);
    case CommandKind.WakeBody:
      return body.wake(<f32>command.payload<Seconds>().value);
    case CommandKind.SleepBody:
      // What an earlier removal wakes must wake first, whether or not a batch has ended in between.
      world.coupling.flushRemoved();
      return body.sleep();
    default:
      assert(false, "This kind of command has no handler.");
  }
}

/** The address of the pose that PlaceBody or CopyPose asks for. */
function placeFor(command: Command): usize {
  if (command.kind == CommandKind.PlaceBody) return command.payload<usize>();
  const copy = changetype<CopyPoseCommand>(command);
  return changetype<usize>(changetype<WorldSim>(worlds[copy.sourceWorld]).body(copy.sourceBody).state.pose);
}

/** Gives a body a target, or else puts it there at once, which ends any target that it had. */
function aimOrSetPose(world: WorldSim, body: BodySim, partial: PartialPose, isTarget: bool): void {
  if (!(isTarget && body.hasTarget)) body.target = body.state.pose;
  body.target = body.poseFor(partial, body.target);
  body.hasTarget = true;
  body.isTargetForOneStep = partial.isForOneStep;
  if (isTarget) return;
  body.placeAt(body.target);
  world.coupling.noteJump(body);
}

/** @cold */
function changeCloth(command: Command, world: WorldSim): void {
  const id = command.id;
  if (command.kind == CommandKind.AddCloth) return world.cloths.put(id, ClothSim.create(command.payload<ClothDef>()));
  const cloth = world.cloth(id);
  switch (command.kind) {
    case CommandKind.RemoveCloth:
      world.clothSolver.remove(id);
      break;
    case CommandKind.WearCloth:
      world.clothSolver.wear(cloth, command.payload<WearerDef>());
      break;
    case CommandKind.ConfigureCloth:
      cloth.settings = command.payload<ClothSettings>();
      break;
    case CommandKind.SetObstacles: {
      const obstacles = command.payload<ObstacleList>();
      cloth.setObstacles(obstacles.first, obstacles.count, world.liveBodies);
      break;
    }
    case CommandKind.PlaceCloth:
      cloth.setTargets(command.payload<TargetBlock>());
      cloth.snapToTargets();
      cloth.restartObstacles(world.liveBodies);
      break;
    case CommandKind.ResumeCloth:
      cloth.resume(command.payload<ResultBlock>());
      cloth.restartObstacles(world.liveBodies);
      break;
    case CommandKind.TeleportCloth:
      cloth.teleport(command.payload<Transform>());
      break;
    default:
      assert(false, "This kind of command has no handler.");
  }
}

function answer(command: Command, world: WorldSim): void {
  const tag = command.id;
  switch (command.kind) {
    case CommandKind.CastRay:
      return answerRay(world, tag, command.payload<RayQuery>());
    case CommandKind.FindOverlaps:
      return answerOverlap(world, tag, command.payload<ColliderDef>());
    case CommandKind.ListContacts:
      return answerContacts(world, tag);
    case CommandKind.SaveWorld:
      return saveWorld(world, tag, command.payload<SavedState>().isExact);
    default:
      assert(false, "This kind of command has no handler.");
  }
}

function step(command: Command, world: WorldSim): void {
  switch (command.kind) {
    case CommandKind.BeginStep:
      return world.beginStep(command.id);
    case CommandKind.MoveBody:
      return world.body(command.id).moveTo(command.payload<Transform>(), world.settings.timeStep);
    case CommandKind.DriveBody:
      return world.coupling.drive(world.body(command.id), command.payload<DriveDef>());
    case CommandKind.MoveCloth:
      return world.cloth(command.id).setTargets(command.payload<TargetBlock>());
    case CommandKind.PreRollCloths:
      return world.clothSolver.preRoll(command.payload<ClothPreRoll>());
    case CommandKind.FinishStep:
      world.step();
      world.time = command.payload<Seconds>().value;
      break;
    default:
      assert(false, "This kind of command has no handler.");
  }
}
