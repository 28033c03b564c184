// The package's worker, with a solver that fails in the way that a number shared with the test says.
import { URL } from "node:url";
import { getEnvironmentData } from "node:worker_threads";

const { fault, kinds, top } = getEnvironmentData("faults");
const { WebAssembly, process } = globalThis;
const { Instance } = WebAssembly;

if (fault[0] === kinds.dies) throw new Error("no such file");

WebAssembly.Instance = function (module) {
  const { exports } = new Instance(module);
  /** The place of a large new block shows a leak that the memory's size, which grows by doubling, would hide. */
  function noteTop() {
    const block = exports.createPoints(100_000);
    Atomics.store(top, 0, exports.pointsAddress(block));
    exports.releasePoints(block);
  }
  function execute(...given) {
    if (fault[0] === kinds.dies) process.exit(7);
    if (fault[0] === kinds.traps) throw new WebAssembly.RuntimeError("unreachable");
    if (fault[0] === kinds.hangs) Atomics.wait(fault, 0, kinds.hangs);
    if (fault[0] === kinds.crawls) Atomics.wait(fault, 0, kinds.crawls, 100);
    if (top && given[2] === 0) noteTop();
    return exports.execute(...given);
  }
  return { exports: { ...exports, execute } };
};

await import(new URL("../../dist/worker.js", import.meta.url));
