// A companion who breathes, follows the pointer, and likes a pat on the head. Click anywhere else, and she greets you.
import { ArcRotateCamera } from "@babylonjs/core/Cameras/arcRotateCamera.js";
import "@babylonjs/core/Culling/ray.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { ImportMeshAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { Scene } from "@babylonjs/core/scene.js";
import "babylon-mmd/esm/Loader/mmdModelLoader.js";
import "babylon-mmd/esm/Loader/pmxLoader.js";
import { VmdLoader } from "babylon-mmd/esm/Loader/vmdLoader.js";
import { Lipsync, VISEMES } from "wawa-lipsync";
import { Gaze, MmdWorkerRuntime } from "yuremono";

// The scene is in metres.
const engine = new Engine(document.querySelector("canvas"), true);
const scene = new Scene(engine);
scene.ambientColor.set(0.5, 0.5, 0.5);
new DirectionalLight("sun", new Vector3(0.5, -0.6, 1), scene);
const camera = new ArcRotateCamera("camera", -Math.PI / 2, 1.5, 1.3, new Vector3(0, 1.2, 0), scene);
camera.minZ = 0.05;

const runtime = await MmdWorkerRuntime.create(scene);
runtime.register(scene);

const { meshes } = await ImportMeshAsync("yure.pmx", scene);
meshes[0].scaling.setAll(0.08);
const model = runtime.createMmdModel(meshes[0] as Mesh);
const [idle, breath, wave, nod] = await Promise.all(
  ["idle", "breath", "wave", "nod"].map((name) => new VmdLoader(scene).loadAsync(name, `${name}.vmd`)),
);

model.play(idle, { loop: true });
model.play(breath, { loop: true, layer: 1, additive: true });
new Gaze(model, { target: "pointer", keepMotion: 1, blinks: true });

// Lip sync: the library names the sound, and a hook eases the mouth's morphs towards it.
const voice = new Audio("hello.wav");
const lipsync = new Lipsync();
const mouth = [
  { morph: "あ", visemes: [VISEMES.aa, VISEMES.DD, VISEMES.kk], weight: 0 },
  { morph: "い", visemes: [VISEMES.I, VISEMES.E, VISEMES.SS, VISEMES.CH, VISEMES.TH], weight: 0 },
  { morph: "う", visemes: [VISEMES.U, VISEMES.FF], weight: 0 },
  { morph: "お", visemes: [VISEMES.O, VISEMES.RR], weight: 0 },
];
model.addPoseHook((pose) => {
  lipsync.processAudio();
  for (const shape of mouth) {
    const goal = !voice.paused && shape.visemes.includes(lipsync.viseme) ? 1 : 0;
    shape.weight += (goal - shape.weight) * (1 - Math.exp(-pose.deltaTime / 50));
    pose.setMorphWeight(shape.morph, shape.weight);
  }
});

async function onClick(): Promise<void> {
  const { origin, direction } = scene.createPickingRay(scene.pointerX, scene.pointerY, null, camera);
  const touch = await runtime.touch(origin, direction);
  if (touch?.bone?.name === "頭" || touch?.bone?.parentBone?.name === "頭") {
    model.play(nod, { layer: 2, fade: 250 });
    return;
  }
  model.play(wave, { layer: 2, fade: 400, mask: { bones: ["左肩"] } });
  lipsync.connectAudio(voice);
  await voice.play();
}

addEventListener("click", () => void onClick());
addEventListener("resize", () => engine.resize());
engine.runRenderLoop(() => scene.render());
