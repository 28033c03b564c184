import { describe, expect, it } from "vitest";
import { at, holding, setUp } from "./support.js";

const STEP = 10;
const morphs = ["まばたき", "wink"].map((name) => ({
  name,
  type: "vertex",
  offsets: [{ vertex: 0, move: [0, 1, 0] }],
}));

/** The start and length (ms) of each run of samples that pass the test. */
function runs(samples, passes) {
  const found = [];
  samples.forEach((sample, i) => {
    if (!passes(sample, i)) return;
    if (i === 0 || !passes(samples[i - 1], i - 1)) found.push({ start: i * STEP, length: 0 });
    found.at(-1).length += STEP;
  });
  return found;
}

const gaps = (found) => found.slice(1).map(({ start }, i) => start - found[i].start);

describe("with saccades", () => {
  async function record(options) {
    const s = await setUp();
    s.gaze({ target: at(0), fadeTime: 0, saccades: undefined, ...options });
    return s.run(30_000, () => ({ eye: s.angles("両目").yaw, head: s.angles("頭").yaw }), STEP);
  }

  it("darts the eyes a little every 0.4 to 2.2 s, and leaves the head still", async () => {
    const path = await record({ seed: 1 });
    const darts = runs(path, ({ eye }, i) => i > 0 && Math.abs(eye - path[i - 1].eye) > 1e-4);
    expect(darts.length).toBeGreaterThan(13);
    expect(Math.min(...gaps(darts))).toBeGreaterThanOrEqual(400 - STEP);
    expect(Math.max(...gaps(darts))).toBeLessThanOrEqual(2200 + STEP);
    expect(Math.max(...path.map(({ eye }) => Math.abs(eye)))).toSatisfy((widest) => widest > 1 && widest < 2.01);
    expect(Math.max(...path.map(({ head }) => Math.abs(head)))).toBeLessThan(1e-4);
  });

  it("repeats them for one seed, and not for another", async () => {
    const path = await record({ seed: 1 });
    expect(await record({ seed: 1 })).toEqual(path);
    expect(await record({ seed: 2 })).not.toEqual(path);
  });
});

describe("with blinks", () => {
  async function record(options, { motion, morph = "まばたき" } = {}) {
    const s = await setUp({ morphs, motion });
    s.gaze({ blinks: true, seed: 5, ...options });
    return s.run(30_000, () => s.model.morph.getMorphWeight(morph), STEP);
  }

  it("shuts the eyes for 0.2 s every 2 to 6 s, also without a target", async () => {
    const weights = await record({});
    const blinks = runs(weights, (weight) => weight > 0);
    expect(blinks.length).toBeGreaterThan(4);
    for (const { length } of blinks) expect(Math.abs(length - 200)).toBeLessThanOrEqual(STEP);
    for (const gap of gaps(blinks)) expect(Math.abs(gap - 4000)).toBeLessThanOrEqual(2000 + STEP);
    expect(runs(weights, (weight) => weight === 1)).toHaveLength(blinks.length);
  });

  it("shows the larger of its own blink and the motion's", async () => {
    const motion = holding(
      {},
      [0, 9000].map((frame) => ({ morph: "まばたき", frame, weight: 0.5 })),
    );
    const alone = await record({});
    expect(await record({}, { motion })).toEqual(alone.map((weight) => Math.max(weight, 0.5)));
  });

  it("uses the morph that is named", async () => {
    expect(await record({ blinks: "wink" }, { morph: "wink" })).toEqual(await record({}));
  });

  it.each([{ blinks: undefined }, { weight: 0 }])("stays open with %o", async (options) => {
    expect(Math.max(...(await record(options)))).toBe(0);
  });

  it("still looks if the model cannot blink", async () => {
    const s = await setUp();
    s.gaze({ target: at(30), blinks: true });
    s.run(7000);
    expect(s.angles("頭").yaw).toBeCloseTo(30, 1);
  });
});
