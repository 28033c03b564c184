// Reading and editing the commands that wait in a queue. A command goes by the index of its first word in the kernel's memory.
import { type Kernel, VECTOR_WORDS, WORD_BYTES } from "../../wasm/Kernel.js";
import { COMMANDS, Command, CommandEffect, CommandSubject } from "../../wasm/records.generated.js";
import type { Packet } from "../Packet.js";

const KIND = Command.offsets.kind / WORD_BYTES;
const VECTORS = Command.offsets.vectors / WORD_BYTES;
const WORLD = Command.offsets.world / WORD_BYTES;
const ID = Command.offsets.id / WORD_BYTES;

/** Whether a command makes the solver depend on all that came before it: a query, a load or part of a step. */
export function isUse(kind: number): boolean {
  const { effect } = COMMANDS[kind];
  return effect === CommandEffect.Step || effect === CommandEffect.Query || effect === CommandEffect.Load;
}

/** Whether a command changes what a world holds, as opposed to the state of those things. */
export function isStructural(kind: number): boolean {
  const { effect } = COMMANDS[kind];
  return effect === CommandEffect.Define || effect === CommandEffect.Remove;
}

/** Whether a command makes, changes or removes a thing that the world holds. */
export function isEdit(kind: number): boolean {
  const { effect, subject } = COMMANDS[kind];
  return isStructural(kind) || (effect === CommandEffect.Change && subject === CommandSubject.Body);
}

/** The address of the record that follows a command. */
export function payloadOf(command: number): number {
  return command * WORD_BYTES + Command.bytes;
}

export function forEachCommand(
  { words }: Kernel,
  queue: Packet,
  visit: (command: number, kind: number, world: number, id: number) => void,
): void {
  const start = queue.address / WORD_BYTES;
  const end = start + queue.bytes / WORD_BYTES;
  for (let at = start; at < end; at += words[at + VECTORS] * VECTOR_WORDS)
    visit(at, words[at + KIND], words[at + WORLD], words[at + ID]);
}

/** Takes commands out, and closes the gaps. It sorts the list. */
export function dropCommands({ exports, words }: Kernel, queue: Packet, commands: number[]): void {
  if (commands.length === 0) return;
  const start = queue.address / WORD_BYTES;
  const end = start + queue.bytes / WORD_BYTES;
  let kept = commands.sort((a, b) => a - b)[0];
  commands.forEach((command, i) => {
    const from = command + words[command + VECTORS] * VECTOR_WORDS;
    const to = commands[i + 1] ?? end;
    words.copyWithin(kept, from, to);
    kept += to - from;
  });
  exports.resizePacket(queue.pointer, (kept - start) * WORD_BYTES);
}
