import type * as Library from "../../src/entries/index.js";
import { wasmRuntime } from "../../scenes/harness/runtimes.js";
import type { RuntimeFactory } from "../../scenes/harness/fixture.js";

export type RuntimeName = Library.Threading | "bullet";

/** Imports a module of the built library, by its path in dist/. */
export function importBuilt(path: string): Promise<unknown> {
  return import(new URL(`../../dist/${path}`, import.meta.url).href);
}

/**
 * Loads all of a runtime's scripts and runs none of its work, as a bundle would. yuremono comes from dist/,
 * because tsx adds to the cost of each closure in the source, and that shows in code that runs once.
 */
export async function loadRuntime(name: RuntimeName): Promise<RuntimeFactory> {
  // The peer's loader mentions this class, at which Node loads its whole HTTP client. A browser has it already.
  new Response();
  if (name === "bullet") return wasmRuntime(true);
  const { MmdWorkerRuntime } = (await importBuilt("entries/index.js")) as typeof Library;
  await importBuilt("babylon/model/MmdWorkerModel.js");
  return async (scene) => ({ runtime: await MmdWorkerRuntime.create(scene, { threading: name }) });
}
