import type { Kernel } from "../../wasm/Kernel.js";
import { COMMANDS, CommandKind, PartialPose, Spending } from "../../wasm/records.generated.js";
import type { Packet } from "../Packet.js";
import { dropCommands, forEachCommand, payloadOf } from "./commands.js";

/**
 * Ends a frame in which a world's time stood still while its solver was busy. Of the run of writes at the end of its
 * commands, it keeps only the last of each kind for each thing, and none of the forces, which that frame has let go.
 */
export function shedBacklog(kernel: Kernel, queue: Packet, id: number): void {
  const dropped: number[] = [];
  const latest = new Map<string, number>();
  forEachCommand(kernel, queue, (command, kind, world, thing) => {
    if (world !== id) return;
    if (kind === CommandKind.HoldForce) return void dropped.push(command);
    const write = writeOf(kernel, command, kind);
    if (write === undefined) {
      // It may depend on any write before it, so the run starts anew.
      dropped.length = 0;
      return latest.clear();
    }
    const key = `${write} ${thing}`;
    const earlier = latest.get(key);
    if (earlier !== undefined) dropped.push(earlier);
    latest.set(key, command);
  });
  dropCommands(kernel, queue, dropped);
}

/** Writes of one kind set the same values. Undefined for a command that a later one cannot stand for. */
function writeOf({ view }: Kernel, command: number, kind: number): number | string | undefined {
  if (kind === CommandKind.SpendForces) return Spending.read(view, payloadOf(command)).share === 0 ? kind : undefined;
  if (kind !== CommandKind.SetPose && kind !== CommandKind.AimBody) return COMMANDS[kind].overwrites ? kind : undefined;
  const { hasPosition, hasRotation } = PartialPose.read(view, payloadOf(command));
  return `${kind} ${hasPosition} ${hasRotation}`;
}
