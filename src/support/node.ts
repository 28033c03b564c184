/** Returns a way to Node's own modules, in Bun and Deno too, that bundlers leave alone. Undefined in a browser. */
export function nodeBuiltins(): Pick<NodeJS.Process, "getBuiltinModule"> | undefined {
  const process = globalThis.process as NodeJS.Process | undefined;
  if (typeof process?.getBuiltinModule !== "function") return undefined;
  // Bun and Deno have both kinds of worker, and only Node's kind lets a process end while it is idle.
  if (process.versions?.bun || process.versions?.deno) return process;
  // Electron's pages and test environments with a DOM have both kinds of worker, and the page's own is preferred.
  // Emscripten's threaded builds make Node's kind global.
  const kind: unknown = globalThis.Worker;
  return kind === undefined || kind === process.getBuiltinModule("node:worker_threads").Worker ? process : undefined;
}
