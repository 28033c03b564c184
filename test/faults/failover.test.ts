import { setTimeout as delay } from "node:timers/promises";
import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { loadModel } from "../../scenes/harness/headless.js";
import { writePmx } from "../../scenes/index.js";
import { ClothWorld } from "../../src/entries/cloth.js";
import { SolverHost } from "../../src/solver/SolverHost.js";
import { SolverWorker } from "../../src/solver/transport/SolverWorker.js";
import { World } from "../../src/solver/World.js";
import { CommandKind } from "../../src/wasm/records.generated.js";
import { movesOf, shifted, upright } from "../cloth/support.js";
import { banner } from "../garment/rigs.js";
import { farthest, fitting } from "../garment/support.js";
import { expectNear } from "../support/near.js";
import { play, ponytail, positionOf } from "../support/rigs.js";
import { BALL, WORKER_MODES, faultyWorkers, listen, openWorld, runtimeWith, steps, xyz } from "./support.js";

const FAULTS = WORKER_MODES.flatMap((mode) => [
  [mode, "dies", /exited with code 7/],
  [mode, "traps", /unreachable/],
  [mode, "hangs", /did not answer within 15 s/],
]);

/** Lets the test be the clock of the workers that it starts after this. */
const holdTicks = () => vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
const tick = (count) => vi.advanceTimersByTime(1000 * count);

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

describe.each(FAULTS)("when a %s worker %s", (threading, kind, reason) => {
  const waitOut = () => kind === "hangs" && tick(16);

  it("hair and props go on inline from where they were, and the app is told once", async () => {
    holdTicks();
    const { workerUrl, make } = faultyWorkers();
    const tilted = { arrange: (mesh) => (mesh.rotation.z = 1) };
    const [sound, faulty] = [
      await play(ponytail(), tilted),
      await play(ponytail(), tilted, runtimeWith({ threading, workerUrl })),
    ];
    const { errors, log } = listen(faulty.runtime);
    const [soundProp, prop] = [sound, faulty].map(({ runtime, model }) => {
      runtime.physics.settlingTime = 0;
      return model.world.addActor({ ...BALL, position: xyz(50, 0, 0), linearVelocity: xyz(3, 40, 0) });
    });
    await steps(faulty.runtime, 11);
    await faulty.model.world.getContacts();
    make(kind);
    await steps(faulty.runtime, 1);
    waitOut();
    await steps(faulty.runtime, 9);
    // The step that the worker took down with it is lost time.
    await steps(sound.runtime, 20);

    expectNear(positionOf(faulty.bone("tip")), positionOf(sound.bone("tip")).asArray(), 0.02);
    expectNear(Object.values(prop.position), Object.values(soundProp.position), 1e-3);
    expect(faulty.runtime).toMatchObject({ threading: "inline", fallbackReason: expect.stringMatching(reason) });
    expect(errors).toEqual([expect.stringMatching(reason)]);
    expect(log).toHaveBeenCalledTimes(1);
  });

  it("a PhysicsWorld takes the steps that it owed, keeps later writes, and rejects what was asked", async () => {
    holdTicks();
    const { workerUrl, make } = faultyWorkers();
    const [sound, faulty] = [await openWorld({ threading: "inline" }), await openWorld({ threading, workerUrl })];
    const perform = async ({ world }, fail) => {
      const thrown = world.addActor({ ...BALL, linearVelocity: xyz(1, 5, 0), angularVelocity: xyz(0, 2, 0) });
      const moved = world.addActor({ ...BALL, position: xyz(9, 0, 0) });
      const asleep = world.addActor({ ...BALL, position: xyz(-9, 0, 0), isAsleep: true });
      const hook = world.addActor({ shapes: BALL.shapes, type: "static", position: xyz(0, 0, 30) });
      await world.step(10);
      fail?.();
      moved.position = xyz(20, 20, 20);
      const late = world.addActor({ ...BALL, position: xyz(0, 0, 9), linearVelocity: xyz(0, 0, 1) });
      const pending = Promise.allSettled([world.step(20), world.step(5), world.getContacts(), world.snapshot()]);
      if (fail) waitOut();
      const outcomes = (await pending).map(({ reason }) => reason?.message);
      const poses = [thrown, moved, asleep, hook, late].flatMap(({ position, rotation }) =>
        [position, rotation].flatMap(Object.values),
      );
      return { outcomes, poses };
    };
    const expected = await perform(sound);
    const { outcomes, poses } = await perform(faulty, () => make(kind));

    expectNear(poses, expected.poses, 1e-4);
    expect(outcomes).toEqual([undefined, undefined, expect.stringMatching(reason), expect.stringMatching(reason)]);
    expect(faulty.errors).toEqual([expect.stringMatching(reason)]);
    expect(faulty.world).toMatchObject({ threading: "inline", fallbackReason: expect.stringMatching(reason) });
    expect((await faulty.world.castRay(xyz(0, 5, 30), xyz(0, -1, 0))).distance).toBeCloseTo(4.5, 4);
  });
});

describe("when a worker dies", () => {
  it("a ClothWorld's cloth keeps its shape, speed and targets", async () => {
    const log = vi.spyOn(console, "error").mockReturnValue();
    const { workerUrl, make } = faultyWorkers();
    const sheet = upright(8, 8);
    const perform = async (options, fail) => {
      const world = await ClothWorld.create(options);
      onTestFinished(() => world.dispose());
      const cloth = world.addCloth({ ...sheet, pins: [0, 7] });
      world.addCollider({ shape: { kind: "sphere", radius: 0.2 }, position: xyz(0, -0.6, 0.5) });
      for (let step = 0; step < 30; step++) {
        if (step <= 15) cloth.setTargets(shifted(sheet.positions, [0, 0, 0.03 * step]));
        if (step === 15) fail?.();
        await world.step();
      }
      expect(world.threading).toBe("inline");
      return cloth.positions;
    };
    const moves = movesOf(await perform({ threading: "inline" }), await perform({ workerUrl }, () => make("dies")));
    expect(Math.max(...moves)).toBeLessThan(2e-3);
    expect(log).toHaveBeenCalledTimes(1);
  });

  it("a garment goes on swinging", async () => {
    const { workerUrl, make } = faultyWorkers();
    const [sound, faulty] = [await fitting(banner()), await fitting(banner(), {}, runtimeWith({ workerUrl }))];
    listen(faulty.runtime);
    for (const { wear } of [sound, faulty]) wear({ windVelocity: xyz(0, 0, 60) });
    await steps(faulty.runtime, 15);
    await faulty.model.world.getContacts();
    make("dies");
    await steps(faulty.runtime, 4);
    await steps(sound.runtime, 18);
    expect(faulty.runtime.threading).toBe("inline");
    expect(farthest(faulty.shown(), sound.shown())).toBeLessThan(0.05 * farthest(sound.shown(), sound.skinned()));
  });

  it("a prop stays on the ground, and another on the head", async () => {
    const { workerUrl, make } = faultyWorkers();
    const { runtime, model } = await play(ponytail(), {}, runtimeWith({ workerUrl }));
    listen(runtime);
    runtime.physics.groundHeight = -3;
    const prop = model.world.addActor({ ...BALL, position: xyz(5, -2.5, 0) });
    const hat = model.world.addActor({ ...BALL, position: xyz(0, 12, 0) });
    model.world.addJoint({ kind: "fixed", a: model.getBody("head"), b: hat });
    await steps(runtime, 5);
    make("dies");
    await steps(runtime, 3);
    expect(hat.position.y).toBeCloseTo(12, 1);
    await steps(runtime, 20);
    expect(runtime.threading).toBe("inline");
    expect(prop.position.y).toBeCloseTo(-2.5, 1);
  });

  it("a restore in flight still takes effect", async () => {
    const { workerUrl, make } = faultyWorkers();
    const { world } = await openWorld({ workerUrl });
    const ball = world.addActor(BALL);
    await world.step(10);
    const [saved, { y }] = [await world.snapshot(), ball.position];
    await world.step(10);
    make("dies");
    await world.restore(saved);
    expect([world.threading, ball.position.y]).toEqual(["inline", y]);
  });

  it("a restore in flight is not given to a world that has lost a garment since", async () => {
    const { workerUrl, make } = faultyWorkers();
    const { runtime, wear } = await fitting(banner(), {}, runtimeWith({ workerUrl }));
    listen(runtime);
    const garment = wear();
    await steps(runtime, 5);
    const saved = await runtime.snapshot();
    const { send } = World.prototype;
    let loads = 0;
    vi.spyOn(World.prototype, "send").mockImplementation(function (kind, ...rest) {
      if (kind === CommandKind.LoadWorld && ++loads === 1) queueMicrotask(() => garment.dispose());
      return send.call(this, kind, ...rest);
    });
    make("dies");
    await runtime.restore(saved);
    expect(runtime.threading).toBe("inline");
    expect(loads).toBe(1);
  });
});

describe("when further workers of a pool cannot start", () => {
  it("their worlds run inline with the same bits, the first keeps its worker, and the app is told once", async () => {
    const { workerUrl, make } = faultyWorkers();
    const falling = writePmx({ bones: [{ name: "ball" }], bodies: [{ bone: "ball" }] });
    const { runtime, scene } = await play(
      falling,
      { options: { buildPhysics: { worldId: 9 } } },
      runtimeWith({ workerUrl, maxWorkers: 3 }),
    );
    const { errors } = listen(runtime);
    const meshes = [await loadModel(scene, falling), await loadModel(scene, falling)];
    make("dies");
    for (const mesh of meshes) runtime.createMmdModel(mesh);
    await vi.waitUntil(() => runtime.statistics.workers === 1, { timeout: 30_000 });
    make("works");
    await steps(runtime, 10);
    const [first, ...others] = runtime.models.map((model) => model.runtimeBones[0].worldMatrix[13]);
    expect(first).toBeLessThan(-0.5);
    expect(others).toEqual([first, first]);
    expect(errors).toEqual([expect.stringMatching(/no such file/)]);
  });
});

describe.each(WORKER_MODES)("a %s worker is not taken to have hung", (threading) => {
  it("while it is idle, or after one long pause of this thread", async () => {
    vi.useFakeTimers({ toFake: ["setInterval", "clearInterval", "Date", "performance"] });
    const { workerUrl, make } = faultyWorkers();
    const { world, errors } = await openWorld({ threading, workerUrl });
    await world.step();
    tick(100);
    make("hangs");
    const step = world.step();
    vi.setSystemTime(Date.now() + 3_600_000);
    tick(2);
    make("works");
    await step;
    expect([world.threading, errors]).toEqual([threading, []]);
  });

  it("in a batch of any length, as long as steps are finishing", async () => {
    holdTicks();
    const { workerUrl, make } = faultyWorkers();
    const { world, errors } = await openWorld({ threading, workerUrl });
    make("crawls");
    const step = world.step(10_000);
    const worker = vi.spyOn(SolverWorker.prototype, "noteLife");
    for (let round = 0; round < 2; round++) {
      tick(14);
      for (worker.mockClear(); worker.mock.calls.length === 0;) await delay(20);
    }
    make("works");
    await step;
    expect([world.threading, errors]).toEqual([threading, []]);
  });
});

describe("when an inline solver traps", () => {
  const trap = () => {
    throw new WebAssembly.RuntimeError("unreachable");
  };

  it("once, a new one goes on from the last results", async () => {
    const { world, errors } = await openWorld({ threading: "inline" });
    const ball = world.addActor({ ...BALL, linearDamping: 0 });
    await world.step(10);
    vi.spyOn(SolverHost.prototype, "execute").mockImplementationOnce(trap);
    await world.step();
    await world.step(10);
    expect(ball.linearVelocity.y).toBeCloseTo((-9.81 * 20) / 60, 3);
    expect(errors).toEqual([expect.stringMatching(/solver failed: unreachable. Physics starts again/)]);
  });

  it("every time, physics stops after three restarts, and live frames go on without piling up commands", async () => {
    const { runtime, run, bone, mesh, model } = await play(ponytail());
    const { errors } = listen(runtime);
    await steps(runtime, 5);
    const execute = vi.spyOn(SolverHost.prototype, "execute").mockImplementation(trap);
    await expect(steps(runtime, 5)).rejects.toThrow(/Physics has stopped/);
    await expect(model.world.getContacts()).rejects.toThrow(/Physics has stopped/);
    run(50, (frame) => (mesh.position.x = frame));
    expectNear(positionOf(bone("hair1")), [0, 10, 1], 0.05);
    expect(execute).toHaveBeenCalledTimes(4);
    expect(model.core.requirePhysics().rigWorld.world.channel.queue.bytes).toBe(0);
    expect(errors).toEqual([expect.stringMatching(/starts again/), expect.stringMatching(/has stopped/)]);
  });
});
