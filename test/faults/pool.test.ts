import { Worker } from "node:worker_threads";
import { afterEach, describe, expect, it, vi } from "vitest";
import { FRAME, loadModel } from "../../scenes/harness/headless.js";
import { characterPmx, danceVmd, writePmx } from "../../scenes/index.js";
import { MmdWorkerRuntime } from "../../src/entries/index.js";
import { suitableWorkerCount } from "../../src/solver/Pool.js";
import { SharedTransport } from "../../src/solver/transport/SharedTransport.js";
import { play, ponytail } from "../support/rigs.js";
import { channelOf, runtimeWith } from "./support.js";

const character = characterPmx();
const small = writePmx(ponytail());

async function crowd(options, first = small, fixture = {}) {
  const dancer = await play(first, fixture, runtimeWith(options));
  const add = async (bytes, buildPhysics = true) =>
    dancer.runtime.createMmdModel(await loadModel(dancer.scene, bytes), { buildPhysics });
  return { ...dancer, add };
}

afterEach(() => {
  vi.unstubAllGlobals();
  vi.restoreAllMocks();
});

describe("a pool of workers", () => {
  it("gives the bits of an inline run at any size, as models come and go", async () => {
    async function perform(options) {
      const { runtime, add } = await crowd(options, character, { motion: danceVmd() });
      const events = {
        0: () => add(small),
        5: () => add(character),
        10: () => add(small, { kinematicSharedWorldIds: [0, 2] }),
        20: () => runtime.destroyMmdModel(runtime.models[1]),
        25: () => add(small, { worldId: 0 }),
      };
      const frames = [];
      for (let frame = 0; frame < 40; frame++) {
        await events[frame]?.();
        for (const { mesh } of runtime.models) mesh.position.x = Math.sin(frame / 8);
        await runtime.stepAsync(FRAME);
        frames.push(...runtime.models.map((model) => Buffer.from(model.worldTransformMatrices.slice().buffer)));
      }
      expect(runtime.statistics).toMatchObject({ frames: 40, lateFrames: 0, workers: options.maxWorkers ?? 0 });
      return Buffer.concat(frames);
    }
    const inline = await perform({ threading: "inline" });
    for (const [threading, maxWorkers] of [
      ["shared", 1],
      ["shared", 3],
      ["transfer", 2],
    ])
      expect((await perform({ threading, maxWorkers })).equals(inline), `${maxWorkers} ${threading}`).toBe(true);
  });

  it("starts a worker only for a world that finds none idle, and then takes the least loaded", async () => {
    const starts = vi.spyOn(Worker.prototype, "postMessage");
    const { runtime, add, model } = await crowd({ maxWorkers: 2 }, character);
    await add(small, { worldId: 0 });
    await add(small, false);
    expect(starts).toHaveBeenCalledTimes(1);
    const [second, third] = [await add(small), await add(small)];
    expect(channelOf(second)).not.toBe(channelOf(model));
    expect(channelOf(third)).toBe(channelOf(second));
    expect([starts.mock.calls.length, runtime.statistics.workers]).toEqual([2, 2]);
  });

  it("hands over once for each worker and frame, and reports the slowest", async () => {
    const { runtime, add } = await crowd({ maxWorkers: 2 });
    for (let i = 0; i < 4; i++) await add(small);
    // The models' definitions go ahead of the first frame.
    await runtime.stepAsync(FRAME);
    const send = vi.spyOn(SharedTransport.prototype, "send");
    for (let frame = 0; frame < 10; frame++) await runtime.stepAsync(FRAME);
    expect(send).toHaveBeenCalledTimes(20);
    expect(runtime.statistics.solverTime).toBe(Math.max(...runtime.models.map((model) => channelOf(model).solverTime)));
  });

  it("counts the frames that get no results from a busy worker", async () => {
    const { runtime, run } = await crowd({ threading: "transfer" });
    run(10);
    expect(runtime.statistics).toMatchObject({ frames: 10, lateFrames: 9 });
  });

  it.each([
    [1, 1],
    [2, 1],
    [6, 5],
    [32, 8],
    [undefined, 1],
  ])("has, for %s cores, a size of %s", (hardwareConcurrency, size) => {
    vi.stubGlobal("Worker", class {});
    vi.stubGlobal("navigator", { hardwareConcurrency });
    expect(suitableWorkerCount()).toBe(size);
  });

  it.each([0, 1.5, NaN, "2", 1000])("refuses a maxWorkers of %s", async (maxWorkers) => {
    await expect(MmdWorkerRuntime.create(null, { maxWorkers })).rejects.toThrow(/maxWorkers/);
  });
});
