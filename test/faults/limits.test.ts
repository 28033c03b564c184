import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { afterEach, describe, expect, it, vi } from "vitest";
import { loadModel } from "../../scenes/harness/headless.js";
import { danceVmd, gownPmx, writePmx } from "../../scenes/index.js";
import { MAX_BODIES, MAX_PARTICLES } from "../../src/solver/limits.js";
import { checkClothRoom } from "../../src/solver/SimulatedCloth.js";
import { MAX_RIG_BODIES, MAX_RIG_JOINTS } from "../../src/mmd/rigLimits.js";
import { BodyResult } from "../../src/wasm/records.generated.js";
import { eachSubject } from "../robust/support.js";
import { CORPUS_MODELS } from "../support/corpus.js";
import { BALL_JOINT, play, ponytail } from "../support/rigs.js";
import { BALL, channelOf, listen, openWorld, xyz } from "./support.js";

const MEGABYTE = 2 ** 20;

/** Inline, the results are a view of the solver's own memory. */
const solverBytes = (channel) => channel.transport.receive().buffer.byteLength;

/** A list of this length whose items must not be looked at. */
const untouchable = (length) =>
  new Proxy(new Array(length), {
    get: (list, key) => (key === "length" ? list.length : expect.fail(`read ${String(key)}`)),
  });

afterEach(() => vi.restoreAllMocks());

describe("a model past a limit", () => {
  async function expectRefusal(arrange, message) {
    const [alone, host] = [await play(ponytail()), await play(ponytail())];
    const mesh = await loadModel(host.scene, writePmx(ponytail()));
    const buildPhysics = arrange(mesh, host) ?? true;
    const { load } = channelOf(host.model);
    expect(() => host.runtime.createMmdModel(mesh, { buildPhysics })).toThrow(message);
    expect([host.runtime.models.length, host.runtime.physics.nextWorldId, channelOf(host.model).load]).toEqual([
      1,
      1,
      load,
    ]);
    for (const { run, mesh } of [alone, host]) run(20, (frame) => (mesh.position.x = Math.sin(frame / 4)));
    expect(host.model.worldTransformMatrices).toEqual(alone.model.worldTransformMatrices);
  }

  it.each([
    ["rigidBodies", MAX_RIG_BODIES, /16385 rigid bodies, and the limit is 16384/],
    ["joints", MAX_RIG_JOINTS, /32769 joints, and the limit is 32768/],
  ])("of %s is refused before any is read, and harms no other", (list, most, message) =>
    expectRefusal((mesh) => void (mesh.metadata[list] = untouchable(most + 1)), message),
  );

  it.each([{ worldId: 0 }, { kinematicSharedWorldIds: [7, 0] }])(
    "of a full world, entered by %o, leaves nothing behind",
    (options) =>
      expectRefusal((_, { model }) => {
        const { bodies } = model.core.requirePhysics().rigWorld.world;
        const { checkRoom } = Object.getPrototypeOf(bodies);
        bodies.checkRoom = (count) => checkRoom.call(bodies, count + MAX_BODIES);
        return options;
      }, /A world may hold 65536 bodies/),
  );
});

describe("a world's cloth", () => {
  it("may have particles up to the limit, and no more", () => {
    const world = { cloths: { checkRoom() {} }, particleCount: MAX_PARTICLES - 4 };
    expect(() => checkClothRoom(world, 4)).not.toThrow();
    expect(() => checkClothRoom(world, 5)).toThrow(/may hold 500000 particles of cloth, and this would make 500001/);
  });
});

describe("a model at the limits", () => {
  it("loads and runs, with all its bodies on one spot and its bones in lines of a thousand", async () => {
    const bones = Array.from({ length: MAX_RIG_BODIES }, (_, i) => ({
      name: `b${i}`,
      parent: i % 1000 ? i - 1 : undefined,
    }));
    const bodies = bones.map((_, bone) => ({ bone, mode: bone % 8 ? 1 : 0, shape: bone % 8 ? "sphere" : "capsule" }));
    const joints = Array.from({ length: MAX_RIG_JOINTS }, (_, i) => ({
      bodyA: i % 2 ? 0 : i >> 2,
      bodyB: 1 + (i >> 2),
      ...BALL_JOINT,
    }));
    const { run, model, runtime } = await play({ bones, bodies, joints });
    listen(runtime);
    run(2);
    model.rigidBodyStates.fill(0);
    run();
    expect(model.worldTransformMatrices.every(Number.isFinite)).toBe(true);
    expect(runtime.fallbackReason).toBeNull();
    expect(solverBytes(channelOf(model))).toBeLessThan(1024 * MEGABYTE);
  });
});

describe("thousands of bodies on one spot need memory in proportion to their number", () => {
  // Each pair of 2,000 bodies, at even 100 bytes, would take 200 MB.
  const COUNT = 2000;

  it("in a rig", async () => {
    const bodies = Array.from({ length: COUNT }, (_, i) => ({ bone: 0, shape: i % 2 ? "box" : "sphere" }));
    const { run, model } = await play({ bones: [{ name: "root" }], bodies });
    run(4);
    expect(model.bodies.every(({ position }) => Number.isFinite(position.x + position.y + position.z))).toBe(true);
    expect(solverBytes(channelOf(model))).toBeLessThan(150 * MEGABYTE);
  });

  it("as actors", async () => {
    const { world, errors } = await openWorld({ threading: "inline", gravity: xyz(0, 0, 0) });
    for (let i = 0; i < COUNT; i++) world.addActor(BALL);
    await world.step(2);
    expect(solverBytes(world._registry.world.channel)).toBeLessThan(150 * MEGABYTE);
    expect(errors).toEqual([]);
  });
});

describe("thousands of actors on one spot", () => {
  const heap = (world, count, options = {}) =>
    Array.from({ length: count }, () => world.addActor({ ...BALL, position: xyz(0, 0.5, 0), ...options }));
  const SLAB = { position: xyz(0, -0.5, 0), shapes: [{ kind: "box", halfExtents: xyz(9, 0.5, 9) }] };

  it("are not each tested against each", async () => {
    const { world } = await openWorld({ threading: "inline" });
    heap(world, 1500, { shapes: [{ kind: "sphere", radius: 0.5, isTrigger: true }], type: "kinematic" });
    heap(world, 1500);
    let count = 0;
    world.on("triggerEnter", () => count++);
    await world.step();
    // Of 2,250,000. Each of the two kinds is searched until 2 ** 18, and 16 for each shape, have been found.
    expect(count).toBeGreaterThan(100_000);
    expect(count).toBeLessThan(600_000);
  });

  it.each(["static", "kinematic"])("all meet a %s floor, and leave other actors to collide", async (type) => {
    const { world } = await openWorld({ threading: "inline" });
    const ghost = { shapes: [{ kind: "sphere", radius: 0.5, groups: 2, mask: 1 }] };
    const ghosts = heap(world, 1000, ghost);
    world.addActor({ ...SLAB, type });
    ghosts.push(...heap(world, 1000, ghost));
    const [, upper] = [0.5, 1.5].map((y) => world.addActor({ ...BALL, position: xyz(5, y, 0) }));
    await world.step(30);
    expect(Math.min(...ghosts.map(({ position }) => position.y))).toBeGreaterThan(0.49);
    expect(upper.position.y).toBeGreaterThan(1.48);
  });

  it("are all found by each query, and have the same future after a restore", async () => {
    const [{ world }, { world: twin }] = [
      await openWorld({ threading: "inline" }),
      await openWorld({ threading: "inline" }),
    ];
    const small = (i) => [{ kind: "sphere", radius: 0.5, groups: i % 100 ? 2 : 1, mask: i % 100 ? 1 : 3 }];
    for (let i = 0; i < 1000; i++)
      world.addActor({ mass: 1, shapes: small(i), linearVelocity: xyz(Math.sin(i), Math.cos(3 * i), i % 7 ? 0 : 40) });
    expect(await world.findOverlaps({ kind: "sphere", radius: 1 })).toHaveLength(1000);
    await world.step(3);
    await twin.restore(await world.snapshot());
    expect(await world.findOverlaps({ kind: "sphere", radius: 99 })).toHaveLength(1000);
    await Promise.all([world.step(10), twin.step(10)]);
    expect(twin.actors.map(({ position }) => position)).toEqual(world.actors.map(({ position }) => position));
  });
});

describe("the broad phase's 24 pairs for each collider", () => {
  /** By testing the bounds of every pair, padded by more than the solver's are. */
  function pairsEach(world) {
    const { colliders, bodies, channel } = world;
    const all = Array.from({ length: colliders.size }, (_, id) => colliders.get(id));
    const boxes = all
      .filter((a) => all.some((b) => a.mask & b.groups && b.mask & a.groups))
      .map(({ body, core, radius, groups, mask }) => {
        const { position, rotation } = BodyResult.read(channel.kernel.view, world.resultAddress(body)).state.pose;
        const axes = Matrix.FromArray(Quaternion.FromArray(rotation).toRotationMatrix(new Matrix()).m.map(Math.abs));
        const half = Vector3.TransformNormal(
          Vector3.FromArray(core.map((size) => size + radius + 0.05)),
          axes,
        ).asArray();
        return { position, half, groups, mask, isDynamic: bodies.get(body).mass > 0 };
      });
    const meet = (a, b) =>
      a.mask & b.groups &&
      b.mask & a.groups &&
      (a.isDynamic || b.isDynamic) &&
      a.half.every((half, axis) => Math.abs(a.position[axis] - b.position[axis]) <= half + b.half[axis]);
    return (
      boxes.reduce((sum, a, i) => sum + boxes.slice(0, i).filter((b) => meet(a, b)).length, 0) / (boxes.length || 1)
    );
  }

  async function expectRoomToSpare(_, { model: file, ...fixture }) {
    const { run, model } = await play(file, fixture);
    const { world } = model.core.requirePhysics().rigWorld;
    const samples = Array.from({ length: 5 }, () => (run(40), pairsEach(world)));
    expect(Math.max(...samples)).toBeLessThan(12);
  }

  const TITLE = "are twice what %s needs in a dance, or more";
  eachSubject(it, ...CORPUS_MODELS)(TITLE, expectRoomToSpare);
  it.each([["the gown", { model: gownPmx(), motion: danceVmd() }]])(TITLE, expectRoomToSpare);
});
