import { TargetBlock } from "./clothRecords";
import { TaperedCapsule } from "../math/TaperedCapsule";
import { Transform } from "../math/Transform";
import { CommandKind, Command, Seconds, TransformCommand } from "./commands";
import { Packet, vectorsIn } from "./Packet";

/** Appends a command, whose own fields the caller then sets. */
export function enqueue<T extends Command>(queue: Packet, kind: CommandKind, world: i32, id: i32): T {
  const command = queue.append<T>();
  command.kind = kind;
  command.vectors = vectorsIn<T>();
  command.world = world;
  command.id = id;
  return command;
}

export function enqueueTransform(queue: Packet, kind: CommandKind, world: i32, id: i32, transform: Transform): void {
  enqueue<TransformCommand>(queue, kind, world, id).transform = transform;
}

/** Appends a command with room for a cloth's targets and its capsules' poses, and returns the first target. */
export function enqueueTargets(
  queue: Packet,
  kind: CommandKind,
  world: i32,
  id: i32,
  blocks: i32,
  capsules: i32,
): TargetBlock {
  const command = enqueue<Command>(queue, kind, world, id);
  const vectors = blocks * vectorsIn<TargetBlock>() + capsules * vectorsIn<TaperedCapsule>();
  command.vectors += vectors;
  return changetype<TargetBlock>(queue.extend(vectors));
}

/** For scripts: appends a command with room for this many bytes after it, and returns their address. */
export function queueCommand(queue: Packet, kind: i32, world: i32, id: i32, bytes: i32): usize {
  const vectors = (bytes + 15) >> 4;
  const command = enqueue<Command>(queue, kind, world, id);
  command.vectors += vectors;
  return queue.extend(vectors);
}

/** Queues the end of a step. `time` is the client's clock at that end, which the results repeat. */
export function queueFinishStep(queue: Packet, world: i32, time: f64): void {
  changetype<Seconds>(queueCommand(queue, CommandKind.FinishStep, world, 0, offsetof<Seconds>())).value = time;
}
