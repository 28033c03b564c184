import { PmdReader } from "babylon-mmd/esm/Loader/Parser/pmdReader.js";
import { describe, expect, it } from "vitest";
import { createHeadless, loadMotion } from "../../scenes/harness/headless.js";
import { scriptRuntime, yuremono } from "../../scenes/harness/runtimes.js";
import { writePmd, writeVmd } from "../../scenes/index.js";
import { corpusModel, hasCorpus } from "../support/corpus.js";
import { positionOf } from "../support/rigs.js";
import { ARM, FACE, LEG, posePmd, tugOfWar, yaw, yawOf } from "./support.js";

const uncorrected = PmdReader.ParseAsync.bind(PmdReader);
await import("../../src/entries/readers.js");

describe.each([
  ["this runtime", yuremono()],
  ["MmdRuntime", scriptRuntime],
])("with yuremono/readers, on %s", (_, runtime) => {
  it("a PMD's eyes follow 両目", async () => {
    const { bone } = await posePmd(FACE, { 両目: { rotation: yaw(0.3) } }, runtime);
    for (const eye of ["左目", "右目"]) expect(yawOf(bone(eye))).toBeCloseTo(0.3, 4);
  });

  it("a twist helper takes its share, and a follower of any bone the whole turn", async () => {
    const { bone } = await posePmd(ARM, { 腕捩: { rotation: yaw(1) } }, runtime);
    expect([yawOf(bone("腕捩1")), yawOf(bone("袖"))]).toEqual([expect.closeTo(0.25, 4), expect.closeTo(1, 4)]);
  });

  it("a knee bends no further than its foot's goal asks", async () => {
    const { bone } = await posePmd(LEG, { 左足ＩＫ: { position: [0, 0.05, 0] } }, runtime);
    // Thigh and shin span 9.95 units with the knee this far out. Near full reach, IK stops somewhat short of it.
    const exact = Math.sqrt(5 ** 2 + 0.2 ** 2 - 4.975 ** 2);
    expect(-positionOf(bone("左ひざ")).z).toBeGreaterThan(0.2);
    expect(-positionOf(bone("左ひざ")).z).toBeLessThan(exact);
  });

  it("a helper takes its share of what IK does in the same frame", async () => {
    const model = tugOfWar(["east"]);
    model.bones.push({ name: "helper", parent: "root", shares: { from: "link", percent: 50 } });
    const { bone } = await posePmd(model, { east: { position: [0, 0, 1] } }, runtime);
    expect(yawOf(bone("helper"))).toBeCloseTo(Math.PI / 8, 2);
  });

  it.each([
    [["east", "up", "west"]],
    [["west", "up", "east"]],
    [["west", "east", "up"]],
    [["up", "east", "west"]],
    [["east", "west", "east"]],
  ])("the IK list %j is solved in its order", async (order) => {
    const { bone } = await posePmd(tugOfWar(order), {}, runtime);
    expect(
      positionOf(bone("tip"))
        .subtract(positionOf(bone(order.at(-1))))
        .length(),
    ).toBeLessThan(0.01);
  });
});

describe("the corrected PMD reader", () => {
  it("keeps every index of a file on which babylon-mmd's throws, and leaves the app's bytes alone", async () => {
    const def = tugOfWar(["west", "east"]);
    const file = writePmd(def);
    await expect(uncorrected(file.buffer)).rejects.toThrow();
    const { bones, rigidBodies } = await PmdReader.ParseAsync(file.buffer);
    expect(bones.map(({ name }) => name)).toEqual(def.bones.map(({ name }) => name));
    expect(bones.map(({ parentBoneIndex }) => parentBoneIndex)).toEqual([-1, 0, 1, 0, 0, 0]);
    expect(rigidBodies.map(({ boneIndex }) => boneIndex)).toEqual([-1, 4]);
    expect(file).toEqual(writePmd(def));
  });

  it("changes nothing in a file without such faults", async () => {
    const { buffer } = writePmd(tugOfWar(["east", "west"]));
    expect(await PmdReader.ParseAsync(buffer)).toEqual(await uncorrected(buffer));
  });

  it("fails on a file that is cut short as babylon-mmd's does", async () => {
    const file = writePmd(tugOfWar(["west", "east"]));
    for (let length = 0; length < 760; length += 19) {
      const { buffer } = file.slice(0, length);
      const fault = await uncorrected(buffer).catch((error) => error);
      await expect(PmdReader.ParseAsync(buffer)).rejects.toThrow(fault.message);
    }
  });

  it.skipIf(!hasCorpus)("finds 両目 behind a real model's eyes", async () => {
    const { bones } = await PmdReader.ParseAsync(new Uint8Array(corpusModel("mei").model).buffer);
    const { parentIndex, ratio } = bones.find(({ name }) => name === "左目").appendTransform;
    expect([bones[parentIndex].name, ratio]).toEqual(["両目", 1]);
  });
});

describe("the corrected VMD reader", () => {
  it("reads the first format as it does the second", async () => {
    const { scene } = createHeadless();
    const def = {
      modelName: "初音ミクです",
      boneKeys: [{ bone: "頭", frame: 9, rotation: yaw(1) }],
      morphKeys: [{ morph: "あ", frame: 3, weight: 1 }],
    };
    const [first, second] = await Promise.all([1, 2].map((format) => loadMotion(scene, writeVmd({ ...def, format }))));
    expect(first.endFrame).toBe(9);
    expect(first).toEqual(second);
    scene.dispose();
  });
});
