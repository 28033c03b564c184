// This runtime and babylon-mmd's, each set up as an app would, behind one interface.
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import "babylon-mmd/esm/Runtime/Animation/mmdRuntimeModelAnimation.js";
import { MmdRuntime } from "babylon-mmd/esm/Runtime/mmdRuntime.js";
import { MmdWasmInstanceTypeSPR } from "babylon-mmd/esm/Runtime/Optimized/InstanceType/singlePhysicsRelease.js";
import { GetMmdWasmInstance, type IMmdWasmInstance } from "babylon-mmd/esm/Runtime/Optimized/mmdWasmInstance.js";
import { MmdWasmPhysics } from "babylon-mmd/esm/Runtime/Optimized/Physics/mmdWasmPhysics.js";
import initWasm from "babylon-mmd/esm/Runtime/Optimized/wasm/spr/index.js";
import { type MmdWorkerModel, MmdWorkerRuntime, type PhysicsProfile, type Threading } from "../../src/entries/index.js";
import type { RuntimeFactory } from "./fixture.js";
import { startWasmRuntime } from "./startWasmRuntime.js";

export { type ModelFixture, type AnimatedModel, type RuntimeFactory, type Dancer, startDancer } from "./fixture.js";

export const BULLET = "MmdWasmRuntime with Bullet";

/** The WebAssembly file of babylon-mmd's single-threaded build with Bullet. */
export const PEER_WASM_PATH = createRequire(import.meta.url).resolve(
  "babylon-mmd/esm/Runtime/Optimized/wasm/spr/index_bg.wasm",
);

/** `MmdWorkerRuntime`, in one threading mode. */
export function yuremono(threading: Threading = "inline", profile?: PhysicsProfile): RuntimeFactory<MmdWorkerModel> {
  return async (scene) => ({ runtime: await MmdWorkerRuntime.create(scene, { threading, profile }) });
}

/** `MmdRuntime`, without physics. */
export const scriptRuntime: RuntimeFactory = (scene) => Promise.resolve({ runtime: new MmdRuntime(scene) });

/** `MmdWasmRuntime`, with or without Bullet. */
export function wasmRuntime(hasPhysics: boolean): RuntimeFactory {
  return async (scene) => startWasmRuntime(await loadPeerWasm(), scene, hasPhysics ? new MmdWasmPhysics(scene) : null);
}

let peerWasm: Promise<IMmdWasmInstance> | undefined;

/** Starts babylon-mmd's WebAssembly, once, from its file on disk. Its own loader would fetch it, which Node cannot. */
export function loadPeerWasm(): Promise<IMmdWasmInstance> {
  return (peerWasm ??= readFile(PEER_WASM_PATH).then(async (bytes) => {
    await initWasm({ module_or_path: bytes });
    return GetMmdWasmInstance(new MmdWasmInstanceTypeSPR(), 1);
  }));
}
