import { compileKernel } from "../wasm/compileKernel.js";
import { Kernel } from "../wasm/Kernel.js";
import { Channel } from "./Channel.js";
import { openTransport } from "./transport/openTransport.js";
import type { Threading } from "./transport/Transport.js";

/** Starts a kernel on this thread and a solver wherever `threading` says. See `openTransport`. */
export async function openChannel(
  threading: Threading | "auto",
  onFailure?: (error: Error) => void,
): Promise<{ readonly channel: Channel; readonly fallbackReason: string | null }> {
  const module = await compileKernel();
  const kernel = await Kernel.instantiate(module);
  const { transport, fallbackReason } = await openTransport(module, threading, onFailure);
  return { channel: new Channel(kernel, transport), fallbackReason };
}
