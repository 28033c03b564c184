// The package's worker, with a solver that fails in the way that a number shared with the test says.
import { URL } from "node:url";
import { getEnvironmentData } from "node:worker_threads";
import { topOf } from "./topOf.mjs";

const { fault, kinds, top } = getEnvironmentData("faults");
const { WebAssembly, process } = globalThis;
const { Instance } = WebAssembly;

if (fault[0] === kinds.dies) throw new Error("no such file");

WebAssembly.Instance = function (module, imports) {
  const { exports } = new Instance(module, imports);
  function execute(...given) {
    if (fault[0] === kinds.dies) process.exit(7);
    if (fault[0] === kinds.traps) throw new WebAssembly.RuntimeError("unreachable");
    if (fault[0] === kinds.hangs) Atomics.wait(fault, 0, kinds.hangs);
    if (fault[0] === kinds.crawls) Atomics.wait(fault, 0, kinds.crawls, 100);
    if (given[2] === 0) Atomics.store(top, 0, topOf({ exports }));
    return exports.execute(...given);
  }
  return { exports: { ...exports, execute } };
};

await import(new URL("../../dist/worker.js", import.meta.url));
