// A worker whose results are late is given the next batch all the same, so that it does not idle and fall further behind.
import { setTimeout as delay } from "node:timers/promises";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { afterEach, describe, expect, it, vi } from "vitest";
import { FRAME } from "../../scenes/harness/headless.js";
import { SharedTransport } from "../../src/solver/transport/SharedTransport.js";
import { expectNear } from "../support/near.js";
import { play, ponytail, positionOf } from "../support/rigs.js";
import { BALL, WORKER_MODES, channelOf, faultyWorkers, openWorld, runtimeWith, steps, xyz } from "./support.js";

const STEP = FRAME / 1000;

const inFlight = ({ openBatch, frontBatch }) => openBatch - 1 - frontBatch;

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

describe.each(WORKER_MODES)("a %s worker", (threading) => {
  /** Swings a ponytail for two seconds. Each result is let through only once the batch after it has left. */
  async function swing(isLagging) {
    const dancer = await play(ponytail(), {}, runtimeWith({ threading }));
    await steps(dancer.runtime, 3);
    const channel = channelOf(dancer.model);
    await channel.catchUp();
    const { transport } = channel;
    const receive = transport.receive.bind(transport);
    if (isLagging) transport.receive = () => (inFlight(channel) === 2 ? receive() : undefined);
    const tips = [];
    for (let frame = 0; frame < 120; frame++) {
      await transport.finished();
      dancer.bone("root").linkedBone.position = new Vector3(1 - Math.cos(frame / 10), 0, 0);
      dancer.run();
      tips.push(positionOf(dancer.bone("tip")).subtract(positionOf(dancer.bone("root"))));
    }
    return { tips, lateFrames: dancer.runtime.statistics.lateFrames };
  }

  it("whose results always miss the next frame counts as late, and shows the sway one frame later", async () => {
    const [onTime, lagging] = [await swing(false), await swing(true)];
    expect([onTime.lateFrames, lagging.lateFrames]).toEqual([0, 119]);
    const farthestFrom = (tips) => Math.max(...lagging.tips.slice(1).map((tip, i) => Vector3.Distance(tip, tips[i])));
    expect(farthestFrom(onTime.tips)).toBeLessThan(farthestFrom(onTime.tips.slice(1)) / 4);
  });

  it("that is stalled gets two batches and no more, and is on time again after one swap", async () => {
    const { workerUrl, make } = faultyWorkers();
    const { runtime, model, run } = await play(ponytail(), {}, runtimeWith({ threading, workerUrl }));
    await steps(runtime, 3);
    const channel = channelOf(model);
    make("hangs");
    run(4);
    expect(inFlight(channel)).toBe(2);
    make("works");
    await vi.waitUntil(() => (channel.swap(), inFlight(channel) === 0), { interval: 1, timeout: 30_000 });
    run();
    expect([inFlight(channel), channel.queue.bytes]).toEqual([1, 0]);
  });

  it("is given no second batch while a snapshot waits for it to be idle", async () => {
    const { workerUrl, make } = faultyWorkers();
    const { runtime, model, run } = await play(ponytail(), {}, runtimeWith({ threading, workerUrl }));
    await steps(runtime, 3);
    await channelOf(model).catchUp();
    make("hangs");
    run();
    const saved = runtime.snapshot();
    await delay(0);
    run(3);
    expect(inFlight(channelOf(model))).toBe(1);
    make("works");
    await saved;
  });

  it("that dies with two batches has the steps of both taken again, and those that waited", async () => {
    const { workerUrl, make } = faultyWorkers();
    const heights = [];
    for (const options of [{ threading: "inline" }, { threading, workerUrl }]) {
      const { world } = await openWorld(options);
      const ball = world.addActor(BALL);
      await world.step(10);
      if (options.workerUrl) make("traps");
      for (let frame = 0; frame < 3; frame++) world.update(STEP);
      await world.step(0);
      heights.push(ball.position.y);
    }
    expectNear([heights[1]], [heights[0]], 1e-4);
  });
});

describe("when events overfill a shared envelope while a second batch waits", () => {
  it("both batches are carried out once, and every event comes", async () => {
    const { workerUrl, make } = faultyWorkers();
    const sent = vi.spyOn(SharedTransport.prototype, "send");
    const outcomes = [];
    for (const options of [{ threading: "inline" }, { threading: "shared", workerUrl }]) {
      const { world } = await openWorld({ ...options, gravity: xyz(0, 0, 0) });
      const balls = Array.from({ length: 100 }, (_, i) =>
        world.addActor({ ...BALL, contactEvents: ["begin"], position: xyz(2 * i, 0, 0) }),
      );
      let contacts = 0;
      world.on("contactBegin", () => contacts++);
      await world.step();
      balls.forEach((ball, i) => (ball.position = xyz(i / 100, 0, 0)));
      if (options.workerUrl) make("hangs");
      for (let frame = 0; frame < 2; frame++) world.update(STEP);
      make("works");
      await world.step();
      outcomes.push({ contacts, places: balls.map(({ position }) => position.x) });
    }
    expect(outcomes[1]).toEqual(outcomes[0]);
    // The results were asked for again, and the second batch was sent after that.
    const repeats = sent.mock.calls.filter(([, resultWords]) => resultWords === 0);
    expect(repeats.map(([commands]) => commands.length > 0)).toEqual([false, true]);
  });
});
