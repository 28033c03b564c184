// PMX 2.1's flip and impulse morphs, which reach a model through its parsed file.
import { PmxReader } from "babylon-mmd/esm/Loader/Parser/pmxReader.js";
import { describe, expect, it } from "vitest";
import { writePmx, writeVmd } from "../../scenes/index.js";
import { play, positionOf, rotationOf } from "../support/rigs.js";

const shift = (name, x) => ({ name, type: "bone", offsets: [{ bone: "mark", move: [x, 0, 0] }] });
const push = (name, offset) => ({ name, type: "impulse", offsets: [{ body: "puck", ...offset }] });

const MODEL = writePmx({
  softBodies: [],
  bones: [{ name: "mark" }, { name: "puck" }],
  vertices: [0, 1, 2].map((x) => ({ position: [x, x % 2, 0], normal: [0, 0, -1], skin: "mark" })),
  materials: [{ name: "face", indices: [0, 1, 2] }],
  // The body's X axis is the model's Y.
  bodies: [
    { bone: "puck", size: [1], rotation: [0, 0, Math.PI / 2], mass: 2, mask: 0, linearDamping: 0, angularDamping: 0 },
  ],
  morphs: [
    {
      name: "flip",
      type: "flip",
      offsets: ["one", "ten", "smile"].map((morph) => ({ morph, ratio: morph === "ten" ? 0.5 : 1 })),
    },
    push("push", { linear: [0.5, 0, 0] }),
    push("own push", { linear: [0.5, 0, 0], isLocal: true }),
    push("spin", { angular: [0, 0.2, 0] }),
    push("stop", {}),
    shift("one", 1),
    shift("ten", 10),
    { name: "smile", type: "vertex", offsets: [{ vertex: 0, move: [0, 1, 0] }] },
    { name: "of ten", type: "group", offsets: [{ morph: "ten", ratio: 1 }] },
    { name: "of flip", type: "group", offsets: [{ morph: "flip", ratio: 0.6 }] },
    { name: "of push", type: "group", offsets: [{ morph: "push", ratio: -1 }] },
  ],
});

async function open(fixture = {}) {
  const dancer = await play(MODEL, { options: { pmx: await PmxReader.ParseAsync(MODEL.buffer) }, ...fixture });
  dancer.runtime.physics.setGravity({ x: 0, y: 0, z: 0 });
  dancer.run(2);
  const set = (name, weight) => dancer.model.morph.setMorphWeight(name, weight);
  return { ...dancer, set, mark: () => positionOf(dancer.bone("mark")).x };
}

describe("a flip morph", () => {
  it("picks one morph by its weight, sets that one's weight whatever it was, and lets go of it", async () => {
    const { run, set, mark, mesh } = await open();
    const smile = mesh.metadata.meshes[0].morphTargetManager.getTarget(0);
    set("ten", 0.1);
    const shown = [0, 0.24, 0.25, 0.5, 0.75, 1, 3, -1].map(
      (weight) => (set("flip", weight), run(1), [mark(), smile.influence]),
    );
    expect(shown).toEqual([
      [1, 0],
      [1, 0],
      [2, 0],
      [5, 0],
      [1, 1],
      [1, 1],
      [1, 1],
      [1, 0],
    ]);
  });

  it("is driven by a group, and leaves later groups their members", async () => {
    const { run, set, mark } = await open();
    expect(["of flip", "of ten"].map((name) => (set(name, 1), run(1), set(name, 0), mark()))).toEqual([5, 10]);
  });

  it("takes a motion's keys", async () => {
    const morphKeys = [0, 60].map((frame) => ({ morph: "flip", frame, weight: 0.5 }));
    expect((await open({ motion: writeVmd({ morphKeys }) })).mark()).toBe(5);
  });
});

describe("an impulse morph", () => {
  /** The puck's velocity after half a second of a morph. */
  async function velocityAfter(name, weight, hertz = 60) {
    const { run, set, bone, clock } = await open();
    clock.deltaTime = 1000 / hertz;
    set(name, weight);
    run(hertz / 2);
    set(name, 0);
    run(6);
    const before = positionOf(bone("puck"));
    run(hertz);
    return positionOf(bone("puck")).subtract(before).asArray();
  }

  // Thirty impulses of 0.5 on a mass of 2.
  it.each([
    ["push", 1, 60, [7.5, 0, 0]],
    ["push", 0.4, 60, [3, 0, 0]],
    ["push", 1, 144, [7.5, 0, 0]],
    ["own push", 1, 60, [0, 7.5, 0]],
    ["of push", 1, 30, [-7.5, 0, 0]],
  ])("%s at %d and %d Hz gives a velocity of %j", async (name, weight, hertz, velocity) => {
    expect(await velocityAfter(name, weight, hertz)).toEqual(velocity.map((part) => expect.closeTo(part, 1)));
  });

  it("spins a body, and one of zeros stops it", async () => {
    const { run, set, bone } = await open();
    run(1, () => set("spin", 1));
    run(60, () => set("spin", 0));
    // An impulse of 0.2 on an inertia of 0.8, for a second.
    expect(2 * Math.asin(rotationOf(bone("puck")).y)).toBeCloseTo(0.25, 1);
    run(20, () => set("push", 1));
    run(3, () => (set("push", 0), set("stop", 0.1)));
    const stopped = bone("puck").worldMatrix.slice();
    run(10, () => set("stop", 0));
    expect([...bone("puck").worldMatrix]).toEqual([...stopped].map((value) => expect.closeTo(value, 3)));
  });
});

it.each([
  [7, /PmxReader/],
  [{ morphs: [{ name: "wink", type: 1 }] }, /not this model's file.*wink/],
  [{ morphs: [] }, /not this model's file.*one/],
])("a pmx of %j is refused", (pmx, message) => expect(play(MODEL, { options: { pmx } })).rejects.toThrow(message));
