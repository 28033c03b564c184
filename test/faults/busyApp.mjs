// An app in plain Node that disposes of everything with work in flight, and says how its promises settled.
import { buffer } from "node:stream/consumers";
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { LoadAssetContainerAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { Scene } from "@babylonjs/core/scene.js";
import "babylon-mmd/esm/Loader/pmxLoader";
import { MmdWorkerRuntime } from "yuremono";
import { PhysicsWorld } from "yuremono/physics";

const { stdin, stdout } = globalThis.process;
const pmx = new Uint8Array(await buffer(stdin));
const options = { pluginExtension: ".pmx", pluginOptions: { mmdmodel: { materialBuilder: null } } };
const pending = [];
for (const threading of ["shared", "transfer"]) {
  const scene = new Scene(new NullEngine());
  const runtime = await MmdWorkerRuntime.create(scene, { threading, maxWorkers: 2 });
  const load = async () => (await LoadAssetContainerAsync(pmx, scene, options)).meshes[0];
  // The second worker is still starting when the scene goes.
  for (const mesh of [await load(), await load()]) runtime.createMmdModel(mesh);
  await runtime.stepAsync(16);
  pending.push(Promise.allSettled([runtime.stepAsync(16), runtime.models[1].world.getContacts()]));
  scene.dispose();

  const world = await PhysicsWorld.create({ threading });
  pending.push(Promise.allSettled([world.step(10_000), world.snapshot()]));
  world.dispose();
}
stdout.write(JSON.stringify((await Promise.all(pending)).flat().map(({ status }) => status)));
