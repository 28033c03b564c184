// Scenes in which a difference in the last bit soon shows everywhere. They run in Node and in a page.
// Their own numbers come from arithmetic alone, since `Math.sin` and its kin may differ between engines.
import { createHeadless, loadModel, loadMotion } from "../../scenes/harness/headless.js";
import { Garment } from "../../src/entries/cloth.js";
import { MmdWorkerRuntime } from "../../src/entries/index.js";
import { PhysicsWorld } from "../../src/entries/physics.js";
import { crc32 } from "../../src/solver/snapshot/container.js";
import { surfacesOf } from "../support/soundness.js";
import { TETRAHEDRON, addBody, addFloor, addKinematic, addStatic, box, grid, sphere, v } from "../world/parts.js";

const STEPS = 300;
const SOLIDS = [
  sphere(0.3, { material: { restitution: 0.6 } }),
  box(v(0.3, 0.2, 0.25)),
  { kind: "capsule", radius: 0.15, length: 0.5 },
  { kind: "hull", points: TETRAHEDRON },
];

function hashOf(numbers) {
  if (!numbers.every(Number.isFinite)) throw new Error("The scene has left the finite numbers.");
  return crc32(new Uint8Array(Float64Array.from(numbers).buffer)).toString(16);
}

const posesOf = (bodies) => bodies.flatMap(({ position: p, rotation: q }) => [p.x, p.y, p.z, q.x, q.y, q.z, q.w]);

/** Solids of every kind fall on a ramp, where a paddle and a chain of every joint stir them. */
async function tumble(threading, nudge) {
  const world = await PhysicsWorld.create({ threading, wind: { velocity: v(1, 0, 0.5), gust: 0.5 } });
  addFloor(world);
  addStatic(world, grid(4, 1), { position: v(0, 0.4, 0), rotation: { x: 0, y: 0, z: 0.1, w: 1 } });
  world.addField({ radius: 8, radial: -4, vortex: v(0, 3, 0) });
  const paddle = addKinematic(world, box(v(2, 0.5, 0.1)), { position: v(0, 1, 0) });
  for (let i = 0; i < 40; i++) {
    const position = v((i % 3) - 1 + nudge, 2 + i / 2, (i % 5) / 4);
    addBody(world, SOLIDS[i % 4], { mass: 1 + (i % 7), position, angularVelocity: v(1, i % 4, 2) });
  }
  let a = null;
  for (const [i, kind] of ["spherical", "hinge", "distance", "fixed", "slider", "sixDof"].entries()) {
    const b = addBody(world, SOLIDS[i % 3], { position: v(i + 1, 7, 0) });
    const settings = { slider: { limits: [0, 0.5] }, sixDof: { twist: { spring: { stiffness: 5 } } } }[kind];
    world.addJoint({ kind, a, b, anchor: v(i + 0.5, 7, 0), ...settings });
    a = b;
  }
  for (let step = 0; step < STEPS; step++) {
    paddle.moveTo(v(0, 1, 0), { x: 0, y: step / 50 - 3, z: 0, w: 1 });
    await world.step();
  }
  const result = { threading: world.threading, hash: hashOf(posesOf(world.actors)) };
  world.dispose();
  return result;
}

/** The character dances in a cape and a gusty wind, with a bell on its hair, at a frame rate that is not the step's. */
async function dance(threading, nudge, files) {
  const { scene } = createHeadless();
  const runtime = await MmdWorkerRuntime.create(scene, { threading });
  const model = runtime.createMmdModel(await loadModel(scene, Uint8Array.from(files.model)));
  model.setRuntimeAnimation(model.createRuntimeAnimation(await loadMotion(scene, Uint8Array.from(files.motion))));
  new Garment(model, { material: "cape", proxySpacing: 0.8 });
  Object.assign(runtime.physics, { groundHeight: 0, wind: { velocity: v(9 + nudge, 0, 20), gust: 0.5 } });
  const hair = model.getBody("左テール3");
  const bell = addBody(model.world, sphere(0.4), { mass: 0.1, position: v(3, 12, 3) });
  model.world.addJoint({ kind: "distance", a: hair, b: bell });
  await runtime.playAnimation();
  for (let frame = 0; frame < STEPS; frame++) await runtime.stepAsync(1000 / 75);
  const surfaces = surfacesOf(model, "cape").flatMap((surface) => [...surface]);
  const hash = hashOf([...model.worldTransformMatrices, ...posesOf([bell]), ...surfaces]);
  const result = { threading: runtime.threading, hash };
  scene.dispose();
  return result;
}

export const SCENES = { tumble, dance };
