import { Quaternion } from "@babylonjs/core/Maths/math.vector.js";
import { BvmdConverter } from "babylon-mmd/esm/Loader/Optimized/bvmdConverter.js";
import { BvmdLoader } from "babylon-mmd/esm/Loader/Optimized/bvmdLoader.js";
import { VpdLoader } from "babylon-mmd/esm/Loader/vpdLoader.js";
import { describe, expect, it } from "vitest";
import { loadMotion } from "../../scenes/harness/headless.js";
import { CHARACTER, batchesIn } from "../robust/support.js";
import { about, eased, largestStep, morphing, outcomeOf, stage, turning } from "./support.js";

describe("a clip", () => {
  it.each([
    ["VMD", (motion) => motion],
    ["BVMD", (motion, scene) => new BvmdLoader(scene).loadFromBuffer("dance", BvmdConverter.Convert(motion))],
  ])("of a %s file poses and swings a model as the timeline does", async (_, convert) => {
    const [played, timeline] = [await stage(CHARACTER.model), await stage(CHARACTER.model, CHARACTER)];
    // An eighth of a motion frame, which both clocks add up exactly.
    played.clock.deltaTime = timeline.clock.deltaTime = 125 / 8;
    played.model.play(convert(await loadMotion(played.scene, CHARACTER.motion), played.scene));
    for (const { run } of [played, timeline]) run(150);
    expect(played.model.worldTransformMatrices).toEqual(timeline.model.worldTransformMatrices);
  });

  it("of a VPD pose holds until it is stopped", async () => {
    const { model, scene, run, yaw, shown } = await stage();
    const text = `Vocaloid Pose Data file\n\nx.osm;\n1;\n\nBone0{arm\n0,0,0;\n${about(0, 1, 0)};\n}\n\nMorph0{smile\n0.5;\n}\n`;
    const pose = new VpdLoader(scene).loadFromBuffer("pose", new TextEncoder().encode(text).buffer);
    const clip = model.play(pose, { fade: 100 });
    run(300);
    expect([clip.name, clip.duration, await outcomeOf(clip.ended)]).toEqual(["pose", 0, "pending"]);
    expect([yaw(), shown("smile")]).toEqual([expect.closeTo(1, 5), 0.5]);
    clip.stop();
    run(5);
    expect(yaw()).toBeCloseTo(0.5, 5);
    run(5);
    expect([yaw(), shown("smile"), await outcomeOf(clip.ended), model.clips]).toEqual([0, 0, false, []]);
  });

  it("follows its start time, its speed and later changes of both, and not the timeline's", async () => {
    const { model, runtime, load, run, yaw } = await stage();
    runtime.timeScale = 3;
    const clip = model.play(await load(turning("arm", 0, 1)), { startTime: 200, speed: 2 });
    run(10);
    expect([clip.time, yaw()]).toEqual([400, expect.closeTo(0.4, 4)]);
    Object.assign(clip, { time: 900, speed: -1, weight: 0.5 });
    run(10);
    expect([clip.time, yaw()]).toEqual([800, expect.closeTo(0.4, 4)]);
  });

  it.each([1, -1])("that loops at a speed of %d wraps around, and never ends", async (speed) => {
    const { model, load, run, yaw } = await stage();
    const clip = model.play(await load(turning("arm", 0, 1)), { loop: true, speed });
    run(325);
    expect(yaw()).toBeCloseTo(speed > 0 ? 0.25 : 0.75, 4);
    expect(await outcomeOf(clip.ended)).toBe("pending");
  });

  it("closes its loop's seam, and keeps its length and the rest of its lap", async () => {
    const { model, load, record, yaw, at, shown } = await stage();
    const keys = turning("arm", 0, 1).map((key, i) => ({ ...key, position: [0, i, 0] }));
    model.play(await load(keys, { morphKeys: morphing("smile", 0, 1) }), { loop: true, seamBlend: 400 });
    const laps = record(200, () => [yaw(), at("arm").y - 9, shown("smile")]);
    for (const channel of [0, 1, 2]) {
      expect(largestStep(laps.map((values) => values[channel]))).toBeLessThan(0.035);
      expect(laps[154][channel]).toBeCloseTo(0.55, 4);
    }
  });

  it.each([1, 2, -1])("at a speed of %d fades out so as to end with its motion", async (speed) => {
    const { model, load, record, run, yaw } = await stage();
    const clip = model.play(await load(turning("arm", 1)), { fade: 100, fadeOut: 200, speed });
    const frames = 100 / Math.abs(speed);
    record(frames - 1, yaw).forEach((angle, i) =>
      expect(angle).toBeCloseTo(eased((i + 1) / 10) * eased((frames - 1 - i) / 20), 4),
    );
    expect(await outcomeOf(clip.ended)).toBe("pending");
    run(1);
    expect([yaw(), await outcomeOf(clip.ended), model.clips]).toEqual([0, true, []]);
  });

  it("that is shorter than its fades still shows in full", async () => {
    const { model, load, record, yaw } = await stage();
    model.play(await load(turning("arm", 1, 1, 12)), { fade: 500 });
    const angles = record(40, yaw);
    expect([angles[19], angles[39]]).toEqual([expect.closeTo(1, 4), 0]);
    expect(largestStep(angles)).toBeLessThan(0.08);
  });

  it.each([0, 200])("that is played as another ends follows it without a gap, with a fade of %d ms", async (fade) => {
    const { model, load, run, yaw } = await stage();
    const [first, second] = [await load(turning("arm", 0.5, 1, 3)), await load(turning("arm", 1))];
    void model.play(first).ended.then(() => model.play(second, { fade }));
    run(9);
    for (let frame = 0; frame < 30; frame++) {
      run(1);
      expect(yaw()).toBeCloseTo(1, 4);
      await Promise.resolve();
    }
  });

  it("leaves bones, morphs and switches to the app's own writes when it has gone", async () => {
    const { model, load, run, bone, shown } = await stage();
    model.rigidBodyStates.fill(0);
    bone("arm").linkedBone.rotationQuaternion = Quaternion.FromEulerAngles(0.3, 0, 0);
    model.morph.setMorphWeight("smile", 0.25);
    run(2);
    const before = model.worldTransformMatrices.slice();
    const motion = await load([...turning("arm", 1), { bone: "leg IK", frame: 0, position: [0, 2, 0] }], {
      morphKeys: [...morphing("smile", 1), ...morphing("shrug", 1)],
      propertyKeys: [{ frame: 0, ik: { "leg IK": false } }],
    });
    model.play(motion);
    run(100);
    expect(shown("smile")).toBe(1);
    run(1);
    expect(model.worldTransformMatrices).toEqual(before);
    expect([shown("smile"), model.morph.getMorphWeight("shrug"), ...model.ikSolverStates]).toEqual([0.25, 0, 1]);
  });

  it("lies under the hooks, which see it", async () => {
    const { model, load, run, bone, yaw, shown } = await stage();
    model.play(await load(turning("arm", 1), { morphKeys: morphing("smile", 0.5) }));
    model.addPoseHook((pose) => {
      pose.setLocalRotation(bone("arm"), Quaternion.Identity(), 0.25);
      pose.setMorphWeight("smile", pose.getMorphWeight("smile") + 0.25);
    });
    run(5);
    expect([yaw(), shown("smile")]).toEqual([expect.closeTo(0.75, 5), 0.75]);
  });

  it("counts from a rest position that the app has changed", async () => {
    const { model, load, run, bone, at } = await stage();
    model.play(await load([{ bone: "arm", frame: 0, position: [0, 1, 0] }]));
    const { linkedBone } = bone("arm");
    linkedBone.setRestMatrix(linkedBone.getRestMatrix().clone().setTranslationFromFloats(1, 5, 0));
    run(1);
    expect(at("arm").y).toBe(6);
  });

  it("waits while its model is paused, and in a frame of no length", async () => {
    const { model, load, run, clock } = await stage();
    const clip = model.play(await load(turning("arm", 0, 1)));
    run(10);
    model.isPaused = true;
    run(200);
    model.isPaused = false;
    clock.deltaTime = 0;
    run(5);
    expect(clip.time).toBe(100);
  });
});

describe("a model that sleeps", () => {
  async function sleeper() {
    const dancer = await stage();
    dancer.clock.deltaTime = 1000 / 60;
    dancer.run(600);
    expect(batchesIn(dancer, 10)).toBe(0);
    return dancer;
  }

  it("wakes for a clip, sleeps again in a held pose, and follows each change of that", async () => {
    const dancer = await sleeper();
    const { model, load, run, yaw } = dancer;
    const clip = model.play(await load([{ bone: "head", frame: 0, rotation: about(0, 0.5, 0) }]), { fade: 300 });
    expect(batchesIn(dancer, 30)).toBeGreaterThan(20);
    for (const [change, angle] of [
      [() => (clip.weight = 0.5), 0.25],
      [() => clip.stop(0), 0],
    ]) {
      run(1500);
      expect(batchesIn(dancer, 10)).toBe(0);
      change();
      run(1);
      expect(yaw("head")).toBeCloseTo(angle, 5);
    }
  });

  it("sleeps on under a clip that moves only its face", async () => {
    const dancer = await sleeper();
    dancer.model.play(await dancer.load([], { morphKeys: morphing("smile", 0, 1) }));
    expect(batchesIn(dancer, 30)).toBe(0);
    expect(dancer.shown("smile")).toBeCloseTo(0.5, 5);
  });
});
