// What an app does to an actor once in each frame of `update`.
import { describe, expect, it } from "vitest";
import { expectNear } from "../support/near.js";
import { MODES, expectVector, openSpace } from "./kit.js";
import { addBody, sphere, stateOf, v } from "./parts.js";

async function frames(world, count, seconds, act) {
  for (let frame = 0; frame < count; frame++) {
    act(frame);
    world.update(seconds);
    await world.step(0);
  }
}

describe.each([30, 50, 60, 144, 240])("at %i Hz", (rate) => {
  it("a force and a torque in each frame are as strong as they say, in every step", async () => {
    const world = await openSpace();
    const ball = addBody(world, sphere(), { inertia: v(2, 2, 2) });
    await frames(world, rate, 1 / rate, () => {
      expectNear([ball.linearVelocity.x, ball.angularVelocity.y], [3 * world.time, 2 * world.time], 1e-4);
      ball.applyForce(v(3));
      ball.applyTorque(v(0, 4));
    });
    expectNear(world.time, 1, 1e-9);
  });

  it("a force in one frame acts for that frame's time", async () => {
    const world = await openSpace();
    const ball = addBody(world, sphere());
    await frames(world, 12, 1 / rate, (frame) => frame === 3 && ball.applyForce(v(rate)));
    expectVector(ball.linearVelocity, v(1), 1e-4);
  });
});

describe("a force at a point of a fast body", () => {
  it("keeps its lever through all the steps of a frame", async () => {
    const world = await openSpace();
    const ball = addBody(world, sphere(), { linearVelocity: v(60) });
    await frames(world, 1, 1 / 20, () => ball.applyForce(v(0, 20), v()));
    expectVector(ball.linearVelocity, v(60, 1), 1e-4);
    expectVector(ball.angularVelocity, v(), 0);
  });
});

describe("while time stands still", () => {
  it("forces are dropped", async () => {
    const world = await openSpace();
    const ball = addBody(world, sphere());
    await frames(world, 100, 0, () => ball.applyForce(v(60)));
    await frames(world, 1, 1 / 60, () => ball.applyForce(v(60)));
    expectVector(ball.linearVelocity, v(1), 1e-5);
  });

  it("each body takes the first frame's impulses, and others again once time has passed", async () => {
    const world = await openSpace();
    const [early, late] = [0, 9].map((y) => addBody(world, sphere(), { position: v(0, y) }));
    await frames(world, 100, 0, (frame) => {
      for (const ball of frame < 50 ? [early, early] : [early, late]) ball.applyImpulse(v(1));
    });
    expect([early.linearVelocity.x, late.linearVelocity.x]).toEqual([2, 1]);
    await frames(world, 1, 1 / 240, () => undefined);
    await frames(world, 3, 1 / 240, () => late.applyImpulse(v(1)));
    expect(late.linearVelocity.x).toBe(4);
  });
});

describe("a snapshot with pushes pending", () => {
  async function start(threading) {
    const world = await openSpace({ threading });
    addBody(world, sphere(), { name: "ball" });
    return world;
  }
  function push(world) {
    world.getActor("ball").applyForce(v(7), v(0, 1));
    world.getActor("ball").applyImpulse(v(0, 0, 1));
  }
  async function futureOf(world) {
    await frames(world, 1, 0.003, () => push(world));
    await frames(world, 9, 0.011, () => push(world));
    return stateOf(world);
  }
  const MOMENTS = {
    "between two steps": (world) => frames(world, 4, 0.007, () => push(world)),
    "before their frame": async (world) => push(world),
    "while time stands still": (world) => frames(world, 2, 0, () => push(world)),
  };

  it.each(Object.keys(MOMENTS))("has the same future in every mode, when taken %s", async (moment) => {
    const world = await start("inline");
    await MOMENTS[moment](world);
    const bytes = await world.snapshot();
    const expected = await futureOf(world);
    for (const threading of MODES) {
      const other = await start(threading);
      push(other);
      await other.restore(bytes);
      expect(await futureOf(other), threading).toEqual(expected);
    }
  });
});
