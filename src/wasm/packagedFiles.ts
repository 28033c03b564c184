export interface PackagedFiles {
  readonly wasm: URL;
  /** The worker's script. It is given only where the bundler cannot be left to find that. */
  readonly worker?: URL;
}

/** Where the package's own files are served. */
export function packagedFiles(): PackagedFiles {
  let wasm: URL;
  try {
    // The path is the same from src/ and from dist/, and bundlers recognise this form.
    wasm = new URL("../../dist/yuremono.wasm", import.meta.url);
  } catch (cause) {
    throw new Error("This bundle has lost import.meta.url, so yuremono needs wasmUrl and workerUrl.", { cause });
  }
  // Before version 8, Vite's dev server moves this code to node_modules/.vite/deps and leaves that path as it is.
  if (!wasm.pathname.endsWith("/node_modules/dist/yuremono.wasm")) return { wasm };
  const dist = new URL("../yuremono/dist/", wasm);
  return { wasm: new URL("yuremono.wasm", dist), worker: new URL("worker.js", dist) };
}
