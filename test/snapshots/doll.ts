// The scene of doll-*.bin. It must never change, since those files cannot.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { createHeadless, loadModel } from "../../scenes/harness/headless.js";
import { writePmx } from "../../scenes/index.js";
import { Garment } from "../../src/entries/cloth.js";
import { MmdWorkerRuntime } from "../../src/entries/index.js";

const FREE = { angularMin: [1, 1, 1], angularMax: [-1, -1, -1] };
const quad = (corner) => [corner, corner + 1, corner + 3, corner, corner + 3, corner + 2];

const DOLL = {
  vertices: [11, 10, 9, 8, 7].flatMap((y) =>
    [-0.5, 0.5].map((x) => ({ position: [x, y, 3], normal: [0, 0, -1], skin: "head" })),
  ),
  materials: [
    { name: "band", indices: quad(0) },
    { name: "cloth", indices: [2, 4, 6].flatMap(quad) },
  ],
  bones: [
    { name: "head", position: [0, 10, 0] },
    { name: "hair", parent: "head", position: [0, 10, 1] },
  ],
  bodies: [
    { name: "head", bone: "head", mode: 0, size: [0.5], position: [0, 10, 0] },
    { name: "hair", bone: "hair", size: [0.3], position: [0, 8, 1] },
  ],
  joints: [{ bodyA: "head", bodyB: "hair", ...FREE }],
};

export async function dressDoll() {
  const { scene } = createHeadless();
  const runtime = await MmdWorkerRuntime.create(scene, { threading: "inline" });
  const model = runtime.createMmdModel(await loadModel(scene, writePmx(DOLL)));
  return { scene, runtime, model, garment: new Garment(model, { material: "cloth" }) };
}

/** Brings it to the moment of the snapshot. */
export async function playDoll({ runtime, model, garment }) {
  Object.assign(runtime.physics, {
    groundHeight: 2,
    iterations: 12,
    wind: { velocity: { x: 9, y: 0, z: 30 }, gust: 0.5 },
  });
  garment.rootMotion = 0.5;
  const shapes = [{ kind: "sphere", radius: 0.2 }];
  const bell = model.world.addActor({ name: "bell", mass: 0.3, position: { x: 0, y: 7, z: 1 }, shapes });
  model.world.addJoint({ name: "string", kind: "distance", a: model.getBody("hair"), b: bell });
  for (let frame = 0; frame < 30; frame++) {
    model.runtimeBones[0].linkedBone.position = new Vector3(frame / 20, 10, 0);
    await runtime.stepAsync(1000 / 90);
  }
}

/** Where the hair, the bell and the hem are, three frames on. */
export async function watchDoll({ runtime, model }) {
  for (let frame = 0; frame < 3; frame++) await runtime.stepAsync(1000 / 90);
  const bodies = [model.getBody("hair"), model.world.getActor("bell")];
  const hem = model.mesh.metadata.meshes[1].getVertexBuffer("position").getData().slice(-3);
  return [...bodies.flatMap(({ position: { x, y, z } }) => [x, y, z]), ...hem];
}
