// An editor: the slider shows any frame as playback does, and Export saves the frames from 0 up to it as pictures.
import { ArcRotateCamera } from "@babylonjs/core/Cameras/arcRotateCamera.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { ImportMeshAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { Scene } from "@babylonjs/core/scene.js";
import { BlobWriter, Data64URIReader, ZipWriter } from "@zip.js/zip.js";
import "babylon-mmd/esm/Loader/mmdModelLoader.js";
import "babylon-mmd/esm/Loader/pmxLoader.js";
import { VmdLoader } from "babylon-mmd/esm/Loader/vmdLoader.js";
import { MmdWorkerRuntime } from "yuremono";

const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const engine = new Engine(canvas, true, { preserveDrawingBuffer: true });
const scene = new Scene(engine);
scene.ambientColor.set(0.5, 0.5, 0.5);
new DirectionalLight("sun", new Vector3(0.5, -0.6, 1), scene);
new ArcRotateCamera("camera", -Math.PI / 2, 1.5, 32, new Vector3(0, 10, 0), scene);

// The runtime is not registered, so time passes only when the editor says so.
const runtime = await MmdWorkerRuntime.create(scene);
const { meshes } = await ImportMeshAsync("yure.pmx", scene);
const model = runtime.createMmdModel(meshes[0] as Mesh);
model.setRuntimeAnimation(model.createRuntimeAnimation(await new VmdLoader(scene).loadAsync("dance", "dance.vmd")));

const controls = document.createElement("fieldset");
controls.style.cssText = "position: fixed; inset: auto 0 0; display: flex; gap: 1em; border: 0";
controls.innerHTML = `<input type="range" value="0" aria-label="Frame" style="flex: 1"><button>Export</button>`;
const slider = controls.querySelector("input") as HTMLInputElement;
slider.max = String(runtime.animationFrameTimeDuration);

async function show(): Promise<void> {
  // A newer call overtakes this one, which then has nothing to draw.
  if (await runtime.simulateTo(slider.valueAsNumber)) await draw();
}

/** A morph may need a shader that has yet to be compiled. */
async function draw(): Promise<void> {
  await scene.whenReadyAsync();
  scene.render();
}

async function exportFrames(): Promise<void> {
  const zip = new ZipWriter(new BlobWriter("application/zip"), { level: 0 });
  await runtime.simulateTo(0);
  await runtime.playAnimation();
  for (let frame = 0; frame <= slider.valueAsNumber; frame++) {
    // Two steps of 60 Hz to a picture are the very steps that the slider has shown.
    for (let step = 0; step < 2 && frame > 0; step++) await runtime.stepAsync(1000 / 60);
    await draw();
    await zip.add(`${String(frame).padStart(4, "0")}.png`, new Data64URIReader(canvas.toDataURL()));
  }
  runtime.pauseAnimation();
  const href = URL.createObjectURL(await zip.close());
  Object.assign(document.createElement("a"), { href, download: "frames.zip" }).click();
}

slider.addEventListener("input", () => void show());
controls.querySelector("button")?.addEventListener("click", () => {
  controls.disabled = true;
  void exportFrames().finally(() => (controls.disabled = false));
});
addEventListener("resize", () => (engine.resize(), void show()));
await show();
document.body.append(controls);
