import type { Kernel } from "../../wasm/Kernel.js";
import { COMMANDS, CommandEffect, CommandKind, CommandSubject, Removal } from "../../wasm/records.generated.js";
import type { Packet } from "../Packet.js";
import { dropCommands, forEachCommand, isUse, payloadOf } from "./commands.js";

const SUBJECT_COUNT = Object.keys(CommandSubject).length;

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
    const { effect, subject } = COMMANDS[kind];
    if (subject === CommandSubject.World || isUse(kind)) return;
    const things = (worlds[world] ??= new Map<number, number[]>());
    const key = id * SUBJECT_COUNT + subject;
    const life = things.get(key) ?? [];
    life.push(command);
    if (effect !== CommandEffect.Remove) return void things.set(key, life);
    things.delete(key);
    if (Removal.read(kernel.view, payloadOf(command)).isUnused) for (const each of life) dropped.push(each);
  });
  dropCommands(kernel, queue, dropped);
}
