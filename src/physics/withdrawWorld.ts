import { type Kernel, VECTOR_BYTES, WORD_BYTES } from "../wasm/Kernel.js";
import { Action, Command } from "../wasm/records.generated.js";
import type { Packet } from "./Packet.js";

/**
 * Takes a world that the solver has yet to hear of out of the queue, so that making and destroying worlds between
 * frames piles nothing up. Returns false, and changes nothing, if the world has been stepped or asked anything.
 */
export function withdrawWorld(kernel: Kernel, queue: Packet, id: number): boolean {
  const { exports, view, words } = kernel;
  const start = exports.packetAddress(queue.pointer);
  const end = start + exports.packetBytes(queue.pointer);
  let others: [from: number, to: number][] = [];
  let kept = start / WORD_BYTES;
  let isUsed = false;
  for (let at = start; at < end;) {
    const { action, vectors, world } = Command.read(view, at);
    const next = at + vectors * VECTOR_BYTES;
    if (world !== id) others.push([at / WORD_BYTES, next / WORD_BYTES]);
    // All up to a destruction stays: it may be about an earlier world with this id.
    else if (action === Action.DestroyWorld) [others, kept, isUsed] = [[], next / WORD_BYTES, false];
    // Queries and steps come last among the actions.
    else isUsed ||= action >= Action.CastRay;
    at = next;
  }
  if (isUsed) return false;
  for (const [from, to] of others) {
    words.copyWithin(kept, from, to);
    kept += to - from;
  }
  exports.resizePacket(queue.pointer, kept * WORD_BYTES - start);
  return true;
}
