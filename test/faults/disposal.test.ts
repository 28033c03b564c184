import { execFile } from "node:child_process";
import { setTimeout as delay } from "node:timers/promises";
import { promisify } from "node:util";
import { getHeapCodeStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { afterEach, describe, expect, it, vi } from "vitest";
import { FRAME, loadModel, loadMotion } from "../../scenes/harness/headless.js";
import { danceVmd, writePmx } from "../../scenes/index.js";
import { Garment } from "../../src/entries/cloth.js";
import { Gaze, MmdWorkerRuntime } from "../../src/entries/index.js";
import { Kernel } from "../../src/wasm/Kernel.js";
import { openWorld as openClothWorld, upright } from "../cloth/support.js";
import { banner, pendulum } from "../garment/rigs.js";
import { play, ponytail } from "../support/rigs.js";
import { BALL, WORKER_MODES, faultyWorkers, openWorld, runtimeWith, steps, xyz } from "./support.js";
import { topOf } from "./topOf.mjs";

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

const swing = pendulum([0, 8, 2], 0.5);
const head = [{ name: "頭", parent: "bar", position: [0, 11, 0] }, { name: "センター" }];
const dressed = writePmx(banner({ cells: 2, ...swing, bones: [...swing.bones, ...head] }));

afterEach(() => vi.restoreAllMocks());

describe.each(["inline", ...WORKER_MODES])("with a step in flight, %s", (threading) => {
  it("a model can be destroyed: its query is answered, and the others go on", async () => {
    const { runtime, scene, model } = await play(dressed, {}, runtimeWith({ threading, maxWorkers: 1 }));
    const other = runtime.createMmdModel(await loadModel(scene, writePmx(ponytail())));
    new Garment(model, { material: "cloth" });
    await steps(runtime, 3);
    const pending = Promise.all([model.world.getContacts(), runtime.stepAsync(FRAME)]);
    runtime.destroyMmdModel(model);
    expect(await pending).toEqual([[], undefined]);
    await steps(runtime, 3);
    expect(other.worldTransformMatrices.every(Number.isFinite)).toBe(true);
  });

  it("a compartment can be disposed, and then the last world, and every promise settles", async () => {
    const { world, errors } = await openWorld({ threading });
    for (const each of [world.createCompartment(), world]) {
      each.addActor(BALL);
      const pending = Promise.allSettled([
        each.step(50),
        each.step(),
        each.castRay(xyz(0, 9, 0), xyz(0, -1, 0)),
        each.snapshot(),
      ]);
      each.dispose();
      expect((await pending).slice(0, 2).map(({ status }) => status)).toEqual(["fulfilled", "fulfilled"]);
    }
    expect(errors).toEqual([]);
  });
});

describe("an app in Node that disposes of scenes and worlds with work in flight", () => {
  it("sees every promise settle, and exits", async () => {
    const args = ["--import", "yuremono/register", "test/faults/busyApp.mjs"];
    const running = promisify(execFile)(process.execPath, args, {
      cwd: new URL("../../", import.meta.url),
      timeout: 50_000,
    });
    running.child.stdin.end(writePmx(ponytail()));
    const each = ["rejected", "rejected", "fulfilled", "rejected"];
    expect(JSON.parse((await running).stdout.trim().split("\n").at(-1))).toEqual([...each, ...each]);
  });
});

describe("a thousand cycles leave both kernels and the heap flat", () => {
  const SLOPE = { kind: "mesh", positions: [-30, 0, -30, 30, 2, -30, 0, 1, 30], indices: [0, 1, 2] };
  const UNRIGGED = [
    { name: "ear", position: [1, 10, 0] },
    { name: "tip", parent: "ear", position: [2, 10, 0] },
  ];

  /** V8 goes on compiling for thousands of cycles. */
  function heapWithoutCode() {
    const { code_and_metadata_size: code, bytecode_and_metadata_size: bytecode } = getHeapCodeStatistics();
    return process.memoryUsage().heapUsed - code - bytecode;
  }

  /**
   * `prepare` starts a solver, and returns one cycle.
   *
   * @param kernelCount On this thread: the solver's is among them only if it is inline.
   */
  async function expectFlat(prepare, kernelCount = 2) {
    const instantiate = vi.spyOn(Kernel, "instantiate");
    const cycle = await prepare();
    const kernels = instantiate.mock.settledResults.map(({ value }) => value);
    expect(kernels).toHaveLength(kernelCount);
    // Any growth that the block causes must come now, while no results wait in the solver's memory.
    kernels.forEach(topOf);
    const after = async (cycles) => {
      for (let i = 0; i < cycles; i++) await cycle();
      await delay(0);
      collectGarbage();
      return { tops: kernels.map(topOf), heap: heapWithoutCode() };
    };
    await after(100);
    const [early, late] = [await after(200), await after(1000)];
    late.tops.forEach((top, kernel) => expect(top - early.tops[kernel], `kernel ${kernel}`).toBeLessThan(4096));
    // One model that is kept weighs tens of kilobytes.
    expect(late.heap - early.heap).toBeLessThan(1_000_000);
  }

  it.each([2, 0])("of a model with a motion, a garment, gaze and a prop, which lives for %i frames", (frames) =>
    expectFlat(async () => {
      const { runtime, scene, run } = await play(ponytail());
      runtime.physics.settlingTime = 0.05;
      const [mesh, motion] = [await loadModel(scene, dressed), await loadMotion(scene, danceVmd())];
      await runtime.playAnimation();
      return () => {
        const model = runtime.createMmdModel(mesh, { trimMetadata: false });
        model.setRuntimeAnimation(model.createRuntimeAnimation(motion));
        new Garment(model, { material: "cloth" });
        new Gaze(model, { target: Vector3.Zero() });
        model.world.addActor({ ...BALL, position: xyz(0, 8.5, 2) });
        run(frames);
        runtime.destroyMmdModel(model);
      };
    }),
  );

  it("of a companion with clips, tuning, sway, scenery and an outside parent", () =>
    expectFlat(async () => {
      const { runtime, scene, run, model: host } = await play(ponytail());
      runtime.physics.settlingTime = 0.02;
      const def = ponytail();
      const mesh = await loadModel(scene, writePmx({ ...def, bones: [...def.bones, ...UNRIGGED] }));
      const motion = await loadMotion(scene, danceVmd());
      return async () => {
        const model = runtime.createMmdModel(mesh, { trimMetadata: false });
        const scenery = runtime.addScenery({ shapes: [SLOPE] });
        model.setOutsideParent(model.runtimeBones[0], host.runtimeBones[0]);
        model.createPart({ bones: model.runtimeBones.slice(-UNRIGGED.length), sway: true }).set({ weight: 0.5 });
        for (const each of [host, model]) each.play(motion, { fade: 10, mask: { bones: [each.runtimeBones[0].name] } });
        run(2);
        await runtime.restore(await runtime.snapshot());
        scenery.remove();
        runtime.destroyMmdModel(model);
      };
    }));

  /** Returns one cycle of a model with a prop on a joint, in the world of a model that lives on. */
  async function visitSharedWorld(options, file, live) {
    const { runtime, scene, model: host } = await play(ponytail(), {}, runtimeWith(options));
    Object.assign(runtime.physics, { settlingTime: 0.02, groundHeight: 0 });
    await steps(runtime, 2);
    await host.world.getContacts();
    const mesh = await loadModel(scene, file);
    return async () => {
      const model = runtime.createMmdModel(mesh, { trimMetadata: false, buildPhysics: { worldId: 0 } });
      const prop = host.world.addActor({ ...BALL, position: xyz(0, 8.5, 2) });
      host.world.addJoint({ kind: "spherical", a: model.bodies[0], b: prop });
      await live(runtime, model);
      runtime.destroyMmdModel(model);
      prop.remove();
    };
  }

  it("of a model with a garment in a shared world, between two frames", () =>
    expectFlat(() =>
      visitSharedWorld({ threading: "inline" }, dressed, (_, model) => new Garment(model, { material: "cloth" })),
    ));

  it.each(WORKER_MODES)("of a model that lives for a frame in a shared world, with a %s worker", async (threading) => {
    const { workerUrl, solverTop } = faultyWorkers();
    const tops = [];
    const live = (runtime) => steps(runtime, 1).then(() => tops.push(solverTop()));
    await expectFlat(() => visitSharedWorld({ threading, workerUrl }, writePmx(ponytail()), live), 1);
    expect(tops[0]).toBeGreaterThan(0);
    expect(tops.at(-1) - tops.at(-1001)).toBeLessThan(4096);
  });

  it.each([2, 0])("of a compartment with hulls and a joint, which takes %i steps", (count) =>
    expectFlat(async () => {
      const { world } = await openWorld({ threading: "inline" });
      return async () => {
        const compartment = world.createCompartment();
        const hull = { mass: 1, shapes: [{ kind: "hull", points: [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1] }] };
        const [a, b] = [compartment.addActor(hull), compartment.addActor(BALL), compartment.addActor(hull)];
        compartment.addJoint({ kind: "fixed", a, b });
        if (count > 0) await Promise.all([compartment.step(count), compartment.snapshot()]);
        compartment.dispose();
      };
    }),
  );

  it("of a cloth and a collider", () =>
    expectFlat(async () => {
      const world = await openClothWorld();
      return async () => {
        const parts = [world.addCloth(upright(3, 3)), world.addCollider({ shape: { kind: "sphere", radius: 0.3 } })];
        await world.step();
        for (const part of parts) part.remove();
      };
    }));
});

describe("a model that is destroyed in a world that lives on", () => {
  it("is collected after the next frames, with nothing more being removed", async () => {
    const { runtime, scene } = await play(ponytail());
    const mesh = await loadModel(scene, dressed);
    async function visit() {
      const model = runtime.createMmdModel(mesh, { buildPhysics: { worldId: 0 } });
      const body = new WeakRef(model.bodies[0]);
      await steps(runtime, 2);
      runtime.destroyMmdModel(model);
      return body;
    }
    const body = await visit();
    await steps(runtime, 2);
    await expect.poll(() => (collectGarbage(), !!body.deref()), { timeout: 10_000, interval: 200 }).toBe(false);
  });
});

describe("things that come and go between two frames", () => {
  it.each([1, 300])("%i times leave no trace on those that stay", async (cycles) => {
    const ends = [];
    for (const count of [0, cycles]) {
      const { runtime, scene, model, run } = await play(ponytail());
      const mesh = await loadModel(scene, dressed);
      const options = { trimMetadata: false, buildPhysics: { worldId: 0 } };
      const visit = () => runtime.destroyMmdModel(runtime.createMmdModel(mesh, options));
      run(3);
      for (let i = 0; i < count; i++) visit();
      const guest = runtime.createMmdModel(await loadModel(scene, dressed), options);
      const prop = model.world.addActor({ ...BALL, position: xyz(20, 0, 0), linearVelocity: xyz(1, 2, 3) });
      for (let i = 0; i < count; i++) visit();
      run(20, (frame) => (model.mesh.position.x = Math.sin(frame / 4)));
      ends.push([model.worldTransformMatrices, guest.worldTransformMatrices, prop.position]);
    }
    expect(ends[1]).toEqual(ends[0]);
  });

  it("leave a cloth with the colliders that stay", async () => {
    const ends = [];
    for (const count of [0, 300]) {
      const world = await openClothWorld();
      const ball = (x) => world.addCollider({ shape: { kind: "sphere", radius: 0.3 }, position: xyz(x, -0.5, 0.1) });
      ball(0.1);
      const cloth = world.addCloth(upright(3, 3));
      for (let i = 0; i < count; i++) ball(0).remove();
      await world.step(20);
      ends.push(cloth.positions.slice());
    }
    expect(ends[1]).toEqual(ends[0]);
  });
});

describe("runtimes with workers that have been disposed", () => {
  it("are collected with their kernels, while their scene lives on", async () => {
    const { scene } = await play(ponytail());
    const mesh = await loadModel(scene, dressed);
    async function cycle(threading) {
      const runtime = await MmdWorkerRuntime.create(scene, { threading });
      runtime.register(scene);
      const model = runtime.createMmdModel(mesh, { trimMetadata: false });
      new Garment(model, { material: "cloth" });
      await steps(runtime, 2);
      const kernel = new WeakRef(model.core.requirePhysics().rigWorld.world.channel.kernel);
      runtime.dispose();
      return kernel;
    }
    const kernels = [];
    for (let i = 0; i < 8; i++) kernels.push(await cycle(WORKER_MODES[i % 2]));
    const kept = () => kernels.filter((kernel) => kernel.deref()).length;
    await expect.poll(() => (collectGarbage(), kept()), { timeout: 10_000, interval: 200 }).toBe(0);
  });
});
