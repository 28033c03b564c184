import type { Kernel } from "../../wasm/Kernel.js";
import { CommandKind, Removal } from "../../wasm/records.generated.js";
import type { Packet } from "../Packet.js";
import { dropCommands, forEachCommand, payloadOf } from "./commands.js";

const REMOVALS = new Map<number, number>([
  [CommandKind.DefineBody, CommandKind.RemoveBody],
  [CommandKind.DefineCollider, CommandKind.RemoveCollider],
  [CommandKind.DefineGeometry, CommandKind.RemoveGeometry],
  [CommandKind.DefineJoint, CommandKind.RemoveJoint],
  [CommandKind.DefineSpringJoint, CommandKind.RemoveSpringJoint],
  [CommandKind.DefineField, CommandKind.RemoveField],
]);

/** Room for every action in a key. */
const KIND_COUNT = Object.keys(CommandKind).length;

/**
 * Takes out all that the queue says of things that were made and removed without being used, so that doing so again and
 * again between frames piles nothing up. What referred to such a thing came after it and went before it, so it goes too.
 */
export function withdrawUnused(kernel: Kernel, queue: Packet): void {
  const dropped: number[] = [];
  /** For each world, the commands about each thing since the last thing with its id went. */
  const worlds: (Map<number, number[]> | undefined)[] = [];
  forEachCommand(kernel, queue, (command, kind, world, id) => {
    if (kind === CommandKind.DestroyWorld) worlds[world] = undefined;
    const removal = removalOf(kind);
    if (removal === undefined) return;
    const things = (worlds[world] ??= new Map<number, number[]>());
    const key = id * KIND_COUNT + removal;
    const life = things.get(key) ?? [];
    life.push(command);
    if (kind !== removal) return void things.set(key, life);
    things.delete(key);
    if (Removal.read(kernel.view, payloadOf(command)).isUnused) for (const each of life) dropped.push(each);
  });
  dropCommands(kernel, queue, dropped);
}

/** The action that removes the kind of thing that this one is about, if it is about one, outside a step. */
function removalOf(kind: number): number | undefined {
  if (kind >= CommandKind.RemoveBody && kind <= CommandKind.RemoveField) return kind;
  if (kind >= CommandKind.PlaceBody && kind <= CommandKind.SleepBody) return CommandKind.RemoveBody;
  if (kind >= CommandKind.AddCloth && kind <= CommandKind.TeleportCloth) return CommandKind.RemoveCloth;
  return REMOVALS.get(kind);
}
