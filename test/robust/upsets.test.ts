import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { wasmRuntime, yuremono } from "../../scenes/harness/runtimes.js";
import { FRAME, loadMotion } from "../../scenes/harness/headless.js";
import { writeVmd } from "../../scenes/index.js";
import { CHARACTER, distances, farthest, nearlyLargest, standing, subjects, watch } from "./support.js";

/** How much wider (units) than in an undisturbed dance a joint may open: 8 mm. */
const GIVE = 0.1;

const crouch = writeVmd({
  boneKeys: [0, 300].flatMap((frame) => [
    { bone: "センター", frame, position: [6, -3, 4], rotation: Quaternion.FromEulerAngles(0, 2, 0).asArray() },
    { bone: "上半身", frame, rotation: Quaternion.FromEulerAngles(-0.4, 0, 0).asArray() },
  ]),
});

const leap = writeVmd({
  boneKeys: [0, 20, 30, 99].map((frame) => ({
    bone: "上半身",
    frame,
    rotation: Quaternion.FromEulerAngles(frame < 30 ? 0 : -1, 0, 0).asArray(),
  })),
});

/** 0.45 units in a frame, which is just inside the dead zone. */
const sprint = writeVmd({
  boneKeys: [0, 300].map((frame) => ({ bone: "全ての親", frame, position: [0.45 * frame, 0, 0] })),
});

const oneFrameOf = (milliseconds) => (dancer) => void (dancer.clock.deltaTime = milliseconds);

/** Returns what turns the root by a frame's worth. babylon-mmd reads the world matrix as it finds it. */
const spinning =
  ({ mesh }, rate) =>
  () => ((mesh.rotation.y += rate / 60), mesh.computeWorldMatrix(true));

const UPSETS = [
  ["a teleport", ({ mesh }) => void (mesh.position.set(100, 0, 50), (mesh.rotation.y = Math.PI))],
  ["a teleport by 10,000 units", ({ mesh }) => void mesh.position.set(0, 0, 10_000)],
  ["a near seek", ({ runtime }) => runtime.seekAnimation(runtime.currentFrameTime + 45, true)],
  ["a far seek", ({ runtime }) => runtime.seekAnimation(runtime.currentFrameTime + 150, true)],
  ["a loop to the start", ({ runtime }) => runtime.seekAnimation(0, true)],
  [
    "a swap to a distant motion",
    async ({ model, scene }) =>
      model.setRuntimeAnimation(model.createRuntimeAnimation(await loadMotion(scene, crouch))),
  ],
  ["a frame of no time", oneFrameOf(0)],
  ["a stall of 150 ms", oneFrameOf(150)],
  ["a stall of 1.5 s", oneFrameOf(1500)],
  ["a tab hidden for 5 s", oneFrameOf(5000)],
];

describe.each(subjects("api-miku"))("when %s dances", (_, fixture) => {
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

  it.each([0, 8])("a frame of %d ms among those of 30 Hz is drawn with its joints tied", async (milliseconds) => {
    const { clock, run, widestGap } = await watch(fixture);
    for (let round = 0; round < 90; round++) {
      clock.deltaTime = 2 * FRAME;
      run(6);
      clock.deltaTime = milliseconds;
      expect(widestGap(1)).toBeLessThan(0.26);
    }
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

describe("when the motion skips a little, or stops dead", () => {
  it.each([
    ["a seek by 3 frames", ({ runtime }) => runtime.seekAnimation(runtime.currentFrameTime + 3, true)],
    ["a seek by -20 frames", ({ runtime }) => runtime.seekAnimation(runtime.currentFrameTime - 20, true)],
    ["a pause", ({ runtime }) => runtime.pauseAnimation()],
    ["a shove of the root", ({ mesh }) => void (mesh.position.x += 0.45)],
  ])("%s opens no joint by more than 2 cm on screen", async (_, upset) => {
    const dancer = await watch(CHARACTER);
    for (let round = 0; round < 5; round++) {
      await dancer.runtime.playAnimation();
      dancer.run(90);
      await upset(dancer);
      expect(dancer.widestGap(20)).toBeLessThan(0.251);
    }
  });
});

describe.each([60, 144])("when the pace of a fast run breaks, at %d Hz", (rate) => {
  it.each([
    ["a paused seek by one frame", 0, ({ runtime }) => runtime.seekAnimation(runtime.currentFrameTime + 1, true)],
    ["a start", 0, ({ runtime }) => runtime.playAnimation()],
    ["a timeScale of 2", 1, ({ runtime }) => void (runtime.timeScale = 2)],
    ["a timeScale of 0", 2, ({ runtime }) => void (runtime.timeScale = 0)],
    ["the motion's end", 2, ({ runtime }) => runtime.setManualAnimationDuration(runtime.currentFrameTime + 1)],
  ])("%s opens no joint by more than 2 cm on screen", async (_, speed, upset) => {
    const dancer = await watch({ ...CHARACTER, motion: sprint });
    dancer.clock.deltaTime = 1000 / rate;
    await dancer.runtime.seekAnimation(10, true);
    if (speed) dancer.runtime.timeScale = speed;
    else dancer.runtime.pauseAnimation();
    dancer.run(1.5 * rate);
    await upset(dancer);
    expect(dancer.widestGap(rate / 4)).toBeLessThan(0.251);
  });
});

describe("when a model stands still", () => {
  it.each([
    ["its hips are shoved", "センター", (bone) => (bone.position = bone.position.add(new Vector3(0.45, 0, 0)))],
    ["its head is snapped round", "頭", (bone) => (bone.rotationQuaternion = Quaternion.FromEulerAngles(0.3, 0, 0))],
  ])("and %s, no joint opens by more than 2 cm on screen", async (_, name, jerk) => {
    const { run, bone, widestGap } = await watch(standing(CHARACTER));
    run(90);
    jerk(bone(name).linkedBone);
    expect(widestGap(15)).toBeLessThan(0.251);
  });
});

describe("when a gale presses the skirt against the legs", () => {
  it("no joint opens by more than 2 cm on screen", async () => {
    const { runtime, run, widestGap } = await watch({ ...CHARACTER, motion: crouch });
    runtime.physics.wind = { velocity: { x: 120, y: 170, z: -130 }, gust: 0.5 };
    run(90);
    expect(widestGap(480)).toBeLessThan(0.251);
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
