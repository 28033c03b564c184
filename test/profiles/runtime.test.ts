import { describe, expect, it, onTestFinished } from "vitest";
import { yuremono } from "../../scenes/harness/runtimes.js";
import { characterPmx, danceVmd } from "../../scenes/index.js";
import { MmdWorkerRuntime } from "../../src/entries/index.js";
import { describeRig } from "../../src/mmd/describeRig.js";
import { PROFILES } from "../../src/solver/profiles.js";
import { CROUCH } from "../robust/support.js";
import { Dice } from "../support/Dice.js";
import { gaugesOf } from "../support/gauges.js";
import { expectNear } from "../support/near.js";
import { play, ponytail } from "../support/rigs.js";
import { LIVE_UPSETS, Show, UPSETS } from "../support/Show.js";
import { checkBodies, checkBones, checkFinite, surfacesOf } from "../support/soundness.js";

const playIn = (profile, def = ponytail()) => play(def, {}, yuremono("inline", profile));

it("a runtime's step is its timeStep, as a world's is, and babylon-mmd's fixedTimeStep is the same setting", async () => {
  const { physics } = (await playIn(undefined)).runtime;
  physics.timeStep = 1 / 90;
  expect(physics.fixedTimeStep).toBe(1 / 90);
  physics.fixedTimeStep = 1 / 120;
  expect(physics.timeStep).toBe(1 / 120);
  for (const name of ["timeStep", "fixedTimeStep"])
    expect(() => (physics[name] = 0)).toThrow(new RegExp(`^${name} must`));
});

describe("a runtime's profile", () => {
  it("is the default unless another is asked for, and a wrong name is refused", async () => {
    expect((await playIn(undefined)).runtime.physics.profile).toBe("babylon-mmd");
    expect((await playIn("mmd")).runtime.physics.profile).toBe("mmd");
    await expect(MmdWorkerRuntime.create(null, { profile: "MMD" })).rejects.toThrow(
      /profile.*"babylon-mmd".*"mmd".*MMD/,
    );
  });

  it.each([
    ["babylon-mmd", "mmd"],
    ["mmd", "babylon-mmd"],
  ])("is named by its snapshots: one of %s is refused under %s, which stays as it was", async (from, to) => {
    const [{ runtime: source }, { runtime }] = [await playIn(from), await playIn(to)];
    const before = await runtime.snapshot();
    await expect(runtime.restore(await source.snapshot())).rejects.toThrow(
      `it was taken with the profile "${from}", and this runtime has "${to}"`,
    );
    expect(await runtime.snapshot()).toEqual(before);
  });
});

describe("in the mmd profile", () => {
  it("a capsule has the inertia of a box with a margin, and no joint has a frame offset", async () => {
    const def = ponytail();
    Object.assign(def.bodies[1], { shape: "capsule", size: [0.2, 1, 0], mass: 3 });
    const { mesh } = await playIn("mmd", def);
    const { bodies, usesFrameOffset } = describeRig(mesh.metadata, 2, true, console, PROFILES.mmd);
    expectNear(bodies[1].body.inertia, [0.48 ** 2 + 1.48 ** 2, 2 * 0.48 ** 2, 0.48 ** 2 + 1.48 ** 2], 1e-5);
    expect(usesFrameOffset).toBe(false);
  });

  it.each([
    ["gravity", () => undefined],
    ["wind", ({ runtime }) => (runtime.physics.wind = { velocity: { x: 30, y: 0, z: 0 } })],
    ["a part's gravity", ({ model }) => model.getPart("hair").set({ gravityScale: 0 })],
  ])("a damping of 1 cancels %s", async (_name, act) => {
    const def = ponytail();
    for (const body of def.bodies) body.linearDamping = 1;
    for (const joint of def.joints) Object.assign(joint, { linearMin: [1, 1, 1], linearMax: [-1, -1, -1] });
    const dancer = await playIn("mmd", def);
    act(dancer);
    dancer.run(30);
    expectNear(dancer.bone("tip").worldMatrix.slice(12, 15), [0, 6, 1], 1e-4);
  });
});

describe("under the mmd profile, rough use", () => {
  const dancer = { model: characterPmx({ cape: true }), garment: { material: "cape" } };

  async function open(threading) {
    const show = await Show.open([dancer, { model: dancer.model }], [danceVmd(), CROUCH], threading, "mmd");
    onTestFinished(() => show.close());
    return show;
  }

  async function run(show, frames) {
    for (let frame = 0; frame < frames; frame++) await show.frame();
    return show.onStage.map(({ model }) => model.worldTransformMatrices.slice());
  }

  it("does no harm: all stays finite, nothing runs away, and the joints are shut afterwards", async () => {
    const [show, dice] = [await open("inline"), new Dice(1)];
    show.onFrame = () => {
      for (const { model, garment } of show.onStage) {
        checkBones(model);
        checkBodies(model.bodies);
        if (garment) for (const surface of surfacesOf(model, "cape")) checkFinite("A garment", surface);
      }
    };
    for (const [name, upset] of Object.entries(LIVE_UPSETS)) {
      await upset(show, dice);
      await run(show, 20);
      expect(show.errors, name).toEqual([]);
      for (const { model } of show.onStage) expect(gaugesOf(model).gap(), name).toBeLessThan(0.5);
    }
  });

  it("gives the same bits in every threading mode, and again after a restore", async () => {
    const outcomeIn = async (threading) => {
      const [show, dice] = [await open(threading), new Dice(2)];
      for (const name of ["look", "wind", "floor", "terrain", "grab", "teleport", "nearSeek", "push"]) {
        await UPSETS[name](show, dice);
        await run(show, 6);
      }
      show.grip?.release();
      const snapshot = await show.runtime.snapshot();
      const future = await run(show, 10);
      await show.runtime.restore(snapshot);
      expect(await run(show, 10)).toEqual(future);
      return future;
    };
    const inline = await outcomeIn("inline");
    for (const threading of ["transfer", "shared"]) expect(await outcomeIn(threading)).toEqual(inline);
  });
});
