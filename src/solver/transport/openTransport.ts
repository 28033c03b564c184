import { messageOf } from "../../support/text.js";
import { SolverHost } from "../SolverHost.js";
import { InlineTransport } from "./InlineTransport.js";
import { SharedTransport } from "./SharedTransport.js";
import { SolverWorker } from "./SolverWorker.js";
import { TransferTransport } from "./TransferTransport.js";
import type { Threading, Transport } from "./Transport.js";

const CHOICES = ["auto", "shared", "transfer", "inline"];

const NO_SHARED_MEMORY =
  "SharedArrayBuffer is not available. A page gets it when it is served with the headers " +
  "Cross-Origin-Opener-Policy: same-origin and Cross-Origin-Embedder-Policy: require-corp.";

export interface OpenedTransport {
  readonly transport: Transport;
  /** Why `auto` did not get `shared`. */
  readonly fallbackReason: string | null;
}

/**
 * `auto` takes the best mode that works. A mode asked for by name either starts or throws. A worker is spawned before
 * the module is awaited, so that the two load side by side; if the module rejects, so does this, and no worker is left.
 */
export async function openTransport(
  module: WebAssembly.Module | Promise<WebAssembly.Module>,
  choice: Threading | "auto",
  workerUrl?: URL,
): Promise<OpenedTransport> {
  if (!CHOICES.includes(choice)) throw new RangeError(`threading must be one of ${CHOICES.join(", ")}, not ${choice}.`);
  const inline = async (): Promise<Transport> => new InlineTransport(await SolverHost.start(await module));
  if (choice === "inline") return { transport: await inline(), fallbackReason: null };

  const canShare = typeof SharedArrayBuffer !== "undefined" && globalThis.crossOriginIsolated !== false;
  if (choice === "shared" && !canShare) throw new Error(`threading "shared" cannot be used: ${NO_SHARED_MEMORY}`);

  const worker = new SolverWorker(module, workerUrl);
  try {
    await worker.nextMessage();
  } catch (cause) {
    await module;
    if (choice === "auto")
      return { transport: await inline(), fallbackReason: `No worker could start. ${messageOf(cause)}` };
    throw new Error(`threading "${choice}" cannot be used: no worker could start. ${messageOf(cause)}`, { cause });
  }
  if (canShare && choice !== "transfer") return { transport: new SharedTransport(worker), fallbackReason: null };
  return { transport: new TransferTransport(worker), fallbackReason: choice === "auto" ? NO_SHARED_MEMORY : null };
}

/** Makes a transport to a worker, which need not have started yet: a batch waits for it. */
export function transportTo(worker: SolverWorker, threading: Threading): Transport {
  return threading === "shared" ? new SharedTransport(worker) : new TransferTransport(worker);
}
