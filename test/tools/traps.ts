// The runtime replaces a solver that traps, and goes on. Tests of the checked build must fail all the same.
import { transferHandlers } from "comlink";

const traps = [];

/** Notes each trap from now on, in the kernels of this thread and in its workers. */
export function watchForTraps() {
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (module, imports) => {
    const instance = await instantiate(module, imports);
    if (!(module instanceof WebAssembly.Module) || !instance.exports.execute) return instance;
    const entries = Object.entries(instance.exports).map(([name, value]) => [name, watched(value)]);
    return { exports: Object.fromEntries(entries) };
  };

  // In `transfer` mode a trap ends the worker. In `shared` mode it rejects a call that was made through comlink.
  process.on("worker", (worker) => worker.on("error", noteIfTrap));
  const rejections = transferHandlers.get("throw");
  const { deserialize } = rejections;
  rejections.deserialize = (thrown) => {
    noteIfTrap(thrown.value);
    return deserialize(thrown);
  };
}

/** Throws for the first trap since the last call, and forgets them all. */
export function throwIfTrapped() {
  const [cause] = traps.splice(0);
  if (cause) throw new Error(`The kernel trapped: ${cause.message}`, { cause });
}

/** An error loses its class on its way out of a worker, but not its stack. */
function noteIfTrap(error) {
  if (error?.stack?.includes("wasm://")) traps.push(error);
}

function watched(exported) {
  if (typeof exported !== "function") return exported;
  return (...values) => {
    try {
      return exported(...values);
    } catch (error) {
      traps.push(error);
      throw error;
    }
  };
}
