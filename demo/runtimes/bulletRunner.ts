import type { Scene } from "@babylonjs/core/scene.js";
import type { MmdAnimation } from "babylon-mmd/esm/Loader/Animation/mmdAnimation.js";
import { MmdStandardMaterialProxy } from "babylon-mmd/esm/Runtime/mmdStandardMaterialProxy.js";
import { MmdWasmAnimation } from "babylon-mmd/esm/Runtime/Optimized/Animation/mmdWasmAnimation.js";
import "babylon-mmd/esm/Runtime/Optimized/Animation/mmdWasmRuntimeModelAnimation.js";
import { MmdWasmInstanceTypeSPR } from "babylon-mmd/esm/Runtime/Optimized/InstanceType/singlePhysicsRelease.js";
import { GetMmdWasmInstance } from "babylon-mmd/esm/Runtime/Optimized/mmdWasmInstance.js";
import type { MmdWasmModel } from "babylon-mmd/esm/Runtime/Optimized/mmdWasmModel.js";
import { MmdWasmRuntime } from "babylon-mmd/esm/Runtime/Optimized/mmdWasmRuntime.js";
import { MmdWasmPhysics } from "babylon-mmd/esm/Runtime/Optimized/Physics/mmdWasmPhysics.js";
import { zeroNanRotations } from "../../scenes/harness/repairs.js";
import type { Runner } from "./Runner.js";

/** babylon-mmd at its fastest without special headers: Bullet and the motion in WebAssembly, on the main thread. */
export async function bulletRunner(scene: Scene): Promise<Runner<MmdWasmModel>> {
  const type = new MmdWasmInstanceTypeSPR();
  // After a failed download, GetMmdWasmInstance would never answer again. This can be tried twice.
  await type.getWasmInstanceInner().default();
  const wasm = await GetMmdWasmInstance(type);
  const runtime = new MmdWasmRuntime(wasm, scene, new MmdWasmPhysics(scene));

  let last: { motion: MmdAnimation; copy: MmdWasmAnimation } | undefined;
  const copyOf = (motion: MmdAnimation): MmdWasmAnimation => {
    if (last?.motion === motion) return last.copy;
    last?.copy.dispose();
    last = { motion, copy: new MmdWasmAnimation(motion, wasm, scene) };
    return last.copy;
  };

  return {
    runtime,
    createModel(root, motion) {
      zeroNanRotations(root);
      const options = { trimMetadata: false, materialProxyConstructor: MmdStandardMaterialProxy };
      const model = runtime.createMmdModel(root, options);
      model.setRuntimeAnimation(model.createRuntimeAnimation(copyOf(motion)));
      return model;
    },
    setPhysics(isOn) {
      // The motion's switches overwrite the states in every frame. An old motion's all load as off.
      for (const track of last ? [...last.copy.boneTracks, ...last.copy.movableBoneTracks] : [])
        track.physicsToggles.fill(Number(isOn));
      for (const model of runtime.models) model.rigidBodyStates.fill(Number(isOn));
    },
    workerTime: () => undefined,
  };
}
