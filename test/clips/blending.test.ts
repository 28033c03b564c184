import { Quaternion } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { writeVmd } from "../../scenes/index.js";
import { Dice } from "../support/Dice.js";
import { rotationOf } from "../support/rigs.js";
import { about, eased, largestStep, morphing, outcomeOf, puppet, stage, turning } from "./support.js";

const angleBetween = (a, b) =>
  2 * Math.asin(Math.min(1, Math.hypot(...a.conjugate().multiply(b).asArray().slice(0, 3))));

describe("a new clip on a layer", () => {
  it("fades from the old one, and what only one of them keys blends with the timeline", async () => {
    const below = { boneKeys: ["arm", "other arm", "head"].flatMap((bone) => turning(bone, -1, -1, 300)) };
    const motion = writeVmd({ ...below, morphKeys: morphing("blink", 0.5, 0.5, 300) });
    const { model, load, run, yaw, shown } = await stage(puppet(), { motion });
    const first = await load([...turning("arm", 0.2), ...turning("other arm", 1)], { morphKeys: morphing("smile", 1) });
    const second = await load([...turning("arm", 0.8), ...turning("head", 0.5)], { morphKeys: morphing("blink", 1) });
    const old = model.play(first, { loop: true });
    run(5);
    const clip = model.play(second, { loop: true, fade: 200 });
    expect(model.clips).toEqual([old, clip]);
    for (let frame = 1; frame <= 20; frame++) {
      run(1);
      const share = eased(frame / 20);
      expect([yaw("arm"), yaw("other arm"), yaw("head"), shown("smile"), shown("blink")]).toEqual(
        [0.2 + 0.6 * share, 1 - 2 * share, -1 + 1.5 * share, 1 - share, 0.5 + 0.5 * share].map((value) =>
          expect.closeTo(value, 4),
        ),
      );
    }
    expect([await outcomeOf(old.ended), model.clips.length]).toEqual([false, 1]);
  });

  it("fades from what shows in mid-fade, and never lets what lies below through", async () => {
    const { model, load, run, record, yaw, shown } = await stage();
    const motions = await Promise.all(
      [1, 1.2, 1.4].map((angle) => load(turning("arm", angle, angle, 3000), { morphKeys: morphing("smile", 1) })),
    );
    const dice = new Dice(1);
    model.play(motions[0]);
    run(1);
    const angles = [yaw()];
    for (let i = 0; i < 200; i++) {
      if (dice.chance(0.2)) model.clips.at(-1).stop(dice.between(200, 600));
      model.play(dice.pick(motions), { fade: dice.between(200, 600) });
      angles.push(...record(dice.whole(0, 12), yaw));
      expect(shown("smile")).toBeCloseTo(1, 5);
    }
    expect(Math.min(...angles)).toBeGreaterThan(0.9999);
    expect(largestStep(angles)).toBeLessThan(0.04);
  });

  it("ends one that has not yet shown", async () => {
    const { model, load } = await stage();
    const motion = await load(turning("arm", 1));
    for (let i = 0; i < 100; i++) model.play(motion, { fade: 300 });
    expect(model.clips).toHaveLength(1);
  });

  it("does not jump as a spinning dancer passes half a turn from it", async () => {
    const { model, load, run, record, bone } = await stage();
    const spin = [0, 1, 2, 3].map((i) => ({ bone: "arm", frame: 10 * i, rotation: about(0, 2 + 0.8 * i, 0) }));
    model.play(await load(spin));
    run(1);
    model.play(await load(turning("arm", 0.01)), { fade: 900, fadeOut: 0 });
    const turns = record(95, () => rotationOf(bone("arm")));
    expect(Math.max(...turns.slice(1).map((turn, i) => angleBetween(turn, turns[i])))).toBeLessThan(0.1);
  });
});

describe("layers", () => {
  it("blend any rotations as Babylon's slerp does, the higher over the lower in any order of playing", async () => {
    const names = Array.from({ length: 11 }, (_, i) => `bone${i}`);
    const { model, load, run, bone, at } = await stage({ bones: names.map((name) => ({ name })) });
    const dice = new Dice(2);
    const layers = [false, true, false, true].map((additive, layer) => ({
      options: { layer: layer - 1, additive, weight: dice.between(0.2, 0.9) },
      keys: names.filter(() => dice.chance(0.8)).map((name) => [name, dice.rotation(3), dice.vector(2)]),
    }));
    for (const { options, keys } of dice.shuffled(layers)) {
      const boneKeys = keys.map(([bone, q, p]) => ({ bone, frame: 0, rotation: q.asArray(), position: p.asArray() }));
      model.play(await load(boneKeys), options);
    }
    run(3);
    expect(model.clips.map(({ layer }) => layer)).toEqual([-1, 0, 1, 2]);
    for (const name of names) {
      let [rotation, position] = [Quaternion.Identity(), dice.vector(0)];
      for (const { options, keys } of layers)
        for (const [, q, p] of keys.filter(([keyed]) => keyed === name)) {
          rotation = Quaternion.Slerp(rotation, options.additive ? rotation.multiply(q) : q, options.weight);
          position = position.scale(options.additive ? 1 : 1 - options.weight).add(p.scale(options.weight));
        }
      expect(angleBetween(rotationOf(bone(name)), rotation)).toBeLessThan(1e-4);
      expect(at(name).subtract(position).length()).toBeLessThan(1e-5);
    }
  });

  it("add a morph's weight, and do not pile it up", async () => {
    const { model, load, run, shown } = await stage();
    model.morph.setMorphWeight("smile", 0.25);
    model.play(await load([], { morphKeys: morphing("smile", 1) }), { additive: true, weight: 0.5 });
    run(20);
    expect(shown("smile")).toBe(0.75);
  });

  it("take a bone that they turn back from where a lower one has moved it", async () => {
    const { model, load, run, at } = await stage();
    model.play(await load([{ bone: "arm", frame: 0, position: [0, 4, 0] }]));
    model.play(await load(turning("arm", 1)), { layer: 1, weight: 0.75 });
    run(1);
    expect(at("arm").y).toBe(10);
  });

  it.each([
    [{ bones: ["arm"] }, [1, 2, 0, 0, 0]],
    [{ bones: ["hand", "other arm"], morphs: ["blink"] }, [0, 1, 1, 0, 1]],
    [{ morphs: true }, [0, 0, 0, 1, 1]],
    [{ bones: true }, [1, 2, 1, 0, 0]],
  ])("touch only what the mask %j lets through", async (mask, expected) => {
    const { model, load, run, yaw, shown } = await stage();
    const motion = await load(
      ["arm", "hand", "other arm"].flatMap((bone) => turning(bone, 1)),
      { morphKeys: [...morphing("smile", 1), ...morphing("blink", 1)] },
    );
    model.play(motion).stop();
    model.play(motion, { mask });
    run(1);
    expect([yaw("arm"), yaw("hand"), yaw("other arm"), shown("smile"), shown("blink")]).toEqual(
      expected.map((value) => expect.closeTo(value, 5)),
    );
  });
});

describe("a clip's IK switch", () => {
  const lifted = writeVmd({ boneKeys: [0, 300].map((frame) => ({ bone: "leg IK", frame, position: [0, 2, -1] })) });
  const OFF = { propertyKeys: [{ frame: 0, ik: { "leg IK": false } }] };

  it("fades out and in with the clip", async () => {
    const { model, load, run, record, at } = await stage(puppet(), { motion: lifted });
    run(1);
    model.play(await load(turning("arm", 1), OFF), { fade: 400 });
    const heights = [at("foot").y, ...record(100, () => at("foot").y)];
    expect([heights[0], heights[50], heights[100]]).toEqual([2, 0, 2].map((y) => expect.closeTo(y, 2)));
    expect(largestStep(heights)).toBeLessThan(0.12);
  });

  it.each([{ mask: { bones: ["arm"] } }, { additive: true }])("is left alone with %j", async (options) => {
    const { model, load, run, at } = await stage(puppet(), { motion: lifted });
    model.play(await load(turning("arm", 1), OFF), options);
    run(1);
    expect(at("foot").y).toBeCloseTo(2, 2);
  });
});

describe("a clip's physics switches", () => {
  /** Holds the strand out level behind the head. */
  const held = (physics) => [
    ...turning("arm", 1, 1, 90).map((key) => ({ ...key, physics: physics === "legacy" ? physics : true })),
    ...[1, 2, 3, 4].map((i) => ({ bone: `hair${i}`, frame: 0, rotation: about(i > 1 ? 0.01 : -1.5, 0, 0), physics })),
  ];

  it("take hair from the solver and give it back, without a jump", async () => {
    const { model, load, run, record, at } = await stage();
    run(20);
    model.play(await load(held(false)), { fade: 500 });
    const heights = [at("tip").y, ...record(400, () => at("tip").y)];
    expect(heights[0]).toBeLessThan(6.1);
    expect(heights[150]).toBeGreaterThan(9.6);
    expect(heights[400]).toBeLessThan(7);
    expect(largestStep(heights)).toBeLessThan(0.25);
    expect([...model.rigidBodyStates]).toEqual([1, 1, 1, 1, 1]);
  });

  it("lend hair to the solver that the app has switched off, and take it back without a jump", async () => {
    const { model, load, run, record, at, bone } = await stage();
    model.rigidBodyStates.fill(0);
    bone("hair1").linkedBone.rotationQuaternion = Quaternion.FromEulerAngles(-1.5, 0, 0);
    run(5);
    model.play(await load(held(true)), { fade: 500 });
    const heights = [at("tip").y, ...record(320, () => at("tip").y)];
    expect(heights[240]).toBeLessThan(7);
    expect(heights[320]).toBe(heights[0]);
    // The tip falls up to 0.3 units in a frame as it swings, and a jump would be of 3.
    expect(largestStep(heights)).toBeLessThan(0.4);
  });

  it("give hair back at once when the clip is cut off", async () => {
    const { model, mesh, load, run, at } = await stage();
    const clip = model.play(await load(held(false)));
    run(20);
    clip.stop();
    run(5);
    run(20, () => (mesh.position.x += 0.1));
    expect(at("tip").x).toBeLessThan(-0.5);
  });

  it("are ignored in a motion that is older than they are", async () => {
    const { model, load, run, at } = await stage();
    model.play(await load(held("legacy")));
    run(100);
    expect(at("tip").y).toBeLessThan(6.1);
  });
});
