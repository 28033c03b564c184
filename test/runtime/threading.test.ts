import { Worker as NodeWorker } from "node:worker_threads";
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { afterEach, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { yuremono } from "../../scenes/harness/runtimes.js";
import { FRAME, loadModel } from "../../scenes/harness/headless.js";
import { characterPmx, danceVmd, writePmx } from "../../scenes/index.js";
import { MmdWorkerRuntime } from "../../src/entries/index.js";
import { InlineTransport } from "../../src/solver/transport/InlineTransport.js";
import { compileKernel } from "../../src/wasm/compileKernel.js";
import { expectNear } from "../support/near.js";
import { play, ponytail, positionOf, rotationOf } from "../support/rigs.js";

const WORKER_MODES = ["shared", "transfer"];
const MODES = ["inline", ...WORKER_MODES];
const character = characterPmx();
const dance = danceVmd();

const bitsOf = ({ worldTransformMatrices }) => Buffer.from(worldTransformMatrices.slice().buffer);
const shake = (mesh, frame) => (mesh.position.x = Math.sin(frame / 8));

afterEach(() => {
  vi.unstubAllGlobals();
  vi.restoreAllMocks();
});

describe("with stepAsync", () => {
  /** Uneven frames, in which models come and go, in worlds of their own and in the dancer's. */
  async function perform(threading) {
    const { runtime, scene, model } = await play(character, { motion: dance }, yuremono(threading));
    expect(runtime.threading).toBe(threading);
    const add = async (bytes, buildPhysics) => runtime.createMmdModel(await loadModel(scene, bytes), { buildPhysics });
    const events = {
      10: () => add(writePmx(ponytail()), true),
      20: () => add(character, { worldId: 0 }),
      30: () => runtime.destroyMmdModel(runtime.models[1]),
      40: () => add(writePmx(ponytail()), { kinematicSharedWorldIds: [0] }),
      50: () => runtime.seekAnimation(200, true),
      60: () => runtime.destroyMmdModel(model),
    };
    const frames = [];
    for (let frame = 0; frame < 80; frame++) {
      await events[frame]?.();
      await runtime.stepAsync([FRAME, 7, 40, 0, FRAME][frame % 5]);
      frames.push(Buffer.concat(runtime.models.map(bitsOf)));
    }
    return frames;
  }

  it("all three modes give the same bits, as models come and go", async () => {
    const inline = await perform("inline");
    for (const mode of WORKER_MODES)
      expect(
        (await perform(mode)).findIndex((bits, frame) => !bits.equals(inline[frame])),
        mode,
      ).toBe(-1);
  });

  it.each(MODES)("%s calls that overlap run in order, each as a live frame that is on time", async (mode) => {
    const times = Array.from({ length: 40 }, (_, i) => 10 + i);
    const tilted = { arrange: (mesh) => (mesh.rotation.z = 1) };
    const live = await play(ponytail(), tilted);
    live.run(times.length, (frame) => (live.clock.deltaTime = times[frame - 1]));
    const { runtime, model } = await play(ponytail(), tilted, yuremono(mode));
    await Promise.all(times.map((time) => runtime.stepAsync(time)));
    expect(model.worldTransformMatrices).toEqual(live.model.worldTransformMatrices);
  });

  it("a model moves the same whether or not others come and go in other worlds", async () => {
    const [alone, busy] = [await play(ponytail()), await play(ponytail())];
    for (let frame = 0; frame < 40; frame++) {
      if (frame % 4 === 1) busy.runtime.createMmdModel(await loadModel(busy.scene, writePmx(ponytail())));
      if (frame % 8 === 7) busy.runtime.destroyMmdModel(busy.runtime.models[1]);
      for (const { mesh, runtime } of [alone, busy]) await (shake(mesh, frame), runtime.stepAsync(FRAME));
    }
    expect(busy.model.worldTransformMatrices).toEqual(alone.model.worldTransformMatrices);
  });

  it.each([NaN, -1, Infinity, undefined])("a time of %s is refused, and the next call runs", async (time) => {
    const { runtime } = await play(ponytail());
    await expect(runtime.stepAsync(time)).rejects.toThrow(/takes a time of 0 ms or more/);
    await expect(runtime.stepAsync(FRAME)).resolves.toBeUndefined();
  });

  it.each(MODES)("%s calls in flight are rejected when the runtime is disposed", async (mode) => {
    const { runtime } = await play(ponytail(), {}, yuremono(mode));
    await runtime.stepAsync(FRAME);
    const steps = Promise.allSettled([1, 2, 3].map(() => runtime.stepAsync(FRAME)));
    await Promise.resolve();
    runtime.dispose();
    for (const { reason } of await steps) expect(reason.message).toMatch(/disposed/);
  });
});

describe("when results are late", () => {
  /** Makes the inline solver look busy until the returned function is called. */
  function stall() {
    const spy = vi.spyOn(InlineTransport.prototype, "receive").mockReturnValue(undefined);
    return () => spy.mockRestore();
  }

  const falling = { bones: [{ name: "ball" }], bodies: [{ bone: "ball", linearDamping: 0 }] };

  it("frames go on, though no message can arrive while this thread is busy", async () => {
    const { run, runtime, bone } = await play(ponytail(), {}, yuremono("transfer"));
    for (let frame = 0; frame < 5; frame++) await runtime.stepAsync(FRAME);
    run(100, (frame) => (bone("root").linkedBone.position = new Vector3(frame, 0, 0)));
    expectNear(positionOf(bone("head")), [100, 10, 0], 0);
    expectNear(positionOf(bone("hair1")), [100, 10, 1], 0.01);
  });

  it("frames go on in shared mode without sleeping on the buffer, and show results as they come", async () => {
    const wait = vi.spyOn(Atomics, "wait");
    const { run, bone } = await play(falling, {}, yuremono("shared"));
    await vi.waitUntil(() => (run(), positionOf(bone("ball")).y < -1), { interval: 1, timeout: 30_000 });
    expect(wait).not.toHaveBeenCalled();
  });

  it("the hair stays on a head that moves and turns, meanwhile and afterwards", async () => {
    const { run, bone } = await play(ponytail());
    let time = 0;
    const gapsOver = (frames) =>
      Array.from({ length: frames }, () => {
        time++;
        bone("root").linkedBone.position = new Vector3(3 * Math.sin(time / 20), 0, 0);
        bone("head").linkedBone.rotationQuaternion = Quaternion.FromEulerAngles(0, time / 20, 0);
        run();
        const scalp = Vector3.Forward()
          .applyRotationQuaternion(rotationOf(bone("head")))
          .add(positionOf(bone("head")));
        return Vector3.Distance(scalp, positionOf(bone("hair1")));
      });
    gapsOver(60);
    const usual = Math.max(...gapsOver(120));
    const resume = stall();
    expect(Math.max(...gapsOver(40))).toBeLessThan(usual + 0.05);
    resume();
    // The scalp moves by up to this much in a frame.
    const travel = 0.2;
    // The hair resumes with the speed that it had, which may by now be the opposite of the scalp's.
    expect(Math.max(...gapsOver(15))).toBeLessThan(usual + 2 * travel);
    expect(Math.max(...gapsOver(120))).toBeLessThan(1.5 * usual);
  });

  it("time beyond maxSubSteps is dropped, and not made up later", async () => {
    const { run, bone, runtime } = await play(falling);
    runtime.physics.maxSubSteps = 3;
    run(2);
    const resume = stall();
    run(200);
    resume();
    run(2);
    const fallIn = (steps) => (98 * steps * (steps + 1)) / 2 / 60 ** 2;
    // One step was on its way, three waited, and the display may lead by one.
    expect(-positionOf(bone("ball")).y).toBeGreaterThan(fallIn(4) - 1e-4);
    expect(-positionOf(bone("ball")).y).toBeLessThan(fallIn(6));
  });

  it("the commands that wait are no more after 500 frames than after 20", async () => {
    const wordsAfter = async (frames) => {
      const { run, mesh } = await play(ponytail());
      run(5);
      const resume = stall();
      run(frames, (frame) => shake(mesh, frame));
      resume();
      const send = vi.spyOn(InlineTransport.prototype, "send");
      run();
      return send.mock.lastCall[0].length;
    };
    expect(await wordsAfter(500)).toBe(await wordsAfter(20));
  });
});

describe("when the worker dies", () => {
  it.each(WORKER_MODES)(
    "in %s mode it is reported once, live frames go on, and stepAsync goes on inline",
    async (mode) => {
      vi.spyOn(Logger, "Error").mockReturnValue();
      const post = vi.spyOn(NodeWorker.prototype, "postMessage");
      const { run, runtime, bone } = await play(ponytail(), {}, yuremono(mode));
      const errors = [];
      runtime.onErrorObservable.add((error) => errors.push(error.message));
      for (let frame = 0; frame < 5; frame++) await runtime.stepAsync(FRAME);
      await post.mock.contexts[0].terminate();
      run(20, (frame) => (bone("root").linkedBone.position = new Vector3(frame, 0, 0)));
      expectNear(positionOf(bone("hair1")), [20, 10, 1], 0.01);
      await runtime.stepAsync(FRAME);
      expect(runtime.threading).toBe("inline");
      expect(errors).toEqual([expect.stringMatching(/physics worker failed: it exited/)]);
    },
  );
});

describe("choosing a mode", () => {
  // With a `Worker` global the kernel would be fetched, as in a page.
  beforeAll(() => compileKernel());

  async function create(threading) {
    const runtime = await MmdWorkerRuntime.create(null, { threading });
    onTestFinished(() => runtime.dispose());
    return runtime;
  }

  it.each([undefined, "auto"])("%s gets shared where that works", async (threading) => {
    expect(await create(threading)).toMatchObject({ threading: "shared", fallbackReason: null });
  });

  it("an unknown name is refused with the known ones", async () => {
    await expect(create("threads")).rejects.toThrow(/auto, shared, transfer, inline, not threads/);
  });

  describe.each([
    ["SharedArrayBuffer", undefined],
    ["crossOriginIsolated", false],
  ])("where %s is %s", (name, value) => {
    it("auto falls back to transfer and names the headers, and shared is refused with them", async () => {
      vi.stubGlobal(name, value);
      const headers = /Cross-Origin-Opener-Policy.*Cross-Origin-Embedder-Policy/;
      expect(await create("auto")).toMatchObject({
        threading: "transfer",
        fallbackReason: expect.stringMatching(headers),
      });
      expect((await create("transfer")).fallbackReason).toBeNull();
      await expect(create("shared")).rejects.toThrow(headers);
    });
  });

  class ForbiddenWorker {
    constructor() {
      throw new Error("forbidden by the page's policy");
    }
  }

  class MissingWorker extends EventTarget {
    postMessage() {
      queueMicrotask(() => this.dispatchEvent(new Event("error")));
    }
    terminate() {}
  }

  describe.each([
    ["are forbidden", ForbiddenWorker, /forbidden by the page's policy/],
    ["cannot load their script", MissingWorker, /script could not be loaded/],
  ])("where workers %s", (_, Worker, reason) => {
    it("auto falls back to inline and says why, and the worker modes are refused with that reason", async () => {
      vi.stubGlobal("Worker", Worker);
      expect(await create("auto")).toMatchObject({
        threading: "inline",
        fallbackReason: expect.stringMatching(reason),
      });
      for (const mode of WORKER_MODES) await expect(create(mode)).rejects.toThrow(reason);
    });
  });
});
