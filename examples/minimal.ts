// The smallest whole app: a dancer whose hair swings, and who looks at the camera.
import { ArcRotateCamera } from "@babylonjs/core/Cameras/arcRotateCamera.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { ImportMeshAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { Scene } from "@babylonjs/core/scene.js";
import "babylon-mmd/esm/Loader/mmdModelLoader.js";
import "babylon-mmd/esm/Loader/pmxLoader.js";
import { VmdLoader } from "babylon-mmd/esm/Loader/vmdLoader.js";
import { Gaze, MmdWorkerRuntime } from "yuremono";

const engine = new Engine(document.querySelector("canvas"), true);
const scene = new Scene(engine);
scene.ambientColor.set(0.5, 0.5, 0.5);
new DirectionalLight("sun", new Vector3(0.5, -0.6, 1), scene);
const camera = new ArcRotateCamera("camera", -Math.PI / 2, 1.5, 32, new Vector3(0, 10, 0), scene);
camera.attachControl();

const runtime = await MmdWorkerRuntime.create(scene);
runtime.register(scene);

const { meshes } = await ImportMeshAsync("yure.pmx", scene);
const model = runtime.createMmdModel(meshes[0] as Mesh);
model.play(await new VmdLoader(scene).loadAsync("dance", "dance.vmd"), { loop: true });
new Gaze(model, { target: camera });

engine.runRenderLoop(() => scene.render());
addEventListener("resize", () => engine.resize());
