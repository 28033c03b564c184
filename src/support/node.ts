/** Returns a way to Node's own modules that bundlers leave alone, or undefined in a browser. */
export function nodeBuiltins(): Pick<NodeJS.Process, "getBuiltinModule"> | undefined {
  const process = globalThis.process as NodeJS.Process | undefined;
  if (typeof process?.getBuiltinModule !== "function") return undefined;
  // Electron's pages and test environments with a DOM have both kinds of worker, and the page's own is preferred.
  // Emscripten's threaded builds make Node's kind global.
  const kind: unknown = globalThis.Worker;
  return kind === undefined || kind === process.getBuiltinModule("node:worker_threads").Worker ? process : undefined;
}
