// A rig settles in a world of its own, where each of its bodies has a double.
import { CommandKind, CopyPoseCommand } from "../protocol/commands";
import { enqueue, enqueueTransform } from "../protocol/enqueue";
import { Packet } from "../protocol/Packet";
import { Rig } from "./Rig";

/** Puts a double at its body's animated pose. */
export function placeDouble(rig: Rig, queue: Packet, index: i32, world: i32, double: i32): void {
  enqueueTransform(queue, CommandKind.PlaceBody, world, double, rig.animatedPose(rig.bodies[index]));
}

/** Puts a body where its double has come to be. */
export function followDouble(rig: Rig, queue: Packet, index: i32, world: i32, double: i32): void {
  const command = enqueue<CopyPoseCommand>(queue, CommandKind.CopyPose, rig.world, rig.bodies[index].id);
  command.sourceWorld = world;
  command.sourceBody = double;
}
