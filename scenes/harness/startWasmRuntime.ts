import type { Scene } from "@babylonjs/core/scene.js";
import type { MmdAnimation } from "babylon-mmd/esm/Loader/Animation/mmdAnimation.js";
import { MmdWasmAnimation } from "babylon-mmd/esm/Runtime/Optimized/Animation/mmdWasmAnimation.js";
import "babylon-mmd/esm/Runtime/Optimized/Animation/mmdWasmRuntimeModelAnimation.js";
import type { IMmdWasmInstance } from "babylon-mmd/esm/Runtime/Optimized/mmdWasmInstance.js";
import { MmdWasmRuntime } from "babylon-mmd/esm/Runtime/Optimized/mmdWasmRuntime.js";

/** `MmdWasmRuntime` on its fast path, where motions are sampled in WebAssembly too. */
export function startWasmRuntime(
  wasm: IMmdWasmInstance,
  scene: Scene,
  physics: ConstructorParameters<typeof MmdWasmRuntime>[2],
): { runtime: MmdWasmRuntime; prepare: (motion: MmdAnimation) => MmdWasmAnimation } {
  return {
    runtime: new MmdWasmRuntime(wasm, scene, physics),
    prepare: (motion) => new MmdWasmAnimation(motion, wasm, scene),
  };
}
