import fc from "fast-check";
import { describe, expect } from "vitest";
import { PhysicsWorld } from "../../src/entries/physics.js";
import { checkBodies } from "../support/soundness.js";
import { buildYard, stateOf } from "../world/parts.js";
import { ACTOR_CALLS, wind } from "./actorCalls.js";
import { damages } from "./damage.js";
import { isRefused, property, sequencesOf } from "./support.js";
import { WildDice } from "./WildDice.js";

const settings = (dice) =>
  dice.some({
    gravity: () => dice.point(20),
    wind: () => wind(dice),
    timeStep: () => dice.number(0.002, 0.1),
    iterations: () => dice.whole(1, 10),
  });

const CALLS = {
  ...ACTOR_CALLS,
  step: (world, dice) => world.step(dice.whole(0, 3)),
  run: (world, dice) => world.step(dice.whole(1, 30)),
  set: (world, dice) => world.set(settings(dice)),
  snapshot: async (world, _dice, saved) => saved.push(await world.snapshot()),
  restore: (world, dice, saved) => world.restore(dice.pick(saved)),
};

/** These show what the worker has finished, which depends on the moment. */
const LIVE_CALLS = { ...CALLS, update: (world, dice) => world.update(dice.number(0, 0.05)) };

const workerModes = fc.constantFrom("transfer", "shared");

/** Lends `use` a world with something of every kind in it. A trap fails it, as does anything unsound at the end. */
async function inYard(threading, use) {
  const world = await PhysicsWorld.create({ threading });
  const errors = [];
  world.on("error", (error) => errors.push(error));
  try {
    buildYard(world);
    const result = await use(world);
    checkBodies(world.bodies);
    expect(errors).toEqual([]);
    return result;
  } finally {
    world.dispose();
  }
}

async function futureOf(world) {
  await world.step(10);
  return stateOf(world);
}

async function perform(world, calls) {
  const [saved, accepted] = [[], []];
  for (const [name, seed] of calls) {
    if (!(await isRefused(() => LIVE_CALLS[name](world, new WildDice(seed), saved)))) accepted.push([name, seed]);
    checkBodies(world.bodies);
  }
  return { accepted, future: await futureOf(world) };
}

const outcomeOf = (calls, threading = "inline") => inYard(threading, (world) => perform(world, calls));

describe("after any calls on a PhysicsWorld", () => {
  property("every body is finite, with a unit rotation", 60, [sequencesOf(LIVE_CALLS, 80)], async (calls) => {
    await outcomeOf(calls);
  });

  property("those that were refused have left no trace", 30, [sequencesOf(CALLS, 80)], async (calls) => {
    const outcome = await outcomeOf(calls);
    expect(await outcomeOf(outcome.accepted)).toEqual(outcome);
  });

  property("a worker has the same bits as inline", 8, [sequencesOf(CALLS, 80), workerModes], async (calls, mode) => {
    expect(await outcomeOf(calls, mode)).toEqual(await outcomeOf(calls));
  });

  property("a snapshot has the same future in another world", 30, [sequencesOf(CALLS, 80)], async (calls) => {
    const [snapshot, future] = await inYard("inline", async (world) => {
      await perform(world, calls);
      return [await world.snapshot(), await futureOf(world)];
    });
    const restored = await inYard("inline", (world) => world.restore(snapshot).then(() => futureOf(world)));
    expect(restored).toEqual(future);
  });
});

describe("a damaged snapshot of a world", () => {
  property("is refused and changes nothing, or gives a sound world", 200, [damages], (damage) =>
    inYard("inline", async (world) => {
      await world.step(50);
      const sound = await world.snapshot();
      await world.step();
      const before = await world.snapshot();
      if (await isRefused(() => world.restore(damage.apply("world", sound)))) {
        expect(Buffer.compare(await world.snapshot(), before)).toBe(0);
      } else expect(damage.isDisguised).toBe(true);
      checkBodies(world.bodies);
      await world.step(10);
    }),
  );
});
