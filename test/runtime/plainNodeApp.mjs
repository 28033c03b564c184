// An app in plain Node: it steps the PMX on its standard input in each worker mode, and disposes of nothing.
import { buffer } from "node:stream/consumers";
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { LoadAssetContainerAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { Scene } from "@babylonjs/core/scene.js";
import "babylon-mmd/esm/Loader/pmxLoader";
import { MmdWorkerRuntime } from "yuremono";

const { stdin, stdout } = globalThis.process;
const pmx = new Uint8Array(await buffer(stdin));
const heights = {};
for (const threading of ["shared", "transfer"]) {
  const scene = new Scene(new NullEngine());
  const runtime = await MmdWorkerRuntime.create(scene, { threading });
  const options = { pluginExtension: ".pmx", pluginOptions: { mmdmodel: { materialBuilder: null } } };
  const model = runtime.createMmdModel((await LoadAssetContainerAsync(pmx, scene, options)).meshes[0]);
  for (let frame = 0; frame < 32; frame++) await runtime.stepAsync(1000 / 60);
  heights[runtime.threading] = model.runtimeBones[0].worldMatrix[13];
}
stdout.write(JSON.stringify(heights));
