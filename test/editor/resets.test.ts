// What a reset shows, when it is skipped, and what it forgets.
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { FRAME } from "../../scenes/harness/headless.js";
import { writeVmd } from "../../scenes/index.js";
import { bindNode } from "../../src/entries/index.js";
import { PIGTAIL } from "../drop-in/rigs.js";
import { banner } from "../garment/rigs.js";
import { mean } from "../garment/support.js";
import { dress } from "../garment/worlds.js";
import { boneOf, sway, theatre } from "../scene/support.js";
import { positionOf } from "../support/rigs.js";
import { dancer, expectSameFilm } from "./support.js";

/** The head at these places along Z, a key each second. */
const walk = (...places) =>
  writeVmd({ boneKeys: places.map((z, i) => ({ bone: "head", frame: 30 * i, position: [0, 0, z] })) });

/** The pigtail is modelled level, so hair that has not settled shows at once. */
async function pigtail(motion = walk(0, 5, 10, 15, 20, 25), threading = "inline") {
  const stage = await theatre(threading);
  const { runtime } = stage;
  const model = await stage.add({ def: PIGTAIL, motion });
  const { corrections } = model.core.requirePhysics().rig;
  return {
    ...stage,
    model,
    preRolls: () => corrections.count("preRoll"),
    /** Where the strand's end is, from the head. */
    end: () => positionOf(boneOf(model, "end")).subtract(positionOf(boneOf(model, "head"))),
    liveFrame: () => (runtime.beforePhysics(FRAME), runtime.afterPhysics()),
  };
}

const HANGING = new Vector3(1, -2, 0);
const expectHanging = (end) => expect(Vector3.Distance(end, HANGING)).toBeLessThan(0.25);

describe("no frame shows unsettled hair", () => {
  it.each([
    ["initializePhysics", ({ model }) => model.initializePhysics()],
    ["a far seek", ({ runtime }) => runtime.seekAnimation(140, true)],
    ["a near seek", ({ runtime }) => runtime.seekAnimation(20, true)],
  ])("a live frame carries the last hair along after %s", async (_, act) => {
    const stage = await pigtail();
    await stage.run(5);
    const before = stage.preRolls();
    await act(stage);
    for (let frame = 0; frame < 4; frame++) {
      stage.liveFrame();
      expectHanging(stage.end());
    }
    expect(stage.preRolls()).toBe(before + 1);
  });

  it.each([
    ["inline", FRAME],
    ["inline", 0],
    ["transfer", FRAME],
    ["shared", 0],
  ])("the first stepAsync waits for it, %s and at %d ms", async (threading, milliseconds) => {
    const { runtime, model, scene, end } = await pigtail(undefined, threading);
    const node = new TransformNode("charm", scene);
    bindNode(model.bodies[2], node);
    let calls = 0;
    model.addPostSwapHook(() => void calls++);
    await runtime.stepAsync(milliseconds);
    expectHanging(end());
    expect(node.position.y).toBeCloseTo(7, 0);
    expect(calls).toBe(1);
  });

  it("nor cloth that has yet to fall", async () => {
    const { add, run, runtime } = await theatre();
    const model = await add({ def: banner({ level: true }) });
    const { shown } = dress(model, { keepShape: 0 });
    const modelled = mean(shown()).y;
    await run(1);
    const first = mean(shown()).y;
    await run(300);
    const hanging = mean(shown()).y;
    expect(Math.abs(first - hanging)).toBeLessThan((modelled - hanging) / 10);
    model.initializePhysics();
    for (let frame = 0; frame < 5; frame++) {
      runtime.beforePhysics(FRAME);
      runtime.afterPhysics();
      expect(Math.abs(mean(shown()).y - hanging)).toBeLessThan((modelled - hanging) / 10);
    }
  });
});

describe("an automatic reset", () => {
  async function preRollsOfALoop(motion) {
    const { runtime, liveFrame, preRolls, run } = await pigtail(motion);
    runtime.onPauseAnimationObservable.add(() => void (runtime.seekAnimation(0, true), runtime.playAnimation()));
    await runtime.playAnimation();
    await run(1);
    for (let frame = 0; frame < 200; frame++) liveFrame();
    return preRolls() - 1;
  }

  it("is skipped at the seam of a loop", async () => expect(await preRollsOfALoop(walk(0, 1, 1, 0))).toBe(0));

  it("is made at a seam whose ends differ", async () => expect(await preRollsOfALoop(walk(0, 1, 2, 3))).toBe(1));

  it("waits for the pose of a seek that was not evaluated", async () => {
    const { runtime, run, preRolls } = await pigtail();
    await run(2);
    await runtime.seekAnimation(120);
    await run(2);
    expect(preRolls()).toBe(1);
    await runtime.playAnimation();
    await run(1);
    expect(preRolls()).toBe(2);
  });

  it("is made once at each end of a drag in live frames, with the hair hanging all along", async () => {
    const { runtime, run, liveFrame, preRolls, end } = await pigtail();
    await run(2);
    for (let frame = 0; frame < 120; frame++) {
      if (frame < 100) await runtime.seekAnimation((7 + frame * 37) % 150, true);
      liveFrame();
      expectHanging(end());
    }
    expect(preRolls()).toBe(1 + 2);
  });
});

describe("initializePhysics forgets everything", () => {
  async function exportAfter(preview, hertz, options = {}) {
    const stage = await dancer(options);
    const { runtime, model, film } = stage;
    runtime.physics.wind = { velocity: { x: 10, y: 0, z: 4 }, gust: 0.8 };
    runtime.physics.groundHeight = 0;
    await preview(stage);
    runtime.pauseAnimation();
    model.mesh.position.set(3.3, 0, -700.1);
    model.rigidBodyStates.fill(1);
    model.initializePhysics();
    return film(70, 1000 / hertz, (frame) => runtime.seekAnimation(40 + (frame * 30) / hertz, true));
  }

  const playAt = (milliseconds) => async (stage) => {
    await stage.runtime.playAnimation();
    await stage.film(23, milliseconds);
  };

  it.each([
    ["frames of 7 ms", playAt(7), 30],
    ["frames of 45 ms", playAt(45), 144],
    [
      "live frames of a root that walks in ticks, with bodies switched off",
      async ({ model, liveFrame }) => {
        for (let frame = 0; frame < 50; frame++) {
          if (frame % 3 === 0) model.mesh.position.x += 0.7;
          if (frame === 30) model.rigidBodyStates.fill(0);
          liveFrame(11);
        }
      },
      60,
    ],
  ])("an export is the same after %s as on a new model", async (_, preview, hertz) => {
    expectSameFilm(await exportAfter(preview, hertz), await exportAfter(() => {}, hertz));
  });

  it("and for hair that lies on the floor", async () => {
    const { runtime, add, run } = await theatre();
    const model = await add();
    runtime.physics.groundHeight = 7;
    const film = async () => {
      const pictures = [];
      model.initializePhysics();
      await run(20, (frame) => {
        sway(model, frame / 60);
        if (frame > 1) pictures.push(model.worldTransformMatrices.slice());
      });
      return pictures;
    };
    expectSameFilm(await film(), await film());
  });

  it("and in a worker", async () => {
    expectSameFilm(await exportAfter(playAt(7), 30, { threading: "transfer" }), await exportAfter(() => {}, 30));
  });
});
