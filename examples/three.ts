// three.js with three-stdlib's loader: she dances in a skirt of cloth, and her eyes and head follow the pointer.
import { AmbientLight, Color, DirectionalLight, PerspectiveCamera, Scene, Vector2, WebGLRenderer } from "three";
import { MMDLoader, type MMDLoaderAnimationObject } from "three-stdlib";
import { Garment, Gaze, MmdWorkerRuntime } from "yuremono/three";

const renderer = new WebGLRenderer({ canvas: document.querySelector("canvas")!, antialias: true });
const camera = new PerspectiveCamera(40);
camera.position.set(0, 11, 34);
const sun = new DirectionalLight("white", 0.6);
sun.position.set(-0.5, 0.6, 1);
const scene = new Scene().add(sun, new AmbientLight("white", 2.2));
scene.background = new Color("#33334d");

const { mesh, animation } = await new Promise<MMDLoaderAnimationObject>((resolve, reject) =>
  new MMDLoader().loadWithAnimation("yure.pmx", "dance.vmd", resolve, undefined, reject),
);
scene.add(mesh);

const runtime = await MmdWorkerRuntime.create();
const model = runtime.createMmdModel(mesh, { animation });
const pointer = new Vector2();
new Gaze(model, { target: { pointer, camera }, blinks: true });
new Garment(model, { part: "skirt" });

function resize(): void {
  renderer.setSize(innerWidth, innerHeight, false);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}

resize();
addEventListener("resize", resize);
addEventListener("pointermove", ({ x, y }) => pointer.set((2 * x) / innerWidth - 1, 1 - (2 * y) / innerHeight));

let lastTime: number | undefined;
renderer.setAnimationLoop((time) => {
  runtime.update((time - (lastTime ?? time)) / 1000);
  lastTime = time;
  renderer.render(scene, camera);
});
