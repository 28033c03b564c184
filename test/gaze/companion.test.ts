// What a companion needs of a gaze: nods on top of it, options that change, blinks that mind a smile, and sleep.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { characterPmx, writePmx } from "../../scenes/index.js";
import { Gaze } from "../../src/entries/index.js";
import { without } from "../corrections/support.js";
import { batchesIn, eachSubject, farthest, standing, watch } from "../robust/support.js";
import { play, ponytail, positionOf } from "../support/rigs.js";
import { DEGREE, at, bust, holding, largestStep, setUp, turn } from "./support.js";

describe("keepMotion", () => {
  it.each([0, 0.5, 1])("shows %d of the motion's nod and shake on top of the gaze", async (keepMotion) => {
    const { gaze, run, angles } = await setUp({ motion: holding({ 頭: turn(-10, 20) }) });
    gaze({ target: at(30), keepMotion });
    run();
    expect(angles("頭").yaw).toBeCloseTo(30 - 10 * keepMotion, 0);
    expect(angles("頭").pitch).toBeCloseTo(20 * keepMotion, 0);
  });

  it("leaves the eyes on the target", async () => {
    const { gaze, run, miss } = await setUp({ motion: holding({ 頭: turn(0, 6) }) });
    gaze({ target: at(30), keepMotion: 1 });
    run();
    expect([miss("頭", at(30)), miss("左目", at(30))]).toEqual([expect.closeTo(6, 0), expect.closeTo(0, 0)]);
  });
});

describe("set", () => {
  it("changes what it is given, keeps the rest, and does not start the gaze over", async () => {
    const { gaze, run, angles } = await setUp({ motion: holding({ 頭: turn(0, 20) }) });
    const looking = gaze({ target: at(60), limits: { head: { yaw: 40 * DEGREE } } });
    run();
    looking.set({ keepMotion: 1, limits: { head: { pitch: 15 * DEGREE } } });
    const path = run(2000, () => angles("頭"));
    expect(path.map(({ yaw }) => Math.round(yaw))).toEqual(path.map(() => 40));
    expect(path.at(-1).pitch).toBeCloseTo(15, 1);
    expect(largestStep([0, ...path.map(({ pitch }) => pitch)])).toBeLessThan(2);
  });

  it("changes nothing if any option is wrong", async () => {
    const { gaze, run, angles } = await setUp();
    const looking = gaze({ target: at(20) });
    expect(() => looking.set({ target: at(-50), weight: 2 })).toThrow(/weight/);
    expect(() => looking.set({ weight: 0, target: 7 })).toThrow(/target/);
    expect(() => looking.set({ weight: 0, keepMotion: -1 })).toThrow(/keepMotion/);
    expect(() => looking.set({ nod: 1 })).toThrow(/keepMotion/);
    run();
    expect(angles("頭").yaw).toBeCloseTo(20, 0);
    looking.dispose();
    expect(() => looking.set({})).toThrow(/disposed/);
  });
});

describe("a blink", () => {
  /** Two upper lids and a chin, and morphs whose names tell nothing. */
  const lids = (left, right) => [left, right].map((share, vertex) => ({ vertex, move: [0, -0.2 * share, 0] }));
  const FACE = writePmx({
    bones: bust(),
    vertices: [
      [0.4, 17.1],
      [-0.4, 17.1],
      [0, 16],
    ].map(([x, y]) => ({ position: [x, y, -1], normal: [0, 0, -1], skin: "頭" })),
    materials: [{ name: "face", indices: [0, 1, 2] }],
    morphs: [
      { name: "まばたき", type: "vertex", offsets: lids(1, 1) },
      { name: "smile", type: "vertex", offsets: lids(0.7, 0.7) },
      { name: "one eye", type: "vertex", offsets: lids(0, 1) },
      { name: "sleepy", type: "vertex", offsets: lids(0.4, 0.4) },
      { name: "wide", type: "vertex", offsets: lids(-0.3, -0.3) },
      { name: "mouth", type: "vertex", offsets: [{ vertex: 2, move: [0, -0.3, 0] }] },
      { name: "joy", type: "group", offsets: ["smile", "mouth"].map((morph) => ({ morph, ratio: 1 })) },
    ],
  });

  it.each([
    ["mouth", 1, 1],
    ["wide", 1, 1],
    ["sleepy", 1, 0.6],
    ["smile", 0.5, 0.5],
    ["smile", 1, 0],
    ["one eye", 1, 0],
    ["joy", 1, 0],
  ])("without a target, under %s at %d, goes as far as %d", async (morph, weight, deepest) => {
    const { gaze, run, model } = await setUp({ model: FACE });
    gaze({ blinks: true });
    model.morph.setMorphWeight(morph, weight);
    expect(Math.max(...run(7000, () => model.morph.getMorphWeight("まばたき")))).toBeCloseTo(deepest, 4);
  });

  eachSubject(
    it,
    "api-miku",
    "uka",
  )("of %s does not add to 笑い", async (_, fixture) => {
    const { run, model } = await watch(standing(fixture));
    const deepest = () => {
      let most = 0;
      run(420, () => (most = Math.max(most, model.morph.getMorphWeight("まばたき"))));
      return most;
    };
    new Gaze(model, { blinks: true });
    expect(deepest()).toBe(1);
    model.morph.setMorphWeight("笑い", 1);
    run(1);
    expect(deepest()).toBe(0);
  });
});

describe("physics", () => {
  async function looking() {
    const dancer = await watch({ model: characterPmx() });
    const target = new Vector3(10, 18, -20);
    new Gaze(dancer.model, { target, blinks: true, seed: 3 });
    dancer.run(13 * 60);
    return { ...dancer, target };
  }

  it("sleeps while only eyes and morphs move", async () => {
    const dancer = await looking();
    const eye = new Set();
    const talk = (frame) => {
      dancer.model.morph.setMorphWeight("あ", frame % 2);
      eye.add(dancer.bone("左目").worldMatrix.join());
    };
    expect(batchesIn({ run: (frames) => dancer.run(frames, talk) }, 300)).toBe(0);
    expect(eye.size).toBeGreaterThan(2);
  });

  it("wakes in the frame in which the head turns, and swings as if it had never slept", async () => {
    const dancers = [await looking(), await without(["sleep", "forcedSleep", "idleFade"], looking)];
    const before = dancers[0].centres();
    for (const { target } of dancers) target.x = -20;
    expect(dancers.map((dancer) => batchesIn(dancer, 12))).toEqual([12, 12]);
    const [slept, awake] = dancers.map(({ centres }) => centres());
    expect(farthest(slept, awake)).toBeLessThan(farthest(slept, before) / 10);
  });

  it.each(["addPoseHook", "addPostSwapHook"])(
    "that sleeps keeps no override of a hook that is gone: %s",
    async (add) => {
      const def = ponytail();
      def.bones.push({ name: "eye", parent: "head", position: [0, 10, -1] });
      const { run, model, bone } = await play(def);
      const remove = model[add]((pose) => {
        pose.setLocalPosition(bone("eye"), Vector3.Zero());
      });
      run(300);
      remove();
      run(1);
      expect(positionOf(bone("eye")).z).toBe(-1);
    },
  );
});
