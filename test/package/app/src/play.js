import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { Scene } from "@babylonjs/core/scene.js";
import { VmdLoader } from "babylon-mmd/esm/Loader/vmdLoader.js";
import { MmdWorkerRuntime } from "yuremono";
import { loadPmx } from "./load.js";

/** Plays a motion on a model, both given as lists of bytes, and tells how high each bone ends. */
export async function play({ pmx, vmd, frames, options, copies = 1 }) {
  const scene = new Scene(new NullEngine());
  const runtime = await MmdWorkerRuntime.create(scene, options);
  const meshes = [];
  while (meshes.length < copies) meshes.push((await loadPmx(pmx, scene)).meshes[0]);
  const motion = await new VmdLoader(scene).loadFromBufferAsync("motion", Uint8Array.from(vmd).buffer);

  const model = meshes.map((mesh) => runtime.createMmdModel(mesh)).at(-1);
  model.setRuntimeAnimation(model.createRuntimeAnimation(motion));
  await runtime.playAnimation();
  for (let frame = 0; frame < frames; frame++) await runtime.stepAsync(1000 / 60);

  const { threading, fallbackReason } = runtime;
  const heights = model.runtimeBones.map((bone) => bone.worldMatrix[13]);
  scene.dispose();
  return { threading, fallbackReason, heights };
}
