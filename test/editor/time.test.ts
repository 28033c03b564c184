// Frames of no length, slow motion, long frames, and stepping a runtime that the scene drives too.
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { FRAME, createHeadless, loadModel, loadMotion } from "../../scenes/harness/headless.js";
import { writePmx, writeVmd } from "../../scenes/index.js";
import { MmdWorkerRuntime } from "../../src/entries/index.js";
import { PENDULUM } from "../corrections/support.js";
import { boneOf, theatre } from "../scene/support.js";
import { positionOf } from "../support/rigs.js";
import { dancer, difference, expectSameFilm } from "./support.js";

describe("0 ms is no time", () => {
  it.each([60, 30, 144])("such frames draw the last picture and change no future, at %d Hz", async (hertz) => {
    async function perform(isInterrupted) {
      const { runtime, film, picture, target, model } = await dancer();
      await runtime.playAnimation();
      return film(60, 1000 / hertz, async (frame) => {
        const last = picture();
        if (isInterrupted && frame > 0) expect(difference((await film(2, 0))[1], last)).toBeLessThan(1e-4);
        if (frame === 30) await runtime.seekAnimation(200, true);
        if (frame % 2 === 0) model.mesh.position.x += 0.2;
        target.x -= 0.5;
        if (isInterrupted) await film(1, 0);
      });
    }
    expectSameFilm(await perform(true), await perform(false));
  });

  it.each([60, 30])("one draws a snapshot that a new runtime has restored, at %d Hz", async (hertz) => {
    const [original, other] = [await dancer(), await dancer()];
    await original.runtime.playAnimation();
    const saved = (await original.film(50, 1000 / hertz, () => void (original.target.x -= 0.3))).at(-1);
    other.target.copyFrom(original.target);
    await other.runtime.restore(await original.runtime.snapshot());
    expect(difference((await other.film(1, 0))[0], saved)).toBeLessThan(1e-4);
    // Long enough for a saccade and a blink.
    const frames = 5 * hertz;
    expectSameFilm(await other.film(frames, 1000 / hertz), await original.film(frames, 1000 / hertz));
  });

  it("one carries the hair along with a pose that the app changes", async () => {
    const { add, run, runtime } = await theatre();
    const model = await add({ def: PENDULUM });
    await run(20, (frame) => (model.mesh.position.x = frame / 10));
    const before = positionOf(boneOf(model, "weight"));
    const { linkedBone } = boneOf(model, "hook");
    linkedBone.position = linkedBone.position.addInPlaceFromFloats(0, 0, 0.3);
    await runtime.stepAsync(0);
    expect(positionOf(boneOf(model, "weight")).subtract(before).asArray()).toEqual(
      [0, 0, 0.3].map((v) => expect.closeTo(v, 4)),
    );
  });
});

/** A body that nothing holds or slows, which falls ½ g t². */
const STONE = {
  bones: [{ name: "stone" }],
  bodies: [{ bone: "stone", mask: 0, linearDamping: 0, angularDamping: 0 }],
};

/** Drops the stone, and returns the time that its fall accounts for (s). */
async function fallTime(perform) {
  const stage = await theatre();
  const model = await stage.add({ def: STONE });
  await stage.run(1);
  await perform(stage);
  return Math.sqrt(-positionOf(boneOf(model, "stone")).y / 49);
}

describe("physics", () => {
  it.each([
    [false, 0.25, 2],
    [true, 0.25, 0.5],
    [true, 2, 4],
    [true, -0.5, 1],
  ])("with followsTimeScale %s and a timeScale of %d takes %d s in two", async (follows, timeScale, seconds) => {
    const time = await fallTime(({ runtime, run }) => {
      Object.assign(runtime, { timeScale }).physics.followsTimeScale = follows;
      return run(120);
    });
    expect(Math.abs(time - seconds)).toBeLessThan(1 / 60);
  });

  it("refuses a followsTimeScale that is no flag, and keeps a true one in a snapshot", async () => {
    const { runtime } = await theatre();
    expect(() => (runtime.physics.followsTimeScale = "yes")).toThrow(/followsTimeScale/);
    runtime.physics.followsTimeScale = true;
    const bytes = await runtime.snapshot();
    runtime.physics.followsTimeScale = false;
    await runtime.restore(bytes);
    expect(runtime.physics.followsTimeScale).toBe(true);
  });
});

describe("stepAsync at a low frame rate", () => {
  it.each([10, 4, 1])("drops no time at %d Hz, and shows the frame's own", async (hertz) => {
    const time = await fallTime(({ run }) => run(2 * hertz, undefined, hertz));
    expect(Math.abs(time - 2)).toBeLessThan(1 / 60);
  });

  it.each(["playing", "seeking"])("takes %s by a frame's length for no leap", async (way) => {
    const { runtime, film, model } = await dancer({ isDressed: false });
    if (way === "playing") await runtime.playAnimation();
    await film(6, 750, (frame) => way === "seeking" && runtime.seekAnimation(22.5 * frame, true));
    expect(model.core.requirePhysics().rig.corrections.count("preRoll")).toBe(1);
  });
});

describe("stepAsync on a registered runtime", () => {
  async function registered() {
    const { scene } = createHeadless();
    onTestFinished(() => scene.dispose());
    const runtime = await MmdWorkerRuntime.create(scene, { threading: "inline" });
    const model = runtime.createMmdModel(await loadModel(scene, writePmx(PENDULUM)));
    const motion = await loadMotion(scene, writeVmd({ boneKeys: [{ bone: "hook", frame: 300, position: [1, 0, 0] }] }));
    model.setRuntimeAnimation(model.createRuntimeAnimation(motion));
    runtime.register(scene);
    await runtime.playAnimation();
    const warn = vi.spyOn(Logger, "Warn").mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    return { scene, runtime, warn };
  }

  it("is drawn by the next render, which runs no frame of its own", async () => {
    const { scene, runtime, warn } = await registered();
    for (let frame = 0; frame < 10; frame++) {
      await runtime.stepAsync(100);
      scene.render();
    }
    expect([runtime.statistics.frames, runtime.currentFrameTime]).toEqual([10, expect.closeTo(30, 6)]);
    scene.render();
    expect(runtime.statistics.frames).toBe(11);
    expect(warn).not.toHaveBeenCalled();
  });

  it("warns once if the scene runs frames between the steps", async () => {
    const { scene, runtime, warn } = await registered();
    for (let frame = 0; frame < 3; frame++) {
      await runtime.stepAsync(FRAME);
      scene.render();
      scene.render();
    }
    expect(warn.mock.calls).toEqual([[expect.stringMatching(/between two calls of stepAsync/)]]);
  });
});
