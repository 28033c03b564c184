import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { wasmRuntime, yuremono } from "../../scenes/harness/runtimes.js";
import { FRAME, loadModel } from "../../scenes/harness/headless.js";
import { writePmx } from "../../scenes/index.js";
import { PENDULUM, beads } from "../corrections/support.js";
import { expectNear } from "../support/near.js";
import { play, ponytail, positionOf } from "../support/rigs.js";
import { CHARACTER, batchesIn, eachSubject, farthest, nearlyLargest, standing, travel, watch } from "./support.js";

describe("when a model starts", () => {
  eachSubject(
    it,
    "lowpoly-miku",
    "api-miku",
  )("%s is already settled", async (_, fixture) => {
    const drop = async (settlingTime) => {
      const { run, centres, runtime } = await watch(standing(fixture));
      runtime.physics.settlingTime = settlingTime ?? runtime.physics.settlingTime;
      run(2);
      const start = centres();
      run(300);
      return farthest(centres(), start);
    };
    expect(await drop(undefined)).toBeLessThan(0.15 * (await drop(0)));
  });

  it("a level strand hangs straight down in its second frame, and again after a reset", async () => {
    const { run, bone, model } = await play(ponytail(), { arrange: (mesh) => (mesh.rotation.z = Math.PI / 2) });
    for (let start = 0; start < 2; start++) {
      run(2);
      expectNear(positionOf(bone("tip")), [-4, 10, 1], 0.2);
      model.initializePhysics();
    }
  });

  it("no time passes for another model in its world", async () => {
    const swing = async (isJoined) => {
      const options = { buildPhysics: { worldId: 1 } };
      const { run, mesh, model, runtime, scene } = await play(ponytail(), { options });
      run(20, (frame) => (mesh.position.x = 0.2 * frame));
      if (isJoined) runtime.createMmdModel(await loadModel(scene, writePmx(ponytail())), options);
      run(10);
      return model.worldTransformMatrices;
    };
    expect(await swing(true)).toEqual(await swing(false));
  });

  it.each([NaN, -1, Infinity])("a settlingTime of %d is refused", async (seconds) => {
    const { runtime } = await play(ponytail());
    expect(() => (runtime.physics.settlingTime = seconds)).toThrow(/settlingTime must be/);
  });
});

describe("when the worker is overloaded", () => {
  it("the hair is where it would be after a short wait, however long the wait and however many resets", async () => {
    const after = async (frames) => {
      const { run, runtime, model, centres } = await watch(standing(CHARACTER), yuremono("transfer"));
      await runtime.stepAsync(FRAME);
      run(frames, () => model.initializePhysics());
      for (let frame = 0; frame < 4; frame++) await runtime.stepAsync(FRAME);
      return centres();
    };
    expect(await after(300)).toEqual(await after(20));
  });
});

describe("when a model stands idle", () => {
  eachSubject(
    it,
    "lowpoly-miku",
    "mei",
    "uka",
  )("%s comes to rest after a dance", async (_, fixture) => {
    const dancer = await watch(fixture);
    dancer.run(150);
    dancer.runtime.pauseAnimation();
    // The idle fade, which stops anything, begins at 8 s.
    dancer.run(7 * 60);
    expect(nearlyLargest(travel(dancer))).toBeLessThan(0.25);
  });

  eachSubject(
    it,
    "gene",
    "api-miku",
  )("%s has stopped dead 17 s after a dance is paused", async (_, fixture) => {
    const dancer = await watch(fixture);
    for (const frameTime of [120, 650]) {
      await dancer.runtime.seekAnimation(frameTime - 60, true);
      await dancer.runtime.playAnimation();
      dancer.run(120);
      dancer.runtime.pauseAnimation();
      dancer.run(17 * 60);
      expect(Math.max(...travel(dancer))).toBe(0);
    }
  });

  eachSubject(
    it,
    "api-miku",
    "uka",
  )("%s, whose bodies only jitter, sleeps before it must", async (_, fixture) => {
    const dancer = await watch(fixture);
    dancer.run(240);
    dancer.runtime.pauseAnimation();
    dancer.run(8 * 60);
    expect(batchesIn(dancer, 10)).toBe(0);
  });

  it("a weight without damping, which would swing for ever, fades to hanging straight down", async () => {
    const { run, mesh, bone } = await play(PENDULUM);
    const path = [];
    run(30, (frame) => (mesh.position.x = frame / 10));
    run(14 * 60, () => path.push(positionOf(bone("weight")).x));
    const swing = Math.max(...path.slice(6 * 60, 8 * 60));
    expect(swing).toBeGreaterThan(0.3);
    expect(Math.abs(path.at(-1))).toBeLessThan(swing / 5);
    expect(path.at(-1)).toBe(path.at(-60));
    const stride = (from, to) => Math.max(...path.slice(from, to).map((x, i) => Math.abs(x - path[from + i - 1])));
    expect(stride(8 * 60, 14 * 60)).toBeLessThan(1.1 * stride(6 * 60, 8 * 60));
  });

  it.each([
    [4, 0.05, 0.03],
    [12, 0.05, 0.17],
    [12, 0.3, 0.03],
  ])("%d light beads of radius %d with limits of %d rad, which whirl under Bullet, hang still", async (...shape) => {
    const fixture = { model: beads(...shape) };
    const [ours, bullet] = [await watch(fixture), await watch(fixture, wasmRuntime(true))];
    // The idle fade, which would hide a whirl, begins at 8 s.
    for (const dancer of [ours, bullet]) dancer.run(300);
    expect(Math.max(...travel(bullet))).toBeGreaterThan(1);
    expect(Math.max(...travel(ours))).toBeLessThan(0.1);
  });

  it("its hair still answers a change of gravity at once", async () => {
    const { run, runtime, bone } = await play(ponytail());
    run(120);
    runtime.physics.setGravity(new Vector3(98, -98, 0));
    run(12);
    // Free of its joints it would have gone 1.8 units.
    expect(positionOf(bone("tip")).x).toBeGreaterThan(1);
  });
});

describe("when a leg has passed through a skirt", () => {
  const KICKS = { "the character": [0, 0, 1.3], "api-miku": [1.5, 0, 0], uka: [1.5, 0, 0] };

  eachSubject(
    it,
    "api-miku",
    "uka",
  )("that of %s frees itself", async (name, fixture) => {
    const { run, model, bone, centres } = await watch(standing(fixture));
    model.ikSolverStates.fill(0);
    run(60);
    const rest = centres();
    run(390, (frame) => {
      const [x, y, z] = KICKS[name].map((angle) => angle * Math.max(0, Math.min(1, (90 - frame) / 60)));
      bone("左足").linkedBone.rotationQuaternion = Quaternion.FromEulerAngles(x, y, z);
    });
    expect(farthest(centres(), rest)).toBeLessThan(0.5);
  });
});
