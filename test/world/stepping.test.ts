import { describe, expect, it } from "vitest";
import { expectNear } from "../support/near.js";
import { MODES, listen, listenToAll, openSpace, openWorld } from "./kit.js";
import { G, addBody, addFloor, addKinematic, box, buildYard, sphere, stateOf, v } from "./parts.js";

function drawnX(actor) {
  const position = v();
  actor.readPose(position, { ...v(), w: 1 });
  return position.x;
}

describe.each([30, 60, 144])("updated at %i Hz", (rate) => {
  it("a world takes the same steps as it would in one go", async () => {
    const [live, plain] = [await openWorld(), await openWorld()];
    for (const world of [live, plain]) {
      buildYard(world);
      world.on("beforeStep", () => world.getActor("faller 1")?.applyForce(v(3)));
    }
    for (let frame = 0; frame < 2 * rate; frame++) live.update(1 / rate);
    await Promise.all([live.step(0), plain.step(120)]);
    expect(stateOf(live)).toEqual(stateOf(plain));
  });

  it("a steady body is drawn an equal way on in each frame", async () => {
    const world = await openSpace();
    const ball = addBody(world, sphere(), { linearVelocity: v(1) });
    const drawn = Array.from({ length: rate }, () => (world.update(1 / rate), drawnX(ball))).slice(5);
    expectNear(
      drawn.slice(1).map((x, i) => x - drawn[i]),
      Array(rate - 6).fill(1 / rate),
      1e-5,
    );
  });

  it("it is never drawn backwards when a compartment swaps its results in early", async () => {
    const world = await openSpace();
    const other = world.createCompartment();
    const ball = addBody(world, sphere(), { linearVelocity: v(1) });
    const drawn = Array.from({ length: rate }, () => (world.update(1 / rate), other.update(1 / rate), drawnX(ball)));
    expect(drawn).toEqual([...drawn].sort((a, b) => a - b));
  });

  it("an app that draws only the moved actors ends with each where it stopped", async () => {
    const world = await openSpace();
    const door = addKinematic(world, box());
    let drawn = 0;
    for (let frame = 0; frame < 30; frame++) {
      if (frame === 10) door.moveTo(v(1));
      world.update(1 / rate);
      for (const actor of world.getMovedActors()) drawn = drawnX(actor);
    }
    expect([drawn, world.getMovedActors().length]).toEqual([1, 0]);
  });
});

describe("after a long pause", () => {
  it("update takes no more than maxSubSteps, and drops the rest", async () => {
    const world = await openWorld({ maxSubSteps: 3, timeStep: 0.01 });
    world.update(Infinity);
    world.update(0);
    expectNear(world.time, 0.03, 1e-9);
  });
});

describe("the threading modes", () => {
  async function play(threading, isObserved) {
    const world = await openWorld({ threading });
    expect(world.threading).toBe(threading);
    const log = listenToAll(world);
    buildYard(world);
    for (let round = 0; round < 20; round++) {
      world.getActor("pusher")?.moveTo(v(-2 + 0.1 * round, 0.5, 0));
      if (round === 12) world.getActor("ramp")?.remove();
      if (isObserved)
        await Promise.all([
          world.snapshot(),
          world.castRay(v(0, 9), v(0, -1)),
          world.findOverlaps(box()),
          world.getContacts(),
        ]);
      await world.step(9);
    }
    return { log, state: stateOf(world), bytes: Buffer.from(await world.snapshot()).toString("base64") };
  }

  it.each(MODES)("give the same bits and events in %s, with or without queries and snapshots", async (threading) => {
    const expected = await play("inline", false);
    expect(new Set(expected.log.map((line) => line.split(" ")[0])).size).toBeGreaterThanOrEqual(7);
    expect(await play(threading, false)).toEqual(expected);
    expect(await play(threading, true)).toEqual(expected);
  });

  it.each(MODES)("deliver far more events than a small world's buffer holds, in %s", async (threading) => {
    const world = await openWorld({ threading });
    addFloor(world);
    addBody(world, box(), { position: v(0, 0.5), canSleep: false, contactEvents: ["stay"] });
    const stays = listen(world, "contactStay");
    await world.step();
    await world.step(5000);
    expect(stays.length).toBe(5000);
  });

  it.each(MODES)("settle steps that are in flight at disposal, in %s", async (threading) => {
    const world = await openWorld({ threading });
    buildYard(world);
    const steps = [world.step(50), world.step(50)];
    world.dispose();
    await expect(Promise.all(steps)).resolves.toHaveLength(2);
  });
});

describe.each(MODES)("compartments in %s mode", (threading) => {
  it("share neither bodies, settings nor events, and outlive each other", async () => {
    const first = await openWorld({ threading });
    const second = first.createCompartment({ gravity: v(0, -1) });
    addFloor(first);
    const [a, b] = [first, second].map((world) => addBody(world, box(), { position: v(0, 0.5) }));
    const sleeps = listen(second, "sleep");
    await Promise.all([first.step(60), second.step(60)]);
    expectNear([a.position.y, b.position.y, sleeps.length], [0.5, 0, 0], 0.01);
    first.dispose();
    const third = second.createCompartment();
    const c = addBody(third, box());
    await Promise.all([second.step(60), third.step(60)]);
    expectNear([b.linearVelocity.y, c.linearVelocity.y], [-2, -G], 1e-3);
    for (const world of [second, third]) world.dispose();
  });
});
