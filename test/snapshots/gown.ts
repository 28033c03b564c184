// The scene of gown-*.bin. It must never change, since those files cannot. It has what decides how a garment's
// particles are numbered: a seam, a lining in another mesh, found and given pins, a proxy, a ribbon too narrow for
// that proxy, and obstacles of each kind.
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { createHeadless, loadModel } from "../../scenes/harness/headless.js";
import { writePmx } from "../../scenes/index.js";
import { Garment } from "../../src/entries/cloth.js";
import { MmdWorkerRuntime } from "../../src/entries/index.js";

const FREE = { angularMin: [1, 1, 1], angularMax: [-1, -1, -1] };
const FRAME = 1000 / 75;

/** Each mesh's positions as it was loaded. */
const REST = new WeakMap();

function gown() {
  const vertices = [];
  const grid = (columns, rows, at) => {
    const first = vertices.length;
    const indices = [];
    for (let row = 0; row <= rows; row++) {
      for (let column = 0; column <= columns; column++) {
        const [a, b] = [0, columns + 1].map((down) => first + row * (columns + 1) + column + down);
        vertices.push(at(column / columns, row / rows));
        if (row < rows && column < columns) indices.push(a, a + 1, b + 1, a, b + 1, b);
      }
    }
    return indices;
  };
  const cone = (u, down, side = 1) => {
    const [x, z] = [Math.cos(2 * Math.PI * u), Math.sin(2 * Math.PI * u)].map((value) => +value.toFixed(4));
    const radius = 1.2 + 0.25 * Math.max(0, down);
    const skin = down > 0.5 && z > -0.6 ? "flap" : "hips";
    return { position: [radius * x, 10 - down, radius * z], normal: [side * x, 0, side * z], skin };
  };
  const ribbon = (u, v) => ({ position: [0.1 * u, 10 - 3 * v, -3], normal: [0, 0, -1], skin: "hips" });
  const materials = [
    { name: "belt", indices: grid(12, 1, (u, v) => cone(u, v - 1)) },
    { name: "lining", indices: grid(12, 1, (u, v) => cone(u, 3 + v, -1)) },
    { name: "skirt", indices: [...grid(12, 4, (u, v) => cone(u, 4 * v)), ...grid(1, 3, ribbon)] },
    {
      name: "cape",
      indices: grid(2, 4, (u, v) => ({ position: [u - 0.5, 14 - 2 * v, 1], normal: [0, 0, 1], skin: "head" })),
    },
  ];
  const swinging = { size: [0.3], linearDamping: 0.8, angularDamping: 0.8 };
  return {
    vertices,
    materials,
    bones: [
      { name: "hips", position: [0, 10, 0] },
      { name: "head", parent: "hips", position: [0, 14, 0] },
      { name: "flap", parent: "hips", position: [0, 10, 1.2] },
      { name: "hair", parent: "head", position: [0, 14, -1] },
      { name: "tassel", parent: "head", position: [1, 14, 0] },
    ],
    bodies: [
      { name: "flap", bone: "flap", ...swinging, position: [0, 7, 2] },
      { name: "point", bone: "hips", mode: 0, size: [0], position: [0, 11, 0] },
      { name: "hips", bone: "hips", mode: 0, size: [1], position: [0, 9, 0] },
      { name: "rim", bone: "hips", mode: 0, size: [0.3], position: [2.2, 6, 0] },
      { name: "head", bone: "head", mode: 0, size: [0.6], position: [0, 14, 0] },
      { name: "hair", bone: "hair", ...swinging, position: [0, 12, -1] },
      { name: "tassel", bone: "tassel", ...swinging, position: [1, 13, 0] },
    ],
    joints: [
      ["hips", "flap"],
      ["head", "hair"],
      ["head", "tassel"],
    ].map(([bodyA, bodyB]) => ({ bodyA, bodyB, ...FREE })),
  };
}

/** Two models in one world, of which the second is dressed. `skirt` overrides the options of its skirt. */
export async function dressGown(skirt = {}) {
  const { scene } = createHeadless();
  const runtime = await MmdWorkerRuntime.create(scene, { threading: "inline" });
  const add = async (x) => {
    const mesh = await loadModel(scene, writePmx(gown()));
    mesh.position.x = x;
    for (const part of mesh.metadata.meshes) REST.set(part, [...part.getVerticesData("position")]);
    return runtime.createMmdModel(mesh, { buildPhysics: { worldId: 3 } });
  };
  const [bystander, model] = [await add(-9), await add(0)];
  // The cape then takes this one's id, so that the ids of the cloths are not in the order of the garments.
  const placeholder = new Garment(bystander, { material: "cape" });
  const garment = new Garment(model, { material: ["skirt", "lining"], proxySpacing: 1.3, ...skirt });
  placeholder.dispose();
  const cape = new Garment(model, { material: "cape", pins: ({ y }) => y > 13.9, colliders: ["head", "hair"] });
  return { scene, runtime, model, garment, cape };
}

export async function danceGown({ runtime, model }, from, to) {
  for (let frame = from; frame < to; frame++) {
    const { linkedBone } = model.runtimeBones[0];
    linkedBone.position = new Vector3(frame / 8, 10, 0);
    linkedBone.rotationQuaternion = Quaternion.RotationYawPitchRoll(frame / 20, 0, 0);
    await runtime.stepAsync(FRAME);
  }
}

/** Brings it to the moment of the snapshot. */
export async function playGown(show) {
  const { runtime, model, cape } = show;
  runtime.physics.groundHeight = 0;
  cape.windVelocity = { x: 0, y: 0, z: 8 };
  model.rigidBodyStates[6] = 0;
  model.getBody("hair").set({ windResponse: 4 });
  const shapes = [{ kind: "box", halfExtents: { x: 1, y: 1, z: 1 } }];
  model.world.addActor({ name: "crate", mass: 1, position: { x: 0, y: 1, z: 9 }, shapes, contactEvents: ["begin"] });
  await danceGown(show, 0, 43);
}

/** Where the bodies and the drawn vertices of the cloth are. */
export function placesInGown({ model }) {
  const bodies = [...model.bodies, ...model.world.actors].flatMap(({ position: { x, y, z } }) => [x, y, z]);
  const cloth = model.mesh.metadata.meshes.slice(1).flatMap((mesh) => [...mesh.getVertexBuffer("position").getData()]);
  return [...bodies, ...cloth];
}

/** The ranges of those places, and the places of the skirt and its lining at rest. */
export function sectionsOfGown({ model }) {
  const [, lining, skirt, cape] = model.mesh.metadata.meshes.map((mesh) => 3 * mesh.getTotalVertices());
  const start = -(lining + skirt + cape);
  const rest = model.mesh.metadata.meshes.slice(1, 3).flatMap((mesh) => REST.get(mesh));
  return { bodies: [0, start], skirt: [start, -cape], cape: [-cape], rest };
}

/** Those places, three frames on. */
export async function watchGown(show) {
  await danceGown(show, 43, 46);
  return placesInGown(show).map((value) => +value.toFixed(4));
}
