// Restoring without the exact part, as any other version must.
import { describe, expect, it } from "vitest";
import { characterPmx, danceVmd } from "../../scenes/index.js";
import { resample } from "../../src/core/garment/resample.js";
import { compileKernel } from "../../src/wasm/compileKernel.js";
import { Kernel } from "../../src/wasm/Kernel.js";
import { Garment } from "../../src/entries/cloth.js";
import { packSnapshot, unpackSnapshot } from "../../src/solver/snapshot/container.js";
import { PLACES, sway, theatre } from "../scene/support.js";
import { MODES, listenToAll, openSpace, openWorld } from "../world/kit.js";
import { addBody, addFloor, addStatic, box, buildYard, distance, sphere, stateOf, turn, v } from "../world/parts.js";
import { banner } from "../garment/rigs.js";
import { farthest, fitting } from "../garment/support.js";
import { danceGown, dressGown, placesInGown, playGown } from "./gown.js";
import { forTest, fromAnotherKernel, largestGap } from "./support.js";

async function copyOf(world, threading = "inline") {
  const copy = await openWorld({ threading });
  await copy.restore(fromAnotherKernel("world", await world.snapshot()));
  return copy;
}

const farthestApart = (a, b) =>
  Math.max(...a.actors.map(({ position }, i) => distance(position, b.actors[i].position)));

describe("a world from another kernel", () => {
  it.each(MODES)("reads the same, and goes on closely with the same events, in %s mode", async (threading) => {
    const world = await openWorld();
    buildYard(world);
    await world.step(35);
    world.getActor("sleeper").applyForce(v(500));
    world.getActor("pusher").moveTo(v(-2, 0.5, 0.3));
    const copy = await copyOf(world, threading);
    await world.step(0);
    expect([stateOf(copy), copy.time]).toEqual([stateOf(world), world.time]);
    const logs = [world, copy].map(listenToAll);
    await Promise.all([world.step(15), copy.step(15)]);
    const [expected, heard] = logs.map((log) => log.map((line) => line.replace(/ [\d.e-]+$/, "")).sort());
    expect(expected).not.toEqual([]);
    expect(heard).toEqual(expected);
    expect(farthestApart(world, copy)).toBeLessThan(0.01);
  });

  it("keeps a tower and a chain still, though their contacts and joints start without force", async () => {
    const world = await openWorld();
    addFloor(world);
    for (let i = 0, a = null; i < 10; i++) {
      addBody(world, box(), { position: v(0, 0.5 + i, 0) });
      const b = addBody(world, sphere(0.2), { position: v(5, 19.5 - i, 0) });
      world.addJoint({ kind: "spherical", a, b, anchor: v(5, 20 - i, 0) });
      a = b;
    }
    for (const actor of world.actors.slice(1)) actor.wake(Infinity);
    await world.step(120);
    const copy = await copyOf(world);
    let largest = 0;
    for (let step = 0; step < 60; step++) {
      await Promise.all([world.step(), copy.step()]);
      largest = Math.max(largest, farthestApart(world, copy));
    }
    expect(largest).toBeLessThan(0.01);
    expect(copy.actors.some(({ isAsleep }) => isAsleep)).toBe(false);
  });

  it("lets a sleeper sleep, until what it rests on is removed", async () => {
    const world = await openWorld();
    addStatic(world, box(), { name: "table" });
    addBody(world, box(), { name: "vase", position: v(0, 1, 0) });
    await world.step(200);
    const [left, robbed] = [await copyOf(world), await copyOf(world)];
    robbed.getActor("table").remove();
    await Promise.all([left.step(30), robbed.step(30)]);
    expect(stateOf(left)).toEqual(stateOf(world));
    expect(left.getActor("vase").isAsleep).toBe(true);
    expect(robbed.getActor("vase").position.y).toBeLessThan(0);
  });

  it("ends a contact whose bodies were parted just before the snapshot", async () => {
    const world = await openWorld();
    addStatic(world, box(), { name: "table" });
    const vase = addBody(world, box(), { name: "vase", position: v(0, 1, 0), contactEvents: ["begin", "end"] });
    await world.step(5);
    vase.position = v(0, 50, 0);
    const copy = await copyOf(world);
    const heard = listenToAll(copy);
    await copy.step();
    expect(heard).toEqual([expect.stringMatching(/^contactEnd/)]);
  });

  it("remembers a hinge's whole turns", async () => {
    const world = await openSpace();
    const b = addBody(world, box());
    world.addJoint({ kind: "hinge", a: null, b, axis: v(0, 0, 1), limits: [-6, 6], motor: { speed: 4, maxForce: 50 } });
    await world.step(70);
    const copy = await copyOf(world);
    await Promise.all([world.step(60), copy.step(60)]);
    expect(copy.actors[0].rotation.z).toBeCloseTo(world.actors[0].rotation.z, 3);
  });

  it("places an actor rightly if that kernel had other principal axes for it", async () => {
    const world = await openSpace();
    addBody(world, sphere(), { position: v(1, 2, 3) });
    const { content } = unpackSnapshot("world", await world.snapshot());
    const { actors, motion } = content.durable.actorWorld;
    const rotation = Object.values(turn(v(0, 1, 0), 1));
    actors[0].massFrame = { position: [0, 0, 0], rotation };
    motion.poses.set(rotation, 3);
    await world.restore(fromAnotherKernel("world", packSnapshot("world", content)));
    expect(world.actors[0].rotation.w).toBeCloseTo(1, 6);
  });
});

/** For each frame, the drawn places of all bones and of the vertices of the mesh "cloth". */
async function film({ runtime, run }, hertz, each = (_frame) => {}, count = 12) {
  const frames = [];
  for (let frame = 0; frame < count; frame++) {
    await run(1, () => each(frame), hertz);
    frames.push(
      runtime.models.flatMap(({ worldTransformMatrices, mesh }) => [
        ...worldTransformMatrices.filter((_, i) => i % 16 >= 12),
        ...(mesh.metadata.meshes
          .find(({ name }) => name === "cloth")
          ?.getVertexBuffer("position")
          .getData() ?? []),
      ]),
    );
  }
  return frames;
}

const largestOver = (frames, others) => Math.max(...frames.map((frame, i) => largestGap(frame, others[i])));

describe("a runtime from another kernel", () => {
  it.each([60, 144, 25])("goes on closely in mid-dance at %i Hz", async (hertz) => {
    const [original, other] = [await theatre(), await theatre("transfer")];
    for (const { add } of [original, other]) await add({ def: characterPmx(), motion: danceVmd() });
    await original.runtime.playAnimation();
    await original.run(Math.round(1.5 * hertz) + 1, undefined, hertz);
    await other.runtime.restore(fromAnotherKernel("runtime", await original.runtime.snapshot()));
    const count = Math.round(hertz / 5);
    const [expected, got] = [await film(original, hertz, undefined, count), await film(other, hertz, undefined, count)];
    expect(largestGap(got[0], expected[0])).toBeLessThan(0.01);
    expect(largestOver(got, expected)).toBeLessThan(0.1);
  });

  it.each(Object.entries(PLACES))(
    "goes on closely with a garment on a model %s",
    async (_name, { before, after, host }) => {
      const make = async () => {
        const stage = await theatre();
        if (host) await stage.add({ worldId: 1, arrange: (mesh) => mesh.scaling.setAll(host) });
        const model = await stage.add({ worldId: 1, arrange: before });
        new Garment(model, { material: "cloth", rootMotion: 0.5 });
        return { ...stage, model };
      };
      const [original, other] = [await make(), await make()];
      for (const { model } of [original, other]) after?.(model.mesh);
      await original.run(41, (frame) => sway(original.model, frame / 100), 100);
      await other.runtime.restore(fromAnotherKernel("runtime", await original.runtime.snapshot()));
      const [expected, got] = await Promise.all(
        [original, other].map((stage) => film(stage, 100, (frame) => sway(stage.model, (42 + frame) / 100))),
      );
      expect(largestOver(got, expected)).toBeLessThan(0.01);
    },
  );

  it.each([
    ["before its first frame", 0],
    ["at rest", 900],
  ])("does not pop if it was saved %s", async (_name, frames) => {
    const [original, other] = [await theatre(), await theatre()];
    for (const { add } of [original, other]) await add({ def: characterPmx() });
    await original.run(frames);
    await other.runtime.restore(fromAnotherKernel("runtime", await original.runtime.snapshot()));
    const gap = largestOver(await film(other, 60), await film(original, 60));
    expect(gap).toBeLessThan(0.05);
  });
});

describe("a garment that is laid out otherwise than it was saved", () => {
  it.each([
    ["finer", 0.6, undefined],
    ["coarser", undefined, 0.6],
  ])("keeps its shape and its swing on a %s cloth", async (_name, ...spacings) => {
    const [original, other] = [await fitting(banner({ cells: 16 })), await fitting(banner({ cells: 16 }))];
    const windVelocity = { x: 0, y: 0, z: 45 };
    const counts = [original, other].map(
      ({ wear }, i) => wear({ proxySpacing: spacings[i], windVelocity }).particleCount,
    );
    expect(Math.max(...counts)).toBeGreaterThan(3 * Math.min(...counts));
    original.run(6);
    const saved = original.shown();
    await other.runtime.restore(await original.runtime.snapshot());
    for (const { run } of [original, other]) run(5);
    const swing = farthest(original.shown(), saved);
    expect(Math.min(swing, farthest(saved, original.rest))).toBeGreaterThan(0.8);
    expect(farthest(other.shown(), original.shown())).toBeLessThan(swing / 4);
  });

  it("takes no jump from having hung from another bone", async () => {
    const [original, other] = [await forTest(dressGown()), await forTest(dressGown())];
    await playGown(original);
    const { content } = unpackSnapshot("runtime", await original.runtime.snapshot());
    await original.runtime.restore(fromAnotherKernel("runtime", packSnapshot("runtime", content)));
    const [skirt] = content.durable.worlds[0].rigs[1].garments;
    // The head is four units above the hips, on their axis of turning.
    skirt.anchorBone = 1;
    skirt.anchorPose[1] += 4;
    await other.runtime.restore(fromAnotherKernel("runtime", packSnapshot("runtime", content)));
    for (const show of [original, other]) await danceGown(show, 43, 46);
    expect(largestGap(placesInGown(other), placesInGown(original))).toBeLessThan(0.02);
  });

  it("gives each new particle its place under any affine motion of the saved ones, at a border too", async () => {
    const kernel = await Kernel.instantiate(await compileKernel());
    const rest = Array.from({ length: 25 }, (_, i) => [i % 5, Math.floor(i / 5), 0]);
    const corners = rest.flatMap(([x, y], i) => (x < 4 && y < 4 ? [i, i + 1, i + 6, i, i + 6, i + 5] : []));
    const mesh = { mesh: {}, attribute: () => Float32Array.from(rest.flat()) };
    const at = (vertices) => ({ meshes: new Int32Array(vertices.length), vertices: Int32Array.from(vertices) });
    const moved = (vertices) => vertices.map((i) => rest[i]).flatMap(([x, y]) => [y + 7, 2 * x - y, x / 2]);
    const [known, all] = [[0, 3, 12, 15, 18], [...rest.keys()]];
    const rows = Float32Array.from(moved(known));
    const saved = { ...at(known), positions: rows, velocities: rows, stepSkin: rows, frameSkin: rows };
    const { positions } = resample(kernel, { meshes: [{ mesh, corners: Int32Array.from(corners) }] }, saved, at(all));
    expect(largestGap([...positions], moved(all))).toBeLessThan(0.03);
  });
});
