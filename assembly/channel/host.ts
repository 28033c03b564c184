// The side of the channel that owns the worlds.
import { Cloth } from "../cloth/Cloth";
import { ObstacleDef, TargetBlock } from "../cloth/definitions";
import { newList } from "../core/Buffer";
import { Memory } from "../core/memory";
import { World } from "../dynamics/World";
import {
  Action,
  BodyCommand,
  ClothCommand,
  ClothSettingsCommand,
  ColliderCommand,
  Command,
  CopyPoseCommand,
  FinishStepCommand,
  JointCommand,
  ObstaclesCommand,
  SettingsCommand,
  TransformCommand,
  VelocityCommand,
} from "./commands";
import { Packet } from "../core/Packet";
import { writeResults } from "./results";

const worlds = newList<World | null>();

/** Carries out the commands in order, then writes the state of every world. */
export function execute(commands: Packet, results: Packet): void {
  for (let at = 0; at < commands.length;) {
    const command = commands.at<Command>(at);
    if (command.world >= worlds.length || !worlds[command.world]) worlds.put(command.world, World.create());
    carryOut(command, changetype<World>(worlds[command.world]));
    at += command.vectors;
  }
  writeResults(worlds, results);
}

function carryOut(command: Command, world: World): void {
  const id = command.id;
  switch (command.action) {
    case Action.ConfigureWorld:
      world.configure(changetype<SettingsCommand>(command).settings);
      break;
    case Action.DestroyWorld:
      world.release();
      worlds[command.world] = null;
      break;
    case Action.AddBody:
      world.addBody(id, changetype<BodyCommand>(command).def);
      break;
    case Action.AddCollider: {
      const collider = changetype<ColliderCommand>(command);
      world.addCollider(id, collider.body, collider.def);
      break;
    }
    case Action.AddJoint: {
      const joint = changetype<JointCommand>(command);
      world.addJoint(id, joint.bodyA, joint.bodyB, joint.def);
      break;
    }
    case Action.RemoveBody:
      world.removeBody(id);
      break;
    case Action.RemoveCollider:
      world.removeCollider(id);
      break;
    case Action.RemoveJoint:
      world.removeJoint(id);
      break;
    case Action.MakeDynamic:
    case Action.MakeKinematic:
      world.setDynamic(id, command.action == Action.MakeDynamic);
      break;
    case Action.PlaceBody:
      world.body(id).placeAt(changetype<TransformCommand>(command).transform);
      break;
    case Action.CarryBody:
      world.body(id).carry(changetype<TransformCommand>(command).transform);
      break;
    case Action.CopyPose: {
      const copy = changetype<CopyPoseCommand>(command);
      world.body(id).placeAt(changetype<World>(worlds[copy.sourceWorld]).body(copy.sourceBody).state.pose);
      break;
    }
    case Action.SetVelocity:
      world.body(id).state.velocity = changetype<VelocityCommand>(command).velocity;
      break;
    case Action.AddCloth:
      world.cloths.put(id, Cloth.create(changetype<ClothCommand>(command).def));
      break;
    case Action.RemoveCloth:
      world.cloth(id).release();
      world.cloths[id] = null;
      break;
    case Action.ConfigureCloth:
      world.cloth(id).settings = changetype<ClothSettingsCommand>(command).settings;
      break;
    case Action.SetObstacles: {
      const obstacles = changetype<ObstaclesCommand>(command);
      world
        .cloth(id)
        .setObstacles(changetype<ObstacleDef>(Memory.after(obstacles, 1)), obstacles.count, world.liveBodies);
      break;
    }
    case Action.MoveCloth:
    case Action.PlaceCloth:
      world.cloth(id).setTargets(changetype<TargetBlock>(Memory.after(command, 1)));
      if (command.action == Action.MoveCloth) break;
      world.cloth(id).snapToTargets();
      world.cloth(id).restartObstacles(world.liveBodies);
      break;
    case Action.CarryCloth:
      world.cloth(id).carry(changetype<TransformCommand>(command).transform);
      break;
    case Action.BeginStep:
      world.beginStep();
      break;
    case Action.MoveBody:
      world.body(id).moveTo(changetype<TransformCommand>(command).transform, world.settings.timeStep);
      break;
    case Action.FinishStep:
      world.step();
      world.time = changetype<FinishStepCommand>(command).time;
      break;
  }
}
