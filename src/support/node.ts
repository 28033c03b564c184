/** Node's own modules, asked for in a way that bundlers leave alone. Undefined in a browser. */
export function nodeBuiltins(): Pick<NodeJS.Process, "getBuiltinModule"> | undefined {
  const process = globalThis.process as NodeJS.Process | undefined;
  // Electron's pages and test environments with a DOM have both kinds of worker, and the page's own is preferred.
  return typeof process?.getBuiltinModule === "function" && typeof Worker === "undefined" ? process : undefined;
}
