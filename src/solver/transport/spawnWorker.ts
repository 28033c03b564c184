import { nodeBuiltins } from "../../support/node.js";
import { packagedFiles } from "../../wasm/packagedFiles.js";

/** A worker thread, in a browser or in Node. */
export interface Thread {
  /** A browser's worker itself. In Chromium, posting to it takes half the time of posting to a `MessagePort`. */
  readonly ownPort?: Worker;
  /** Sets whether Node should stay alive for the thread. */
  hold(held: boolean): void;
  terminate(): void;
}

/**
 * Starts the worker and hands it the far end of a port, on which it then exposes its service.
 * Without a `url` it is the package's own, whose path is the same from src/ and from dist/.
 */
export function spawnWorker(url: URL | undefined, control: MessagePort, onFailure: (reason: string) => void): Thread {
  const node = nodeBuiltins();
  if (node) {
    const { Worker } = node.getBuiltinModule("node:worker_threads");
    // Held in a variable, the path is not taken for an asset by bundlers.
    const path = "../../../dist/worker.js";
    // The parent's flags are about the parent's entry point, and some of them stop a worker from loading.
    // The package's own worker prints nothing, and piping its output to the process's takes a third of the spawn.
    const options = { execArgv: [], stdout: !url, stderr: !url };
    const worker = new Worker(url ?? new URL(/* webpackIgnore: true */ path, import.meta.url), options);
    worker.on("error", (error) => onFailure(error.message));
    worker.on("exit", (code) => onFailure(`it exited with code ${code}`));
    worker.postMessage(control, [control as never]);
    return { hold: (held) => (held ? worker.ref() : worker.unref()), terminate: () => void worker.terminate() };
  }

  if (typeof Worker === "undefined") throw new Error("there are no workers here");
  url ??= packagedFiles().worker;
  // A worker's script must be of the page's origin, but it may import one that is not.
  const relay = url && url.origin !== globalThis.origin ? scriptThatImports(url) : undefined;
  // Bundlers recognise the second form only when it is written out whole.
  const worker = url
    ? new Worker(relay ?? url, { type: "module", name: "yuremono" })
    : new Worker(new URL("../../../dist/worker.js", import.meta.url), { type: "module", name: "yuremono" });
  const source = url ? ` from ${url.href}` : "";
  // Browsers give the same bare event for a missing file and for one that they refuse.
  const advice = relay
    ? ". Another origin must allow CORS, and a content security policy must allow it and blob:"
    : ". It is missing, or a content security policy does not allow it in worker-src";
  worker.addEventListener("error", (event) =>
    onFailure(event.message || `its script could not be loaded${source}${advice}`),
  );
  worker.postMessage(control, [control]);
  return {
    ownPort: worker,
    hold: () => undefined,
    terminate() {
      worker.terminate();
      if (relay) URL.revokeObjectURL(relay);
    },
  };
}

function scriptThatImports(url: URL): string {
  return URL.createObjectURL(new Blob([`import ${JSON.stringify(url.href)};`], { type: "text/javascript" }));
}
