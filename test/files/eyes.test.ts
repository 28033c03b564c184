// A PMD's eyes as babylon-mmd's own reader leaves them: this file must not import yuremono/readers.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { scriptRuntime } from "../../scenes/harness/runtimes.js";
import { Gaze } from "../../src/entries/index.js";
import { appendOf } from "../../src/mmd/pmdEyes.js";
import { play } from "../support/rigs.js";
import { FACE, posePmd, yaw, yawOf } from "./support.js";

const padded = (bones, length) => [
  ...bones,
  ...Array.from({ length: length - bones.length }, (_, i) => ({ name: `${i}` })),
];
const eyesOf = ({ bone }) => [yawOf(bone("左目")), yawOf(bone("右目"))];

describe("a PMD's eyes", () => {
  const glance = { 両目: { rotation: yaw(0.3) } };

  it("stay still under babylon-mmd", async () => {
    expect(eyesOf(await posePmd(FACE, glance, scriptRuntime))).toEqual([expect.closeTo(0), expect.closeTo(0)]);
  });

  it.each([5, 25, 100])("follow 両目 when it is bone %i", async (index) => {
    const bones = [...padded(FACE.bones.slice(0, -1), index), FACE.bones.at(-1)];
    expect(eyesOf(await posePmd({ bones }, glance))).toEqual([expect.closeTo(0.3, 4), expect.closeTo(0.3, 4)]);
  });

  it("look at a gaze's target, whatever the motion does to 両目", async () => {
    const dancer = await posePmd(FACE, glance);
    new Gaze(dancer.model, { target: new Vector3(200, 11, -1000) });
    dancer.run(120);
    for (const angle of eyesOf(dancer)) expect(angle).toBeCloseTo(-Math.atan(0.2), 1);
  });
});

describe("a PMX's twist helper", () => {
  it("keeps its source, though its ratio in percent is the index of 両目", async () => {
    const arm = [
      { name: "腕" },
      { name: "腕捩", parent: "腕" },
      { name: "腕捩1", parent: "腕", append: { from: "腕捩", ratio: 0.25 } },
    ];
    const { mesh } = await play({ bones: [...padded(arm, 25), { name: "両目" }] });
    // One that was converted from a PMD is hidden, and so has the very flags of a misread eye.
    const bones = mesh.metadata.bones.with(2, { ...mesh.metadata.bones[2], flag: 0x0112 });
    expect(appendOf(bones, 2)).toEqual({ parentIndex: 1, ratio: 0.25 });
  });
});
