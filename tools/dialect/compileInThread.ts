import { once } from "node:events";
import { Worker, isMainThread, parentPort, workerData } from "node:worker_threads";
import { type CachedBuild, compileCached } from "./cache.js";
import type { Flavor } from "./flavor.js";

/** `compileCached` on a thread of its own, since the compiler and the optimiser each use one core. */
export async function compileInThread(flavor: Flavor): Promise<CachedBuild> {
  const [build] = (await once(new Worker(new URL(import.meta.url), { workerData: flavor }), "message")) as [
    CachedBuild,
  ];
  return build;
}

if (!isMainThread) parentPort?.postMessage(await compileCached(workerData as Flavor));
