import { Transform } from "../math/Transform";
import { Action, Command, TransformCommand } from "./commands";
import { Packet, vectorsIn } from "./Packet";

/** Appends a command, whose own fields the caller then sets. */
export function enqueue<T extends Command>(queue: Packet, action: Action, world: i32, id: i32): T {
  const command = queue.append<T>();
  command.action = action;
  command.vectors = vectorsIn<T>();
  command.world = world;
  command.id = id;
  return command;
}

export function enqueueTransform(queue: Packet, action: Action, world: i32, id: i32, transform: Transform): void {
  enqueue<TransformCommand>(queue, action, world, id).transform = transform;
}
