import { describe, expect, it } from "vitest";
import { expectNear } from "../support/near.js";
import { expectVector, listen, openSpace, openWorld } from "./kit.js";
import { G, TETRAHEDRON, addBody, addFloor, addKinematic, addStatic, box, grid, sphere, stateOf, v } from "./parts.js";

const DOWN = v(0, -1, 0);

async function dropCrate(settings) {
  const world = await openWorld();
  const floor = addFloor(world);
  const crate = addBody(world, box(), { mass: 2, position: v(0, 1, 0), ...settings });
  const [begins, stays, ends] = ["contactBegin", "contactStay", "contactEnd"].map((name) => listen(world, name));
  return { world, floor, crate, begins, stays, ends };
}

describe("a contact", () => {
  it("begins, stays and ends, with its points, normal and impulse", async () => {
    const { world, floor, crate, begins, stays, ends } = await dropCrate({ contactEvents: ["begin", "stay", "end"] });
    await world.step(120);
    const { a, b, points, normal, impulse } = stays.at(-1);
    expect([begins.length, ends.length, a.body === floor, b.body === crate]).toEqual([1, 0, true, true]);
    expectNear(
      points.flatMap(({ position: { x, y, z } }) => [Math.abs(x), y, Math.abs(z)]),
      Array(4).fill([0.5, 0, 0.5]).flat(),
      2e-3,
    );
    expectVector(normal, v(0, 1, 0), 1e-5);
    expectNear(impulse, (2 * G) / 60, 1e-3);
    crate.linearVelocity = v(0, 5, 0);
    await world.step(5);
    expect([begins.length, ends.length]).toEqual([1, 1]);
  });

  it("gives only the events that an actor asks for, and ends when a shape is removed", async () => {
    const { world, floor, begins, stays, ends } = await dropCrate({ contactEvents: ["end"] });
    await world.step(120);
    floor.remove();
    await world.step();
    expect([begins.length, stays.length, ends.length, ends[0].a.isRemoved]).toEqual([0, 0, 1, true]);
  });

  it("counts only while it presses above the threshold", async () => {
    const contactEvents = ["begin", "stay", "end"];
    const { world, begins, stays, ends } = await dropCrate({ contactEvents, contactForceThreshold: 100 });
    await world.step(120);
    expect([begins.length, ends.length]).toEqual([1, 1]);
    const landing = [...begins, ...stays].reduce((sum, { impulse }) => sum + impulse, 0);
    expectNear(landing, 2 * Math.sqrt(G), 0.4);
  });
});

describe("a trigger", () => {
  it("reports a body that falls through, and does not slow it", async () => {
    const world = await openWorld();
    const gate = addStatic(world, box(undefined, { isTrigger: true }));
    const ball = addBody(world, sphere(), { position: v(0, 2, 0) });
    const heard = [listen(world, "triggerEnter"), listen(world, "triggerLeave")];
    await world.step(60);
    const found = heard.map((events) =>
      events.map(({ trigger, other }) => trigger.body === gate && other.body === ball),
    );
    expect(found).toEqual([[true], [true]]);
    expectNear(ball.linearVelocity.y, -G, 1e-3);
  });

  it("reports a kinematic actor whose last step takes it just inside", async () => {
    const world = await openWorld();
    addStatic(world, sphere(1, { isTrigger: true }));
    const hand = addKinematic(world, sphere(), { position: v(1.2, 1.2) });
    const entries = listen(world, "triggerEnter");
    await world.step(5);
    hand.moveTo(v(1, 1));
    await world.step();
    await world.step(2);
    expect(entries.length).toBe(1);
  });
});

describe("a listener", () => {
  it("that throws is reported, and stops neither the others nor the world", async () => {
    const { world, crate } = await dropCrate({ contactEvents: ["begin"] });
    world.on("contactBegin", () => expect.fail("oops"));
    const [later, errors] = [listen(world, "contactBegin"), listen(world, "error")];
    await world.step(120);
    expect([later.length, crate.isAsleep]).toEqual([1, true]);
    expect(errors.map(({ message }) => message)).toEqual(['A listener for "contactBegin" threw: oops']);
  });

  it("may remove itself and the actor", async () => {
    const { world, crate, ends } = await dropCrate({ contactEvents: ["stay", "end"] });
    const errors = listen(world, "error");
    const stop = world.on("contactStay", () => (stop(), crate.remove()));
    await world.step(30);
    await world.step();
    expect([crate.isRemoved, ends.length, errors]).toEqual([true, 1, []]);
  });

  it("may step, and events keep their order", async () => {
    const { world, crate } = await dropCrate({ contactEvents: ["begin", "stay"] });
    const order: string[] = [];
    let steps;
    world.on("contactBegin", () => {
      steps = world.step(90);
      order.push("begin");
    });
    world.on("sleep", () => order.push("sleep"));
    await world.step(30);
    await steps;
    expect([order, crate.isAsleep]).toEqual([["begin", "sleep"], true]);
  });

  it.each(["frame", "beforeStep"] as const)("for %s is refused a step, which would call it again", async (name) => {
    const world = await openWorld();
    const errors = listen(world, "error");
    world.on(name, () => world.update(1 / 60));
    world.update(1 / 60);
    expect(errors.map(({ message }) => message)).toEqual([expect.stringContaining("cannot step")]);
    expect(world.time).toBe(1 / 60);
  });

  it.each(["contactStay", "frame", "beforeStep"] as const)("for %s may dispose of the world", async (name) => {
    const { world } = await dropCrate({ contactEvents: ["stay"] });
    let calls = 0;
    world.on(name, () => (calls++, world.dispose()));
    await world.step(60);
    expect([calls, world.isDisposed]).toEqual([1, true]);
  });
});

describe("a query", () => {
  async function openRow() {
    const world = await openSpace();
    const shapes = [
      sphere(),
      box(undefined, { groups: 2 }),
      { kind: "capsule", radius: 0.25, length: 0.5 },
      { kind: "hull", points: TETRAHEDRON, position: v(-0.25, 0, -0.25) },
      grid(2, 1, { position: v(0.3, 0.5, 0.1) }),
      { kind: "plane", position: v(0, 0.5, 0) },
    ];
    const row = shapes.map((shape, i) => addStatic(world, shape, { name: shape.kind, position: v(0, -2 * i, 0) }));
    addStatic(world, sphere(0.5, { isTrigger: true }), { name: "trigger", position: v(0, 2, 0) });
    return { world, row };
  }

  it("casts a ray on every kind of shape, before any step", async () => {
    const { world } = await openRow();
    const hits = await world.castRayAll(v(0, 5, 0), v(0, -3, 0));
    expect(hits.map(({ body }) => body.name)).toEqual(["sphere", "box", "capsule", "hull", "mesh", "plane"]);
    expectNear(
      hits.map(({ distance }) => distance),
      [4.5, 6.5, 8.5, 10.5, 12.5, 14.5],
      1e-4,
    );
    expectVector(hits[3].normal, v(3 ** -0.5, 3 ** -0.5, 3 ** -0.5), 1e-5);
    expectVector(hits[1].position, v(0, -1.5, 0), 1e-5);
  });

  it("heeds a ray's mask, reach and wish for triggers", async () => {
    const { world } = await openRow();
    const options = [{}, { mask: 2 }, { maxDistance: 4 }, { includeTriggers: true }];
    const hits = await Promise.all(options.map((each) => world.castRay(v(0, 5, 0), DOWN, each)));
    expect(hits.map((hit) => hit?.body.name)).toEqual(["sphere", "box", undefined, "trigger"]);
  });

  it("finds overlaps by shape and not by bounds", async () => {
    const { world } = await openRow();
    const names = async (shape) => (await world.findOverlaps(shape)).map(({ body }) => body.name);
    expect(await names(box(v(0.1, 2, 0.1)))).toEqual(["sphere", "box"]);
    expect(await names(sphere(0.1, { position: v(0.45, 0.45, 0) }))).toEqual([]);
    expect(await names({ kind: "hull", points: TETRAHEDRON, position: v(0, -8, 0) })).toEqual(["mesh"]);
  });

  it("sees what was written before it, and nothing after", async () => {
    const world = await openSpace();
    const ball = addBody(world, sphere());
    ball.position = v(0, -3, 0);
    const hit = world.castRay(v(), DOWN);
    ball.position = v(9);
    expectNear((await hit)?.distance, 2.5, 1e-5);
  });

  it("does not change what a removal and a call to sleep come to", async () => {
    const outcomes: unknown[] = [];
    for (const asks of [false, true]) {
      const { world, floor, crate } = await dropCrate({});
      await world.step(120);
      floor.remove();
      if (asks) await world.castRay(v(), DOWN);
      crate.sleep();
      await world.step(10);
      outcomes.push(stateOf(world));
    }
    expect(outcomes[1]).toEqual(outcomes[0]);
  });
});
