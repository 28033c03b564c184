import { Quaternion } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { wasmRuntime, yuremono } from "../../scenes/harness/runtimes.js";
import { FRAME, loadMotion } from "../../scenes/harness/headless.js";
import { writeVmd } from "../../scenes/index.js";
import {
  CHARACTER,
  CROUCH,
  GIVE,
  distances,
  eachSubject,
  farthest,
  nearlyLargest,
  spinning,
  standing,
  watch,
} from "./support.js";

const leap = writeVmd({
  boneKeys: [0, 20, 30, 99].map((frame) => ({
    bone: "上半身",
    frame,
    rotation: Quaternion.FromEulerAngles(frame < 30 ? 0 : -1, 0, 0).asArray(),
  })),
});

const oneFrameOf = (milliseconds) => (dancer) => void (dancer.clock.deltaTime = milliseconds);

const UPSETS = [
  ["a teleport", ({ mesh }) => void (mesh.position.set(100, 0, 50), (mesh.rotation.y = Math.PI))],
  ["a teleport by 10,000 units", ({ mesh }) => void mesh.position.set(0, 0, 10_000)],
  ["a near seek", ({ runtime }) => runtime.seekAnimation(runtime.currentFrameTime + 45, true)],
  ["a far seek", ({ runtime }) => runtime.seekAnimation(runtime.currentFrameTime + 150, true)],
  ["a loop to the start", ({ runtime }) => runtime.seekAnimation(0, true)],
  [
    "a swap to a distant motion",
    async ({ model, scene }) =>
      model.setRuntimeAnimation(model.createRuntimeAnimation(await loadMotion(scene, CROUCH))),
  ],
  ["a frame of no time", oneFrameOf(0)],
  ["a stall of 150 ms", oneFrameOf(150)],
  ["a stall of 1.5 s", oneFrameOf(1500)],
  ["a tab hidden for 5 s", oneFrameOf(5000)],
];

eachSubject(describe, "api-miku")("when %s dances", (_, fixture) => {
  let usual;
  /** The widest gap under Bullet, over all of the dance that an upset can land in. */
  const usualGap = async () => (usual ??= (await watch(fixture, wasmRuntime(true))).widestGap(600));

  describe.each([true, false])("with autoPhysicsInitialization %s", (resets) => {
    it.each(resets ? UPSETS : UPSETS.filter(([name]) => /seek|loop|hidden/.test(name)))(
      "%s neither stretches nor bursts it",
      async (_, upset) => {
        const dancer = await watch(fixture);
        dancer.runtime.autoPhysicsInitialization = resets;
        dancer.run(150);
        await upset(dancer);
        const gap = dancer.widestGap(45, (frame) => frame > 1 && (dancer.clock.deltaTime = FRAME));
        expect(gap).toBeLessThan((await usualGap()) + GIVE);
      },
    );
  });

  it.each(UPSETS.slice(0, 6))("%s does no harm at 144 Hz either", async (_, upset) => {
    const dancer = await watch(fixture);
    dancer.clock.deltaTime = 1000 / 144;
    dancer.run(360);
    await upset(dancer);
    expect(dancer.widestGap(108)).toBeLessThan((await usualGap()) + GIVE);
  });

  it("late results leave the hair on the head, though the root spins", async () => {
    const dancer = await watch(fixture, yuremono("transfer"));
    const spin = spinning(dancer, 6);
    let widest = 0;
    for (let round = 0; round < 60; round++) {
      spin();
      await dancer.runtime.stepAsync(FRAME);
      // No result can arrive between frames that run without a pause.
      widest = Math.max(widest, dancer.widestGap(3, spin));
    }
    const bullet = await watch(fixture, wasmRuntime(true));
    expect(widest).toBeLessThan(bullet.widestGap(240, spinning(bullet, 6)) + GIVE);
  });
});

describe("when the root turns", () => {
  it.each([1, 10, 30])("at %d rad/s, the hair flies out, and is no more stretched than under Bullet", async (rate) => {
    const [ours, bullet] = [await watch(standing(CHARACTER)), await watch(standing(CHARACTER), wasmRuntime(true))];
    for (const dancer of [ours, bullet]) dancer.run(60);
    const rest = ours.centres();
    expect(ours.widestGap(120, spinning(ours, rate))).toBeLessThan(
      bullet.widestGap(120, spinning(bullet, rate)) + GIVE,
    );
    expect(farthest(ours.centres(), rest)).toBeGreaterThan(0.1);
  });

  it("fast and for long, every bone keeps a pure rotation", async () => {
    const { run, mesh, model } = await watch(CHARACTER);
    run(3000, (frame) => mesh.rotation.set(Math.sin(frame / 9), frame / 4, Math.cos(frame / 13)));
    const lengths = model.runtimeBones.flatMap(({ worldMatrix }) =>
      [0, 4, 8].map((at) => Math.hypot(...worldMatrix.subarray(at, at + 3))),
    );
    expect(Math.max(...lengths.map((length) => Math.abs(length - 1)))).toBeLessThan(1e-4);
  });
});

describe("when a seek of a second lands on a distant pose", () => {
  it("the hair hangs as it does after a reset", async () => {
    const after = async (isReset) => {
      const { run, runtime, model, centres } = await watch({ ...CHARACTER, motion: leap });
      run(10);
      await runtime.seekAnimation(35, true);
      if (isReset) model.initializePhysics();
      run(5);
      return centres();
    };
    expect(farthest(await after(false), await after(true))).toBeLessThan(1e-4);
  });
});

describe("when the root walks about", () => {
  it("the hair swings", async () => {
    const { run, mesh, centres } = await watch(standing(CHARACTER));
    run(10);
    const rest = centres();
    run(45, (frame) => (mesh.position.x = 3 * (1 - Math.cos(frame / 10))));
    expect(nearlyLargest(distances(centres(), rest))).toBeGreaterThan(0.5);
  });
});

describe("when an app seeks one frame at a time, as in video export", () => {
  it("the sway is that of playing", async () => {
    const [played, sought] = [await watch(CHARACTER), await watch(CHARACTER)];
    sought.runtime.pauseAnimation();
    for (let frame = 0; frame < 90; frame++) {
      await played.runtime.stepAsync(2 * FRAME);
      await sought.runtime.seekAnimation(played.runtime.currentFrameTime, true);
      await sought.runtime.stepAsync(2 * FRAME);
    }
    expect(farthest(sought.centres(), played.centres())).toBeLessThan(1e-4);
  });
});
