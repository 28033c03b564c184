import { describe, expect, it } from "vitest";
import { Dice } from "../support/Dice.js";
import { MODES, listenToAll, openWorld } from "./kit.js";
import { TETRAHEDRON, addBody, addFloor, box, buildYard, sphere, stateOf, v } from "./parts.js";

async function futureOf(world, steps = 90) {
  const log = listenToAll(world);
  const now = stateOf(world);
  await world.step(steps);
  return {
    now,
    later: stateOf(world),
    log: [...log],
    time: world.time,
    broken: world.joints.map(({ isBroken }) => isBroken),
  };
}

const MOMENTS = {
  "before any step": async () => undefined,
  "in mid-contact": (world) => world.step(55),
  "with sleepers and a broken joint": async (world) => {
    await world.step(200);
    expect([world.getActor("sleeper").isAsleep, world.joints[1].isBroken]).toEqual([true, true]);
  },
  "with forces and a target pending": async (world) => {
    await world.step(70);
    world.getActor("sleeper").applyForce(v(500), v(9, 1, 0));
    world.getActor("pusher").moveTo(v(1, 0.5, 0));
  },
  "with ids freed and used again": async (world) => {
    await world.step(70);
    for (const name of ["ramp", "faller 1", "wheel"]) world.getActor(name).remove();
    addBody(world, { kind: "hull", points: TETRAHEDRON }, { name: "heir", position: v(0, 2, 0) });
  },
};

describe.each(Object.keys(MOMENTS))("a snapshot taken %s", (moment) => {
  it("gives the same future and events in the same world, a fresh one and a compartment with other things", async () => {
    const world = await openWorld();
    buildYard(world);
    await MOMENTS[moment](world);
    const bytes = await world.snapshot();
    const expected = await futureOf(world);

    const other = world.createCompartment({ unitsPerMeter: 10, timeStep: 0.01 });
    addFloor(other);
    for (let i = 0; i < 20; i++) addBody(other, sphere(), { position: v(0, i, 0), contactEvents: ["end"] });
    await other.step(20);
    for (const target of [world, await openWorld(), other]) {
      const heard = listenToAll(target);
      await target.restore(bytes);
      expect(heard).toEqual([]);
      expect(await futureOf(target)).toEqual(expected);
    }
  });
});

describe("a world that is changed at random", () => {
  it.each([1, 2, 3, 4, 5, 6])("stays the same as a twin that is restored before every step (seed %i)", async (seed) => {
    const [world, twin] = [await openWorld(), await openWorld()];
    const dice = new Dice(seed);
    const place = () => v(dice.between(-1, 1), dice.between(0.3, 2), dice.between(-1, 1));
    const changes = [
      (actor) => actor.remove(),
      (actor) => (actor.position = place()),
      (actor) => actor.set({ type: dice.pick(["dynamic", "kinematic"]), mass: 1 }),
      (actor) => actor.addShape(sphere(0.2, { position: place(), isTrigger: dice.pick([true, false]) })),
      (actor) => (actor.type === "dynamic" ? actor.sleep() : actor.moveTo(place())),
      (actor) => (actor.type === "dynamic" ? actor.applyForce(place()) : actor.moveTo(place())),
      (actor) => actor.shapes[0].set({ groups: dice.pick([0, 1, 2]) }),
      (b) => world.addJoint({ kind: dice.pick(["hinge", "distance"]), a: null, b, anchor: place(), breakForce: 30 }),
      () => addBody(world, box(v(0.3, 0.3, 0.3)), { position: place(), contactEvents: ["begin", "end"] }),
    ];
    buildYard(world);
    for (let round = 0; round < 60; round++) {
      const actor = dice.pick(world.actors.filter(({ type }) => type !== "static"));
      dice.pick(changes)(actor);
      await twin.restore(await world.snapshot());
      const steps = dice.pick([1, 2, 20]);
      expect(await futureOf(twin, steps), `round ${round}`).toEqual(await futureOf(world, steps));
    }
  });
});

describe.each(MODES)("restoring in %s mode", (threading) => {
  it("keeps the handles of what is in both worlds, and removes the others", async () => {
    const world = await openWorld({ threading });
    const kept = addBody(world, box(), { userData: 7 });
    const lost = addBody(world, box(), { name: "lost", position: v(5) });
    const bytes = await world.snapshot();
    lost.remove();
    const later = addBody(world, box(), { position: v(9) });
    await world.step(30);
    const shown = kept.position;
    const restored = world.restore(bytes);
    expect(kept.position).toEqual(shown);
    await restored;
    expect([kept.position, kept.userData, later.isRemoved]).toEqual([v(), 7, true]);
    expect(world.getActor("lost")?.position).toEqual(v(5));
    expect(world.getMovedActors().length).toBe(2);
  });

  it("refuses damaged, foreign and newer bytes, and leaves the world unchanged", async () => {
    const world = await openWorld({ threading });
    buildYard(world);
    const bytes = await world.snapshot();
    await world.step(30);
    const before = await world.snapshot();
    const changedAt = (at, change) => bytes.map((byte, i) => (i === at ? byte + change : byte));
    await expect(world.restore(changedAt(8, 1))).rejects.toThrow("from a newer yuremono");
    await expect(world.restore(new TextEncoder().encode("PMX and more"))).rejects.toThrow("not a yuremono snapshot");
    await expect(world.restore("text" as never)).rejects.toThrow("snapshot must be");
    for (let at = 12; at < bytes.length; at += 97) {
      await expect(world.restore(changedAt(at, 1))).rejects.toThrow("damaged");
      await expect(world.restore(bytes.subarray(0, at))).rejects.toThrow("damaged");
    }
    expect(await world.snapshot()).toEqual(before);
  });
});
