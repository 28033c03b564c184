import type { Kernel } from "../../wasm/Kernel.js";
import { CommandKind } from "../../wasm/records.generated.js";
import type { Packet } from "../Packet.js";
import { dropCommands, forEachCommand, isUse } from "./commands.js";

/**
 * Takes a world that the solver has yet to hear of out of the queue, so that making and destroying worlds between
 * frames piles nothing up. Returns false, and changes nothing, if the world has been stepped or asked anything.
 */
export function withdrawWorld(kernel: Kernel, queue: Packet, id: number): boolean {
  let own: number[] = [];
  let isUsed = false;
  forEachCommand(kernel, queue, (command, kind, world) => {
    if (world !== id) return;
    own.push(command);
    isUsed ||= isUse(kind);
    // All up to a destruction stays: it may be about an earlier world with this id.
    if (kind === CommandKind.DestroyWorld) [own, isUsed] = [[], false];
  });
  if (!isUsed) dropCommands(kernel, queue, own);
  return !isUsed;
}
