// A small dressed figure, and a runtime in which it stands somewhere.
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { expect, onTestFinished } from "vitest";
import { createHeadless, loadModel, loadMotion } from "../../scenes/harness/headless.js";
import { writePmx } from "../../scenes/index.js";
import { MmdWorkerRuntime } from "../../src/entries/index.js";
import { addGrid } from "../garment/rigs.js";
import { BALL_JOINT, positionOf } from "../support/rigs.js";

export const HAIR_RADIUS = 0.3;
export const HEAD_RADIUS = 0.8;

/** A head at a height of 10, a hand to one side, a strand whose last ball hangs at (0, 6.5, 2), and a cape far behind. */
export function figure() {
  const links = [1, 2, 3, 4];
  const above = (i) => (i === 1 ? "head" : `hair${i - 1}`);
  const vertices = [];
  const at = (u, down) => ({ position: [2 * u - 1, 10 - down, 5], normal: [0, 0, -1], skin: "head" });
  const materials = [
    { name: "band", indices: addGrid(vertices, 3, 1, (u, v) => at(u, v - 1)) },
    { name: "cloth", indices: addGrid(vertices, 3, 4, (u, v) => at(u, 4 * v)) },
  ];
  const hair = { size: [HAIR_RADIUS], mass: 1, group: 1, mask: 1, linearDamping: 0.9, angularDamping: 0.9 };
  return {
    vertices,
    materials,
    bones: [
      { name: "root" },
      { name: "head", parent: "root", position: [0, 10, 0] },
      { name: "hand", parent: "root", position: [4, 9, 0] },
      ...links.map((i) => ({ name: `hair${i}`, parent: above(i), position: [0, 11 - i, 2] })),
      { name: "tip", parent: "hair4", position: [0, 6.5, 2] },
    ],
    bodies: [
      { name: "head", bone: "head", mode: 0, size: [HEAD_RADIUS], position: [0, 10, 0], mask: 0xffff },
      { name: "hand", bone: "hand", mode: 0, size: [0.3], position: [4, 9, 0], mask: 0xffff },
      ...links.map((i) => ({ ...hair, name: `hair${i}`, bone: `hair${i}`, position: [0, 10.5 - i, 2] })),
    ],
    joints: links.map((i) => ({ bodyA: above(i), bodyB: `hair${i}`, ...BALL_JOINT })),
  };
}

const FAR = new Vector3(10_000, 30, -10_000);

/** Where a root may be: what is done to it before its model is made, and after some frames. */
export const PLACES = {
  "at the origin": {},
  "at a scale of 0.08": { before: (mesh) => mesh.scaling.setAll(0.08) },
  "at a scale of 10": { before: (mesh) => mesh.scaling.setAll(10) },
  "scaled later": { after: (mesh) => mesh.scaling.setAll(0.25) },
  "10,000 units out": { before: (mesh) => mesh.position.copyFrom(FAR) },
  "moved 10,000 units out": { after: (mesh) => mesh.position.copyFrom(FAR) },
  mirrored: { before: (mesh) => mesh.position.set(3, 0, 0) && mesh.scaling.set(-1, 1, 1) },
  "mirrored later": { after: (mesh) => mesh.position.set(3, 0, 0) && mesh.scaling.set(-1, 1, 1) },
  "in a smaller model's world": { host: 0.5, before: (mesh) => mesh.position.set(40, 0, 0) },
};

/** A runtime for the length of the running test, in which any fault fails the test. */
export async function theatre(threading = "inline") {
  const { scene } = createHeadless();
  const runtime = await MmdWorkerRuntime.create(scene, { threading });
  const faults = [];
  runtime.onErrorObservable.add((error) => faults.push(error));
  onTestFinished(() => {
    scene.dispose();
    expect(faults).toEqual([]);
  });
  return {
    scene,
    runtime,
    async add({ def = figure(), motion = undefined, arrange = (_mesh) => {}, ...buildPhysics } = {}) {
      const mesh = await loadModel(scene, def.bones ? writePmx(def) : def);
      arrange(mesh);
      const model = runtime.createMmdModel(mesh, { buildPhysics });
      if (motion) model.setRuntimeAnimation(model.createRuntimeAnimation(await loadMotion(scene, motion)));
      return model;
    },
    async run(count = 1, each = (_frame) => {}, hertz = 60) {
      for (let frame = 1; frame <= count; frame++) {
        each(frame);
        await runtime.stepAsync(1000 / hertz);
      }
    },
  };
}

/** The figure in one of `PLACES`, with conversions between its own coordinates and the scene's. */
export async function standing({ before = undefined, after = undefined, host = 0 } = {}, threading = "inline") {
  const stage = await theatre(threading);
  if (host) await stage.add({ worldId: 7, arrange: (mesh) => mesh.scaling.setAll(host) });
  const model = await stage.add({ worldId: 7, arrange: before });
  const { mesh } = model;
  void model.world;
  await stage.run(3);
  after?.(mesh);
  await stage.run(3);
  return {
    ...stage,
    model,
    mesh,
    world: model.world,
    unit: mesh.scaling.y,
    point: (x, y, z) => new Vector3(x, y, z).multiply(mesh.scaling).add(mesh.position),
    vector: (x, y, z) => new Vector3(x, y, z).multiply(mesh.scaling),
    local: ({ x, y, z }) => new Vector3(x, y, z).subtract(mesh.position).divide(mesh.scaling),
    bone: (name) => positionOf(boneOf(model, name)),
  };
}

export const boneOf = (model, name) => model.runtimeBones.find((bone) => bone.name === name);
export const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);
export const ball = (radius, material = {}) => [{ kind: "sphere", radius, material }];

/** Sways the figure, as a dance would. */
export function sway(model, seconds) {
  const { linkedBone } = boneOf(model, "root");
  linkedBone.position = new Vector3(1.5 * Math.sin(3 * seconds), 0, 0);
  linkedBone.rotationQuaternion = Quaternion.RotationYawPitchRoll(0.6 * Math.sin(2 * seconds), 0, 0);
}
