// A scenario is an app. It runs once on babylon-mmd's MmdRuntime and once on this runtime, and notes what it sees.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import "babylon-mmd/esm/Runtime/Animation/mmdRuntimeModelAnimation.js";
import { MmdRuntime } from "babylon-mmd/esm/Runtime/mmdRuntime.js";
import { MmdWasmInstanceTypeSPR } from "babylon-mmd/esm/Runtime/Optimized/InstanceType/singlePhysicsRelease.js";
import { GetMmdWasmInstance } from "babylon-mmd/esm/Runtime/Optimized/mmdWasmInstance.js";
import { MultiPhysicsRuntime } from "babylon-mmd/esm/Runtime/Optimized/Physics/Bind/Impl/multiPhysicsRuntime.js";
import { MmdBulletPhysics } from "babylon-mmd/esm/Runtime/Optimized/Physics/mmdBulletPhysics.js";
import { initSync } from "babylon-mmd/esm/Runtime/Optimized/wasm/spr/index.js";
import { expect, onTestFinished } from "vitest";
import { createHeadless, loadModel, loadMotion } from "../../scenes/harness/headless.js";
import { writePmx, writeVmd } from "../../scenes/formats/index.js";
import { MmdWorkerRuntime } from "../../src/entries/index.js";

const EVENTS = {
  duration: "onAnimationDurationChangedObservable",
  play: "onPlayAnimationObservable",
  pause: "onPauseAnimationObservable",
  seek: "onSeekAnimationObservable",
  tick: "onAnimationTickObservable",
};

/** What rounding to 32 bits leaves between the two runtimes, in matrices of a model some twenty units tall. */
const ROUNDING = 5e-4;

export function bulletWasm() {
  const path = createRequire(import.meta.url).resolve("babylon-mmd/esm/Runtime/Optimized/wasm/spr/index_bg.wasm");
  initSync({ module: readFileSync(path) });
  return GetMmdWasmInstance(new MmdWasmInstanceTypeSPR(), 1);
}

async function startMmdRuntime(scene, hasPhysics) {
  if (!hasPhysics) return new MmdRuntime(scene);
  const world = new MultiPhysicsRuntime(await bulletWasm());
  world.setGravity(new Vector3(0, -98, 0));
  world.register(scene);
  return new MmdRuntime(scene, new MmdBulletPhysics(world));
}

export const RUNTIMES = ["MmdRuntime", "MmdWorkerRuntime"];

/** A registered runtime in a scene of its own. Frames are whole renders of that scene. */
export async function openApp(name = "MmdWorkerRuntime", { physics = false } = {}) {
  const { scene, clock } = createHeadless();
  const runtime =
    name === "MmdRuntime"
      ? await startMmdRuntime(scene, physics)
      : await MmdWorkerRuntime.create(scene, { threading: "inline" });
  runtime.register(scene);
  onTestFinished(() => runtime.dispose(scene));
  scene.useConstantAnimationDeltaTime = true;

  const app = {
    scene,
    clock,
    runtime,
    notes: [],
    note(label, ...values) {
      app.notes.push({ label, values: values.flatMap((value) => (ArrayBuffer.isView(value) ? [...value] : value)) });
    },
    /** Notes every event from now on, with the state that its observers find. */
    noteEvents() {
      for (const [event, observable] of Object.entries(EVENTS)) runtime[observable].add(() => app.noteState(event));
    },
    noteState(label) {
      const { isAnimationPlaying, currentFrameTime, currentTime, animationFrameTimeDuration, timeScale } = runtime;
      app.note(label, isAnimationPlaying, currentFrameTime, currentTime, animationFrameTimeDuration, timeScale);
    },
    notePose(model) {
      for (const bone of model.runtimeBones) app.note(bone.name, bone.worldMatrix);
    },
    /** Renders frames, and calls `each` after every one. */
    render(frames = 1, each) {
      for (let frame = 0; frame < frames; frame++) {
        scene.render();
        each?.(frame);
      }
    },
    mesh: (def) => loadModel(scene, def instanceof Uint8Array ? def : writePmx(def)),
    motion: (def) => loadMotion(scene, def instanceof Uint8Array ? def : writeVmd(def)),
    async model(def, options = {}) {
      return runtime.createMmdModel(await app.mesh(def), { buildPhysics: physics, ...options });
    },
    async play(model, animation, ...binding) {
      model.setRuntimeAnimation(model.createRuntimeAnimation(animation, ...binding));
      await runtime.playAnimation();
    },
    /** A model with its motion playing. */
    async dancer(modelDef, motionDef, options) {
      const model = await app.model(modelDef, options);
      await app.play(model, await app.motion(motionDef));
      return model;
    },
  };
  return app;
}

/** Runs a scenario on both runtimes, and expects the same notes in the same order. Returns this runtime's. */
export async function expectSame(scenario, { tolerance = ROUNDING, ...options } = {}) {
  const runs = [];
  for (const name of RUNTIMES) {
    const app = await openApp(name, options);
    await scenario(app);
    runs.push([...app.notes]);
  }
  const [theirs, ours] = runs;
  expect(theirs.length).toBeGreaterThan(0);
  expect(ours.map(({ label }) => label)).toEqual(theirs.map(({ label }) => label));
  const isNear = (a, b) => (typeof a === "number" ? Math.abs(a - b) <= tolerance : a === b);
  ours.forEach(({ label, values }, at) => {
    const wanted = theirs[at].values;
    if (values.length === wanted.length && values.every((value, i) => isNear(value, wanted[i]))) return;
    expect.fail(`Note ${at} (${label}) is\n  ${values}\nand under MmdRuntime\n  ${wanted}`);
  });
  return ours;
}

export const boneOf = (model, name) => model.runtimeBones.find((bone) => bone.name === name);

export const positionOf = (model, name) => boneOf(model, name).getWorldTranslationToRef(new Vector3());
