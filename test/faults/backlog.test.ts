// Apps do things once a frame, whether or not that frame takes a step.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { FRAME } from "../../scenes/harness/headless.js";
import { expectNear } from "../support/near.js";
import { play, ponytail, positionOf } from "../support/rigs.js";
import { BALL, WORKER_MODES, channelOf, faultyWorkers, openWorld, runtimeWith, steps, xyz } from "./support.js";

/** Pushes the hair sideways with half its weight. */
function blow(model) {
  for (const body of model.bodies) if (body.type === "dynamic") body.applyForce(xyz(50 * body.mass, 0, 0));
}

const tipOf = (dancer) => positionOf(dancer.bone("tip"));

/** The hair is pushed in each frame of these seconds. Returns the farthest that its tip gets from where it was. */
async function blowFor(dancer, seconds, rate = 60) {
  const start = tipOf(dancer);
  let farthest = 0;
  for (let frame = 0; frame < seconds * rate; frame++) {
    blow(dancer.model);
    await dancer.runtime.stepAsync(1000 / rate);
    farthest = Math.max(farthest, Vector3.Distance(start, tipOf(dancer)));
  }
  return farthest;
}

describe("a force on hair in each frame", () => {
  it.each([30, 50, 144, 240])("holds it as far out at %i Hz as at 60 Hz", async (rate) => {
    const [usual, other] = [await play(ponytail()), await play(ponytail())];
    await blowFor(usual, 6);
    await blowFor(other, 6, rate);
    expect(tipOf(usual).x).toBeGreaterThan(1.5);
    expectNear(tipOf(other), tipOf(usual).asArray(), 0.02);
  });

  it("does not pile up while the model is paused", async () => {
    const dancer = await play(ponytail());
    await blowFor(dancer, 6);
    dancer.model.isPaused = true;
    await blowFor(dancer, 5);
    dancer.model.isPaused = false;
    expect(await blowFor(dancer, 1)).toBeLessThan(0.02);
  });

  it.each(WORKER_MODES)("does not pile up while a %s worker is late", async (threading) => {
    const { workerUrl, make } = faultyWorkers();
    const dancer = await play(ponytail(), {}, runtimeWith({ threading, workerUrl }));
    await blowFor(dancer, 6);
    make("hangs");
    dancer.run(300, () => blow(dancer.model));
    make("works");
    expect(await blowFor(dancer, 1)).toBeLessThan(0.02);
  });
});

describe("a single force from a frame listener", () => {
  it("moves hair that was at rest as one just after that frame does", async () => {
    const [within, after] = [await play(ponytail()), await play(ponytail())];
    for (const { run } of [within, after]) run(600);
    expect(within.model.core.requirePhysics().rigWorld.isAsleep).toBe(true);
    const stop = within.model.world.on("frame", () => (blow(within.model), stop()));
    within.run(11);
    after.run(11, (frame) => frame === 2 && blow(after.model));
    expect(tipOf(after).x).toBeGreaterThan(0.01);
    expect(tipOf(within)).toEqual(tipOf(after));
  });
});

describe("an impulse on hair in each frame of a pause", () => {
  it("acts as the first one alone does", async () => {
    const tips = [];
    for (const frames of [1, 300]) {
      const dancer = await play(ponytail());
      dancer.run(10);
      dancer.model.isPaused = true;
      dancer.run(300, (frame) => frame <= frames && dancer.model.getBody("hair4").applyImpulse(xyz(2, 0, 0)));
      dancer.model.isPaused = false;
      dancer.run(10);
      tips.push(tipOf(dancer));
    }
    expect(tips[0].x).toBeGreaterThan(0.05);
    expect(tips[1]).toEqual(tips[0]);
  });
});

describe.each(WORKER_MODES)("a %s worker that is stalled", (threading) => {
  it("gets no backlog from a runtime, and then takes the last of each setting", async () => {
    const { workerUrl, make } = faultyWorkers();
    const { runtime, model, run } = await play(ponytail(), {}, runtimeWith({ threading, workerUrl }));
    const { physics } = runtime;
    const prop = model.world.addActor({ ...BALL, position: xyz(50, 50, 0), windResponse: 0 });
    function act(frame) {
      blow(model);
      physics.wind = { velocity: xyz(frame, 0, 0) };
      physics.setGravity(new Vector3(0, 0, frame));
      physics.groundHeight = -frame;
      prop.linearVelocity = xyz(frame, 0, 0);
    }
    await steps(runtime, 3);
    make("hangs");
    run(20, act);
    const { bytes } = channelOf(model).queue;
    run(300, act);
    expect(channelOf(model).queue.bytes).toBe(bytes);

    make("works");
    await steps(runtime, 3);
    const { x, z } = prop.linearVelocity;
    await steps(runtime, 1);
    expectNear([x, prop.linearVelocity.z - z], [300, (300 * FRAME) / 1000], 0.01);
    expect(model.world.bodies.find(({ name }) => name === "ground").position.y).toBe(-300);
  });

  it.each([60, 144])("gets no backlog from a world that is updated at %i Hz", async (rate) => {
    const { workerUrl, make } = faultyWorkers();
    const { world } = await openWorld({ threading, workerUrl, gravity: xyz(0, 0, 0) });
    const [ball, wheel] = [0, 9].map((y) => world.addActor({ ...BALL, position: xyz(0, y, 0) }));
    const door = world.addActor({ type: "kinematic" });
    const joint = world.addJoint({ kind: "hinge", a: null, b: wheel });
    const field = world.addField({ position: xyz(0, -9, 0), radius: 1 });
    const { queue } = world._registry.world.channel;
    function run(count) {
      for (let frame = 1; frame <= count; frame++) {
        ball.applyForce(xyz(60, 0, 0));
        door.moveTo(xyz(0, 0, 0), { x: 0, y: 1, z: 0, w: 0 });
        door.moveTo(xyz(frame, 0, 0));
        joint.set({ breakForce: frame });
        field.set({ radial: frame });
        world.set({ wind: null });
        world.update(1 / rate);
      }
      return queue.bytes;
    }
    await world.step();
    make("hangs");
    const bytes = run(40);
    expect(run(300)).toBe(bytes);

    make("works");
    await world.step(0);
    expectNear(ball.linearVelocity.x, 60 * world.time - 1, 1e-3);
    await world.step();
    expectNear([door.position.x, door.rotation.y], [300, 1], 1e-3);
  });
});
