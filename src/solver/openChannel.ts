import { resolveUrl } from "../support/resolveUrl.js";
import { compileKernel } from "../wasm/compileKernel.js";
import { Kernel } from "../wasm/Kernel.js";
import { Channel } from "./Channel.js";
import { Pool } from "./Pool.js";
import { openTransport, transportTo } from "./transport/openTransport.js";
import { SolverWorker } from "./transport/SolverWorker.js";
import type { Threading } from "./transport/Transport.js";

/** Where the solver runs, and where its files are. Relative URLs start from the page, or Node's working directory. */
export interface SolverOptions {
  /** The default, `auto`, takes the best mode that works here. */
  readonly threading?: Threading | "auto";
  /** A copy of `yuremono/yuremono.wasm`, to use in place of the one in the package. */
  readonly wasmUrl?: string | URL;
  /** A copy of `yuremono/worker.js`, to use in place of the one in the package. Another origin must allow CORS. */
  readonly workerUrl?: string | URL;
}

/** The names for `checkOptionNames`. Calling that is up to the caller, which may have options of its own. */
export const SOLVER_OPTION_NAMES: readonly (keyof SolverOptions)[] = ["threading", "wasmUrl", "workerUrl"];

/**
 * Starts a kernel on this thread and a solver wherever `threading` says. See `openTransport`.
 *
 * @param loadMore Loads whatever else is needed meanwhile. If that rejects, so does this, and no worker is left.
 * @internal
 */
export async function openChannel(
  options: SolverOptions,
  onFault: (error: Error) => void,
  loadMore?: () => Promise<unknown> | undefined,
): Promise<Channel> {
  const workerUrl = resolveUrl("workerUrl", options.workerUrl);
  const module = compileKernel(resolveUrl("wasmUrl", options.wasmUrl));
  const started = Promise.all([module.then((compiled) => Kernel.instantiate(compiled)), loadMore?.()]);
  const ready = started.then(() => module);
  // The options may be refused before anything awaits it.
  ready.catch(() => undefined);
  const { transport, fallbackReason } = await openTransport(ready, options.threading ?? "auto", workerUrl);
  const [kernel] = await started;
  return new Channel(kernel, transport, fallbackReason, onceEach(onFault));
}

/**
 * Opens one channel, and a pool that adds others in the same mode as they are needed.
 *
 * @internal
 */
export async function openPool(
  options: SolverOptions,
  maxWorkers: number,
  onFault: (error: Error) => void,
  loadMore?: () => Promise<unknown> | undefined,
): Promise<Pool> {
  const workerUrl = resolveUrl("workerUrl", options.workerUrl);
  const tell = onceEach(onFault);
  const first = await openChannel(options, tell, loadMore);
  const { kernel, transport } = first;
  return new Pool(first, maxWorkers, () => {
    const worker = new SolverWorker(kernel.module, workerUrl);
    return new Channel(kernel, transportTo(worker, transport.threading), null, tell);
  });
}

/** Passes each distinct fault on once, since one cause may strike again and again, or every worker of a pool. */
function onceEach(onFault: (error: Error) => void): (error: Error) => void {
  const told = new Set<string>();
  return (error) => {
    if (told.has(error.message)) return;
    told.add(error.message);
    onFault(error);
  };
}
