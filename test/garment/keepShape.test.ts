import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { stateOf } from "./meshes.js";
import { LENGTH, TOP, banner, pendulum } from "./rigs.js";
import { farthest, fitting } from "./support.js";

const GRAVITY = 98;

/** The spring's natural frequency (rad/s). */
const frequencyOf = (keepShape) => 15 * Math.sqrt(keepShape / (1 - keepShape));
const sagOf = (keepShape) => GRAVITY / frequencyOf(keepShape) ** 2;

/** Neither the air nor its own bending bears any of this fabric's weight. */
const LIMP = { bendCompliance: 1e12, damping: 0, drag: 0, lift: 0 };

/** A level banner, with a way to tell how far it has sunk along the line at a distance from its band. */
async function shelf(options, def = banner({ level: true })) {
  const dancer = await fitting(def);
  dancer.wear({ fabric: LIMP, colliders: [], ...options });
  const sagAt = (z) => TOP - dancer.shown()[dancer.rest.findIndex((point) => point.x === 0 && point.z === z)].y;
  return { ...dancer, sagAt };
}

/** A banner that a pendulum swings, more at the hem than at the top. */
const swung = () =>
  banner({
    skin: (v) => [
      ["bar", 1 - v],
      ["swing", v],
    ],
    ...pendulum([0, TOP - 3, 0], 0.3),
  });

describe("under gravity", () => {
  it.each([0.2, 0.5, 0.9])("cloth with no pins and a keepShape of %f sinks by g / ω²", async (keepShape) => {
    const { run, shown, rest } = await shelf({ keepShape, pins: () => false });
    run(150);
    const expected = rest.map((point) => point.add(new Vector3(0, -sagOf(keepShape), 0)));
    expect(farthest(shown(), expected)).toBeLessThan(0.02 * sagOf(keepShape));
  });

  it("it gets there as a critically damped spring does", async () => {
    const { run, sagAt, runtime } = await shelf({ keepShape: 0.2, pins: () => false });
    runtime.physics.settlingTime = 0;
    const sags = Array.from({ length: 60 }, () => (run(), sagAt(LENGTH) / sagOf(0.2)));
    // A rest pose is shown for the first frames, so time is counted from where the cloth has gone half of its way.
    const after = sags.findIndex((sag) => sag > 0.5);
    const halfTime = after - (sags[after] - 0.5) / (sags[after] - sags[after - 1]);
    const HALF_PHASE = 1.678;
    for (let frame = after; frame < sags.length; frame++) {
      const phase = HALF_PHASE + (frequencyOf(0.2) * (frame - halfTime)) / 60;
      expect(Math.abs(sags[frame] - (1 - (1 + phase) * Math.exp(-phase)))).toBeLessThan(0.02);
    }
  });

  it("a pair goes evenly from the root to the hem", async () => {
    const { run, sagAt } = await shelf({ keepShape: [1, 0.8] });
    run(120);
    for (const share of [0.25, 0.5, 0.75, 1]) expect(sagAt(share * LENGTH) / sagOf(1 - 0.2 * share)).toBeCloseTo(1, 1);
  });

  it("a function gives each vertex its own", async () => {
    const { run, sagAt } = await shelf({ keepShape: ({ z }) => (z <= LENGTH / 2 ? 0.95 : 0.8) });
    run(120);
    expect(sagAt(LENGTH / 4) / sagOf(0.95)).toBeCloseTo(1, 1);
    expect(sagAt(LENGTH) / sagOf(0.8)).toBeCloseTo(1, 1);
  });
});

describe("by default", () => {
  async function blown(def, options) {
    const { wear, run, shown } = await fitting(def);
    wear({ windVelocity: new Vector3(0, 0, 50), ...options });
    run(30);
    return shown();
  }

  it.each([
    [0.6, "rigid bodies swing", swung(), 0],
    [0, "none swings", banner(), 0.6],
  ])("it is %f in cloth that %s", async (keepShape, _, def, other) => {
    const byDefault = await blown(def, {});
    expect(farthest(byDefault, await blown(def, { keepShape }))).toBeLessThan(0.01);
    expect(farthest(byDefault, await blown(def, { keepShape: other }))).toBeGreaterThan(0.5);
  });
});

describe("at 1", () => {
  it("cloth that nothing touches is drawn as it is skinned, between the particles too", async () => {
    // The weights ripple from row to row, which a coarse sheet cannot show.
    const ripple = (v) => v * (0.8 + 0.2 * Math.cos(12 * Math.PI * v));
    const skin = (v) => [
      ["bar", 1 - ripple(v)],
      ["swing", ripple(v)],
    ];
    const { wear, run, turn, shown, skinned, rest } = await fitting(
      banner({ cells: 24, skin, ...pendulum([0, TOP - 3, 0], 0.3) }),
    );
    expect(wear({ keepShape: 1, proxySpacing: 0.8, colliders: [] }).particleCount).toBeLessThan(rest.length / 8);
    let travel = 0;
    for (let frame = 0; frame < 60; frame++) {
      turn("bar", Math.sin(frame / 10), 0.5 * Math.sin(frame / 7));
      run();
      // The coarse sheet alone would miss by ten times as much.
      expect(farthest(shown(), skinned())).toBeLessThan(0.025);
      travel = Math.max(travel, farthest(skinned(), rest));
    }
    expect(travel).toBeGreaterThan(1);
  });
});

describe("a value that is no share", () => {
  it.each([
    ["below 0", -0.1],
    ["above 1", 1.5],
    ["NaN", NaN],
    ["a string", "0.5"],
    ["at the root", [2, 0.5]],
    ["at the hem", [0.5, -1]],
    ["in a list of one", [0.5]],
    ["in a list of three", [1, 0.5, 0]],
    ["from a function", ({ y }) => (y < TOP - 3 ? undefined : 0.5)],
  ])("%s is refused, and the model stays as it was", async (_, keepShape) => {
    const { wear, run, part } = await fitting(banner());
    run();
    const before = stateOf(part);
    expect(() => wear({ keepShape })).toThrow(/keepShape/);
    run();
    expect(stateOf(part)).toEqual(before);
    expect(() => wear({ keepShape: 0.5 })).not.toThrow();
  });
});

it("cloth that keeps its shape is stretched by the limbs that it is skinned to", async () => {
  const bones = [{ name: "arm", parent: "bar", position: [0, TOP, 0] }];
  const skin = (v) => [
    ["bar", 1 - v],
    ["arm", v],
  ];
  const { wear, run, bone, shown, skinned, rest } = await fitting(banner({ bones, skin }));
  wear({ keepShape: 0.6 });
  run(90, (frame) => (bone("arm").linkedBone.position = new Vector3(0, -Math.min(2, frame / 15), 0)));
  expect(farthest(skinned(), rest)).toBeCloseTo(2, 3);
  expect(farthest(shown(), skinned())).toBeLessThan(0.2);
});
