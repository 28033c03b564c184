import { setTimeout as delay } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { MmdRuntimeModelAnimation } from "babylon-mmd/esm/Runtime/Animation/mmdRuntimeModelAnimation.pure.js";
import { afterEach, describe, expect, it, vi } from "vitest";
import { loadModel } from "../../scenes/harness/headless.js";
import { writePmx } from "../../scenes/index.js";
import { KeyStore } from "../../src/core/animation/KeyStore.js";
import { topOf } from "../faults/topOf.mjs";
import { morphing, outcomeOf, puppet, stage, turning } from "./support.js";

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

afterEach(() => vi.restoreAllMocks());

describe("bad input is refused by name, and the clip that plays goes on", () => {
  it.each([
    [{ fadeIn: 100 }, /cannot hold "fadeIn". The choices are loop, speed, .*fade, fadeOut/],
    [null, /options must be an object, not null/],
    [{ loop: 1 }, /options.loop must be true or false/],
    [{ weight: 2 }, /options.weight must be a number from 0 to 1, not 2/],
    [{ speed: NaN }, /options.speed must be a number from -100 to 100, not NaN/],
    [{ fade: -1 }, /options.fade must be a finite number from 0 to \d+ \(ms\), not -1/],
    [{ fadeOut: Infinity }, /options.fadeOut .* not Infinity/],
    [{ seamBlend: "100" }, /options.seamBlend .* not "100"/],
    [{ startTime: 1001 }, /options.startTime must be a finite number from 0 to 1000 \(ms\), not 1001/],
    [{ layer: "face" }, /options.layer must be a number/],
    [{ mask: ["arm"] }, /options.mask cannot hold "0". The choices are bones, morphs/],
    [{ mask: {} }, /options.mask needs bones, or morphs/],
    [{ mask: { bones: "arm" } }, /options.mask.bones must be an array/],
    [{ mask: { bones: ["arm", "wing"] } }, /mask.bones\[1\] .* not "wing". It has "root", "head", /],
    [{ mask: { morphs: ["grin"] } }, /mask.morphs\[0\] .* not "grin". It has "smile", "blink", "shrug"\./],
  ])("the options %j", async (options, message) => {
    const { model, load, run, yaw } = await stage();
    const clip = model.play(await load(turning("arm", 1)));
    const other = await load(turning("arm", 2));
    expect(() => model.play(other, options)).toThrow(message);
    run(1);
    expect([model.clips.length, await outcomeOf(clip.ended), yaw()]).toEqual([1, "pending", expect.closeTo(1, 5)]);
  });

  it("what is no motion", async () => {
    const { model, load } = await stage();
    const loading = load(turning("arm", 1));
    expect(() => model.play(loading)).toThrow(/VmdLoader, BvmdLoader or VpdLoader, not a promise/);
    expect(() => model.play("wave.vmd")).toThrow(/not "wave.vmd"/);
    expect(() => model.play(undefined)).toThrow(/not undefined/);
    await loading;
  });

  it("a value that is set later", async () => {
    const { model, load } = await stage();
    const clip = model.play(await load(turning("arm", 1)));
    expect(() => (clip.weight = -1)).toThrow(/clip's weight must be a number from 0 to 1, not -1/);
    expect(() => (clip.speed = undefined)).toThrow(/clip's speed .* not undefined/);
    expect(() => (clip.time = 2000)).toThrow(/clip's time .* from 0 to 1000 \(ms\), not 2000/);
    expect(() => clip.stop(NaN)).toThrow(/clip's fade .* not NaN/);
    expect([clip.weight, clip.speed, clip.time, model.clips.length]).toEqual([1, 1, 0, 1]);
  });
});

describe("when a model is destroyed", () => {
  it("its clips end, and say why they can no longer be changed", async () => {
    const { model, runtime, load, run } = await stage();
    const motion = await load(turning("arm", 1));
    const clip = model.play(motion, { loop: true });
    model.addPoseHook(() => runtime.destroyMmdModel(model));
    run(2);
    expect([await outcomeOf(clip.ended), model.clips]).toEqual([false, []]);
    for (const call of [() => clip.stop(), () => (clip.weight = 0), () => model.play(motion)])
      expect(call).toThrow(/has been destroyed/);
  });

  it("its clips leave nothing in the kernel", async () => {
    const { model: first, runtime, scene, load, run } = await stage();
    const [mesh, motion] = [await loadModel(scene, writePmx(puppet())), await load(turning("arm", 1))];
    const topAfter = (cycles) => {
      for (let i = 0; i < cycles; i++) {
        const model = runtime.createMmdModel(mesh, { trimMetadata: false, buildPhysics: false });
        model.play(motion);
        run(1);
        runtime.destroyMmdModel(model);
      }
      return topOf(first.core.skeleton.kernel);
    };
    const early = topAfter(20);
    expect(topAfter(200) - early).toBeLessThan(4096);
  });
});

describe("a model that plays for long", () => {
  it("binds and copies a motion once, however often it plays it", async () => {
    const { model, load, run } = await stage();
    const motion = await load(turning("arm", 1, 1, 3));
    const topAfter = (plays) => {
      for (let i = 0; i < plays; i++) {
        model.play(motion, { fade: 30 });
        run(i % 13);
      }
      return topOf(model.core.skeleton.kernel);
    };
    const early = topAfter(50);
    const spies = [vi.spyOn(MmdRuntimeModelAnimation, "Create"), vi.spyOn(KeyStore.prototype, "acquire")];
    expect(topAfter(500) - early).toBeLessThan(4096);
    for (const spy of spies) expect(spy).not.toHaveBeenCalled();
  });

  it("lets go of motions that the app has let go of", async () => {
    const { model, load, run } = await stage();
    const motions = [];
    for (let i = 0; i < 50; i++) {
      const motion = await load(turning("arm", 1));
      motions.push(new WeakRef(motion));
      model.play(motion);
      run(1);
    }
    await delay(0);
    collectGarbage();
    expect(motions.filter((motion) => motion.deref()).length).toBeLessThan(20);
  });
});

describe("morph target managers", () => {
  it("have room for the morphs of all clips and the timeline before any of them shows", async () => {
    const names = Array.from({ length: 60 }, (_, i) => `morph${i}`);
    const morphs = names.map((name) => ({ name, type: "vertex", offsets: [{ vertex: 0, move: [0, 1, 0] }] }));
    const { model, load } = await stage({ bones: [{ name: "root" }], morphs });
    const { morphTargetManager: manager } = model.mesh.metadata.meshes[0];
    vi.spyOn(manager, "isUsingTextureForTargets", "get").mockReturnValue(true);
    vi.spyOn(manager, "synchronize").mockReturnValue();
    const face = (from) =>
      load([], { morphKeys: names.slice(from, from + 15).flatMap((name) => morphing(name, 0, 1)) });
    model.play(await face(0));
    model.play(await face(15), { layer: 1 });
    expect(manager.numMaxInfluencers).toBeGreaterThanOrEqual(30);
    model.setRuntimeAnimation(model.createRuntimeAnimation(await face(30)));
    expect(manager.numMaxInfluencers).toBeGreaterThanOrEqual(45);
  });
});
