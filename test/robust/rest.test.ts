import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { wasmRuntime, yuremono } from "../../scenes/harness/runtimes.js";
import { FRAME, loadModel } from "../../scenes/harness/headless.js";
import { writePmx } from "../../scenes/index.js";
import { expectNear } from "../support/near.js";
import { BALL_JOINT, play, ponytail, positionOf } from "../support/rigs.js";
import { CHARACTER, distances, farthest, nearlyLargest, standing, subjects, watch } from "./support.js";

/** The length of each body's path over the next second. */
function travel({ run, centres }) {
  let last = centres();
  const sums = last.map(() => 0);
  for (let frame = 0; frame < 60; frame++) {
    run();
    const now = centres();
    distances(now, last).forEach((step, body) => (sums[body] += step));
    last = now;
  }
  return sums;
}

describe("when a model starts", () => {
  it.each(subjects("lowpoly-miku", "api-miku"))("%s is already settled", async (_, fixture) => {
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
  it.each(subjects("lowpoly-miku", "mei", "uka"))("%s comes to rest after a dance", async (_, fixture) => {
    const dancer = await watch(fixture);
    dancer.run(150);
    dancer.runtime.pauseAnimation();
    dancer.run(600);
    expect(nearlyLargest(travel(dancer))).toBeLessThan(0.25);
  });

  it.each(subjects("gene", "api-miku"))("%s has stopped dead 17 s after a dance is paused", async (_, fixture) => {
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

  it("a weight without damping, which would swing for ever, fades to hanging straight down", async () => {
    const { run, mesh, bone } = await play({
      bones: [
        { name: "hook", position: [0, 10, 0] },
        { name: "rod", parent: "hook", position: [0, 10, 0] },
        { name: "weight", parent: "rod", position: [0, 7, 0] },
      ],
      bodies: [
        { bone: "hook", mode: 0, mask: 0 },
        { bone: "rod", position: [0, 7, 0], mask: 0, linearDamping: 0, angularDamping: 0 },
      ],
      joints: [{ bodyA: "hook", bodyB: "rod", position: [0, 10, 0], ...BALL_JOINT }],
    });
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

  function beads(count, radius, limit) {
    const links = [...Array(count).keys()];
    const above = (i) => (i === 0 ? "head" : `bead${i - 1}`);
    const at = (i) => [0.6 * i, 20 - 0.8 * i, 0.02 * i];
    const light = { size: [radius], mask: 0, mass: 0.01, linearDamping: 0.9, angularDamping: 0.9 };
    const tight = { angularMin: [-limit, 0, -limit], angularMax: [limit, 0, limit] };
    const model = writePmx({
      bones: [
        { name: "head", position: at(0) },
        ...links.map((i) => ({ name: `bead${i}`, parent: above(i), position: at(i) })),
      ],
      bodies: [
        { bone: "head", mode: 0, mask: 0 },
        ...links.map((i) => ({ bone: `bead${i}`, position: at(i + 0.5), ...light })),
      ],
      joints: links.map((i) => ({ bodyA: above(i), bodyB: `bead${i}`, position: at(i), ...tight })),
    });
    return { model };
  }

  it.each([
    [4, 0.05, 0.03],
    [12, 0.05, 0.17],
    [12, 0.3, 0.03],
  ])("%d light beads of radius %d with limits of %d rad, which whirl under Bullet, hang still", async (...shape) => {
    const [ours, bullet] = [await watch(beads(...shape)), await watch(beads(...shape), wasmRuntime(true))];
    for (const dancer of [ours, bullet]) dancer.run(900);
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

  it.each(subjects("api-miku", "uka"))("that of %s frees itself", async (name, fixture) => {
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

  it("in a sharp sideways reversal, a flap that is left behind the leg comes back to its own side", async () => {
    const flap = { shape: "box", size: [0.1, 2, 3], position: [1, 6, 0], linearDamping: 0.9, angularDamping: 0.9 };
    const { run, bone } = await play({
      bones: [
        { name: "hips", position: [0, 10, 0] },
        { name: "leg", parent: "hips", position: [0, 10, 0] },
        { name: "flap", parent: "hips", position: [1, 10, 0] },
        { name: "hem", parent: "flap", position: [1, 4, 0] },
      ],
      bodies: [
        { bone: "hips", mode: 0, mask: 0 },
        { bone: "leg", mode: 0, shape: "capsule", size: [0.6, 3], position: [0, 5, 0] },
        { bone: "flap", ...flap },
      ],
      joints: [{ bodyA: "hips", bodyB: "flap", position: [1, 10, 0], angularMin: [0, 0, -1], angularMax: [0, 0, 1] }],
    });
    run(10);
    run(1, () => (bone("leg").linkedBone.position = new Vector3(3, 0, 0)));
    run(45, (frame) => (bone("leg").linkedBone.position = new Vector3(Math.max(0, 3 - frame / 10), 0, 0)));
    expect(positionOf(bone("hem")).x).toBeLessThan(-0.5);
    run(360);
    expectNear(positionOf(bone("hem")), [1, 4, 0], 0.1);
  });
});
