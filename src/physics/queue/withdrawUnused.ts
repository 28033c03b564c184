import type { Kernel } from "../../wasm/Kernel.js";
import { Action, Removal } from "../../wasm/records.generated.js";
import type { Packet } from "../Packet.js";
import { dropCommands, forEachCommand, payloadOf } from "./commands.js";

const REMOVALS = new Map<number, number>([
  [Action.DefineBody, Action.RemoveBody],
  [Action.DefineCollider, Action.RemoveCollider],
  [Action.DefineGeometry, Action.RemoveGeometry],
  [Action.DefineJoint, Action.RemoveJoint],
  [Action.DefineSpringJoint, Action.RemoveSpringJoint],
  [Action.DefineField, Action.RemoveField],
]);

/** Room for every action in a key. */
const ACTIONS = Object.keys(Action).length;

/**
 * Takes out all that the queue says of things that were made and removed without being used, so that doing so again and
 * again between frames piles nothing up. What referred to such a thing came after it and went before it, so it goes too.
 */
export function withdrawUnused(kernel: Kernel, queue: Packet): void {
  const dropped: number[] = [];
  /** For each world, the commands about each thing since the last thing with its id went. */
  const worlds: (Map<number, number[]> | undefined)[] = [];
  forEachCommand(kernel, queue, (command, action, world, id) => {
    if (action === Action.DestroyWorld) worlds[world] = undefined;
    const removal = removalOf(action);
    if (removal === undefined) return;
    const things = (worlds[world] ??= new Map<number, number[]>());
    const key = id * ACTIONS + removal;
    const life = things.get(key) ?? [];
    life.push(command);
    if (action !== removal) return void things.set(key, life);
    things.delete(key);
    if (Removal.read(kernel.view, payloadOf(command)).isUnused) for (const each of life) dropped.push(each);
  });
  dropCommands(kernel, queue, dropped);
}

/** The action that removes the kind of thing that this one is about, if it is about one, outside a step. */
function removalOf(action: number): number | undefined {
  if (action >= Action.RemoveBody && action <= Action.RemoveField) return action;
  if (action >= Action.PlaceBody && action <= Action.SleepBody) return Action.RemoveBody;
  if (action >= Action.AddCloth && action <= Action.CarryCloth) return Action.RemoveCloth;
  return REMOVALS.get(action);
}
