// Apps keep all their state in Vue's `ref` and `reactive`, which wrap whatever they reach in proxies.
import { readFileSync, readdirSync } from "node:fs";
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { effect, isProxy, reactive, readonly, ref, toRaw } from "@vue/reactivity";
import { MmdCamera } from "babylon-mmd/esm/Runtime/mmdCamera.js";
import { describe, expect, it, onTestFinished } from "vitest";
import { writePmx, writeVmd } from "../../scenes/formats/index.js";
import { FRAME, createHeadless, loadModel, loadMotion } from "../../scenes/harness/headless.js";
import { ClothWorld, Garment } from "../../src/entries/cloth.js";
import { DebugView } from "../../src/entries/debug.js";
import { Gaze, MmdWorkerRuntime, bindNode } from "../../src/entries/index.js";
import { PhysicsWorld } from "../../src/entries/physics.js";
import { banner } from "../garment/rigs.js";
import { FakePlayer } from "./FakePlayer.js";
import { PIGTAIL, PUPPET, nod } from "./rigs.js";
import { openApp } from "./scenario.js";

const SOURCE = new URL("../../src/", import.meta.url);
const at = (x, y, z) => new Vector3(x, y, z);
const BALL = { kind: "sphere", radius: 0.5 };

const DANCER = banner({
  ...PIGTAIL,
  cells: 4,
  morphs: [{ name: "bulge", type: "vertex", offsets: [{ vertex: 30, move: [0, 0, 1] }] }],
});

/**
 * An app that uses all of the API. Whatever it makes or is given passes through `keep` before it is used. Returns its
 * objects, and the numbers that it saw.
 */
async function runApp(keep, { isClone = false } = {}) {
  const scene = keep(createHeadless().scene);
  const runtime = keep(await MmdWorkerRuntime.create(scene, keep({ threading: "transfer", maxWorkers: 1 })));
  const errors = [];
  runtime.onErrorObservable.add((error) => errors.push(error));
  runtime.physics.setGravity(keep(at(0, -90, 0)));
  const loaded = keep(await loadModel(scene, writePmx(DANCER)));
  // Babylon takes a container apart as it adds that to a proxy of a scene.
  for (const child of loaded.metadata.meshes) child.parent = loaded;
  const mesh = isClone ? keep(loaded.clone("clone")) : loaded;
  for (const child of mesh.getChildMeshes()) child.makeGeometryUnique();
  const model = keep(runtime.createMmdModel(mesh, keep({ buildPhysics: { worldId: 3 } })));
  const motion = keep(await loadMotion(scene, writeVmd(nod(true))));
  model.setRuntimeAnimation(model.createRuntimeAnimation(motion, keep({ bar: "pole" }), keep({})));
  model.morph.setMorphWeight("bulge", 0.5);

  const [, bar, head, hair] = keep([...model.runtimeBones]);
  const turn = keep(Quaternion.FromEulerAngles(0.2, 0, 0));
  let pose;
  model.addPostSwapHook((given) => (pose = keep(given)).setLocalRotation(bar, turn), keep({ order: 1 }));
  const node = keep(new TransformNode("node", scene));
  const gaze = keep(new Gaze(model, keep({ target: node, bones: { head }, seed: 1 })));
  const part = keep(model.createPart(keep({ bones: [hair], bodies: [model.bodies[2]] })));
  const cloth = keep(mesh.getChildMeshes().find(({ name }) => name.endsWith("cloth")));
  const pins = { mesh: cloth, indices: [0, 1, 2, 3, 4] };
  const garment = keep(new Garment(model, keep({ material: 1, pins, windVelocity: at(0, 0, 9) })));
  const prop = keep(model.world.addActor(keep({ mass: 1, position: at(5, 12, -9), shapes: [BALL] })));
  bindNode(prop, node);
  const view = keep(new DebugView(scene, keep(model.world), keep({ sleep: false })));

  const world = keep(await PhysicsWorld.create(keep({ threading: "transfer", gravity: at(0, -5, 0) })));
  const actor = keep(world.addActor(keep({ mass: 1, position: at(1, 0, 0), shapes: [BALL] })));
  const joint = keep(world.addJoint(keep({ kind: "spherical", a: null, b: actor, anchor: at(0, 0, 0) })));
  const field = keep(world.addField(keep({ push: at(0, 0, 1) })));
  const clothWorld = keep(await ClothWorld.create(keep({ threading: "inline" })));
  const sheet = keep(clothWorld.addCloth(keep({ positions: [0, 0, 0, 1, 0, 0, 0, 1, 0], indices: [0, 1, 2] })));
  const collider = keep(clothWorld.addCollider(keep({ shape: BALL, position: at(0, -0.6, 0) })));
  onTestFinished(() => [scene, world, clothWorld].forEach((thing) => thing.dispose()));

  await runtime.playAnimation();
  for (let frame = 0; frame < 10; frame++) {
    await Promise.all([runtime.stepAsync(FRAME), world.step(), clothWorld.step()]);
    scene.render();
    if (frame === 4) await runtime.restore(keep(await runtime.snapshot()));
  }
  expect(errors).toEqual([]);
  const hit = keep(await world.castRay(keep(at(1, 5, 0)), keep(at(0, -1, 0))));
  const seen = [
    ...model.worldTransformMatrices,
    ...cloth.getVerticesData("position"),
    ...loaded.getChildMeshes().map(({ morphTargetManager }) => Number(!!morphTargetManager?.supportsPositions)),
    ...node.position.asArray(),
    ...sheet.positions,
    actor.position.y,
    hit.distance,
  ];
  return { seen, runtime, model, pose, gaze, part, garment, view, world, joint, field, clothWorld, sheet, collider };
}

const asItIs = (value) => value;
const inRef = (value) => ref(value).value;

/** Returns the classes that the entries export, as values or as types, by name. */
async function publicClasses() {
  const classes = new Map();
  for (const entry of readdirSync(new URL("entries", SOURCE))) {
    const text = readFileSync(new URL(`entries/${entry}`, SOURCE), "utf8");
    for (const [, names, path] of text.matchAll(/export (?:type )?\{([^}]+)\} from "\.\.\/(.+)\.js"/g)) {
      const file = new URL(`${path}.ts`, SOURCE);
      for (const [, name] of readFileSync(file, "utf8").matchAll(/^export (?:abstract )?class (\w+)/gm))
        if (names.split(/\W+/).includes(name)) classes.set(name, (await import(file.pathname))[name]);
    }
  }
  return classes;
}

/** Reads every public field and getter that can be reached. Returns the instances of the library's classes among them. */
function crawl(start) {
  const sources = readdirSync(SOURCE, { recursive: true }).filter((name) => name.endsWith(".ts"));
  const text = sources.map((name) => readFileSync(new URL(name, SOURCE), "utf8")).join("\n");
  const ownClasses = new Set([...text.matchAll(/\bclass (\w+)/g)].map(([, name]) => name));
  const internal = new Set(
    [...text.matchAll(/@internal(?:(?!\*\/)[^])*\*\/\s+(?:readonly |get )?(\w+)/g)].map(([, name]) => name),
  );
  const isOwn = (value) => ownClasses.has(toRaw(value).constructor?.name);
  const reached = new Set([start]);
  for (const owner of reached) {
    for (let level = owner; level && level !== Object.prototype; level = Object.getPrototypeOf(level)) {
      for (const key of Object.getOwnPropertyNames(level)) {
        // `world` is internal on one class, and public on others.
        if (key.startsWith("_") || (internal.has(key) && key !== "world")) continue;
        const value = inRef(owner)[key];
        const isData = Array.isArray(value) || value?.constructor === Object;
        if (value && typeof value === "object" && (isData || isOwn(value))) reached.add(value);
      }
    }
  }
  return [...reached].filter(isOwn);
}

describe("inside Vue's ref and reactive", () => {
  it.each([
    ["a loaded mesh", {}],
    ["a mesh that was cloned through a proxy", { isClone: true }],
  ])("an app with %s sees the same bits as outside them", async (_, options) => {
    const [outside, inside] = [await runApp(asItIs, options), await runApp(inRef, options)];
    expect(outside.seen.every(Number.isFinite)).toBe(true);
    expect(inside.seen).toEqual(outside.seen);
  });

  it("no class that an entry exports is wrapped: each calls neverProxy", async () => {
    const classes = await publicClasses();
    expect([...classes.keys()]).toEqual(expect.arrayContaining(["MmdWorkerRuntime", "Actor", "Cloth", "DebugView"]));
    const isWrapped = ({ prototype }) => [reactive, readonly].some((wrap) => isProxy(wrap(Object.create(prototype))));
    expect([...classes.keys()].filter((name) => isWrapped(classes.get(name)))).toEqual([]);
  });

  it("nor is any other that an app can reach, behind an interface", async () => {
    const reached = crawl(await runApp(asItIs));
    const namesOf = (objects) => [...new Set(objects.map((object) => toRaw(object).constructor.name))];
    expect(namesOf(reached)).toEqual(expect.arrayContaining(["MorphController", "SampledAnimation", "Statistics"]));
    // Vectors are plain data, which an app may want to be reactive.
    expect(namesOf(reached.filter((object) => isProxy(inRef(object)) && !("x" in object)))).toEqual([]);
  });

  it("a frame sets off no effect that watches the mesh, its bones or the motion", async () => {
    const app = await openApp();
    const [mesh, motion] = [inRef(await app.mesh(PIGTAIL)), inRef(await app.motion(nod(true)))];
    const model = app.runtime.createMmdModelFromSkeleton(mesh, mesh.metadata.skeleton);
    await app.play(model, motion);
    let runs = 0;
    effect(() => void (runs++, mesh.getWorldMatrix().updateFlag, mesh.metadata.skeleton.bones[0].rotationQuaternion.x));
    app.render(3);
    expect(runs).toBe(1);
    expect([model.mesh, model.skeleton, model.currentAnimation.animation].filter(isProxy)).toEqual([]);
  });

  it("a bone that is written through a proxy moves", async () => {
    const app = await openApp();
    const state = reactive({ model: await app.model(PUPPET) });
    app.render(1);
    inRef(state.model.runtimeBones[0].linkedBone).position.y = 3;
    app.render(1);
    expect(state.model.runtimeBones[0].worldMatrix[13]).toBe(3);
  });

  it("a camera and its proxy are one animatable", async () => {
    const { runtime, scene } = await openApp();
    const camera = new MmdCamera("camera", undefined, scene);
    expect([inRef(camera), camera].map((given) => runtime.addAnimatable(given))).toEqual([true, false]);
    expect([camera, inRef(camera)].map((given) => runtime.removeAnimatable(given))).toEqual([true, false]);
    expect(camera.onAnimationDurationChangedObservable.hasObservers()).toBe(false);
  });

  it("an audio player and its proxy are one player", async () => {
    const { runtime } = await openApp();
    const player = new FakePlayer(2);
    await runtime.setAudioPlayer(inRef(player));
    await runtime.playAnimation();
    await runtime.setAudioPlayer(player);
    expect([runtime.audioPlayer === player, player.paused]).toEqual([true, false]);
  });
});
