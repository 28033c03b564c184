// Memory, garbage and the size of the WebAssembly, beside MmdWasmRuntime with Bullet.
//
// Memory is what a fresh process gains from the moment when scripts, meshes and the motion are loaded: every page of
// every WebAssembly memory, and the script heap and array buffers after a collection. Physics runs inline, so both of our
// kernels count. Compiled WebAssembly, and the engine of a worker, do not. Memories grow in large steps, so the cost of
// one more model is the mean of several, which share the motion.
//
// Garbage is what V8's allocation profiler sees on the main thread in a mean frame, once the scripts are optimised.
// `ownBytes` is the part of it that our scripts allocate, and the rest is Babylon's.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { packagedFiles } from "../../src/wasm/packagedFiles.js";
import { BULLET, PEER_WASM_PATH, wasmRuntime, yuremono } from "../../scenes/harness/runtimes.js";
import type { Row } from "../../cli/bench/report.js";
import { type ModelFixture, type RuntimeFactory, looping, startDancer } from "../../scenes/harness/fixture.js";
import type { Run, Subject } from "../../cli/bench/suite.js";
import { compareSizes } from "../instruments/compareSizes.js";
import { type Garbage, garbageOfFrames } from "../instruments/garbageOfFrames.js";
import { runProbe } from "../probes/runProbe.js";

const FURTHER_MODELS = 7;
const FRAMES_BEFORE_READING = 120;

export async function benchMemory({ name, fixture }: Subject, { effort, report }: Run): Promise<Row[]> {
  report("Measuring memory");
  const [ours, bullet] = await Promise.all(
    (["inline", "bullet"] as const).map((side) =>
      runProbe("footprint", side, fixture, FURTHER_MODELS, effort * FRAMES_BEFORE_READING),
    ),
  );
  const rows = [
    compareSizes(`${name}, runtime and model`, ours.whole, BULLET, bullet.whole),
    compareSizes(`${name}, one more model`, ours.further, BULLET, bullet.further),
  ];
  report("Measuring garbage");
  const peerBytes = (await garbageOf(wasmRuntime(true), fixture, effort)).bytes;
  for (const mode of ["inline", "shared", "transfer"] as const) {
    const { bytes, ownBytes } = await garbageOf(
      yuremono(mode),
      fixture,
      effort,
      mode === "inline" ? undefined : () => sleep(1),
    );
    rows.push({
      scene: `${name}, garbage of a frame, ${mode}`,
      peer: BULLET,
      ratio: peerBytes / Math.max(bytes, 1),
      bytes,
      ownBytes,
      peerBytes,
    });
  }
  return rows;
}

export function benchSize(): Row[] {
  const [bytes, peerBytes] = [packagedFiles().wasm, PEER_WASM_PATH].map(
    (path) => gzipSync(readFileSync(path), { level: 9 }).length,
  );
  return [{ scene: "WebAssembly, gzipped", peer: BULLET, ratio: peerBytes / bytes, bytes, peerBytes }];
}

/**
 * What a frame allocates on the main thread.
 * @param idle Awaited between frames, so that a worker can finish.
 */
async function garbageOf(
  createRuntime: RuntimeFactory,
  fixture: ModelFixture,
  effort: number,
  idle?: () => Promise<void>,
): Promise<Garbage> {
  const dancer = await startDancer(createRuntime, fixture);
  const garbage = await garbageOfFrames(looping(dancer), effort, idle);
  dancer.scene.dispose();
  return garbage;
}
