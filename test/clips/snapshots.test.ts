import { describe, expect, it } from "vitest";
import { loadMotion } from "../../scenes/harness/headless.js";
import { danceVmd, writeVmd } from "../../scenes/index.js";
import { packSnapshot, unpackSnapshot } from "../../src/solver/snapshot/container.js";
import { dancer, difference, expectSameFilm } from "../editor/support.js";
import { about, morphing, outcomeOf } from "./support.js";

/** It passes half a turn from the dance at a third of a second, and switches a leg's IK and some hair off. */
const SPIN = writeVmd({
  boneKeys: [
    ...[0, 1, 2, 3].map((i) => ({ bone: "全ての親", frame: 10 * i, rotation: about(0, 2.3 + 0.8 * i, 0) })),
    { bone: "左テール1", frame: 0, rotation: about(0, 0, 0.5), physics: false },
  ],
  morphKeys: morphing("まばたき", 0, 1),
  propertyKeys: [{ frame: 0, ik: { 左足ＩＫ: false } }],
});

async function withMotions(threading = "inline") {
  const stage = await dancer({ threading, isDressed: false });
  const [dance, spin] = [await loadMotion(stage.scene, danceVmd()), await loadMotion(stage.scene, SPIN)];
  return { ...stage, dance, spin };
}

/** Stops in the middle of three fades, with the spin being blended the long way round. */
async function inMidFade() {
  const stage = await withMotions();
  const { model, film, dance, spin } = stage;
  const base = model.play(dance, { loop: true, seamBlend: 200, startTime: 3000 });
  await film(5);
  model.play(dance, { layer: 1, additive: true, weight: 0.3, speed: 2, fade: 2000, mask: { bones: ["上半身"] } });
  const gesture = model.play(spin, { layer: 2, weight: 0.8, fade: 700, fadeOut: 100 });
  await film(20);
  model.play(dance, { fade: 400 });
  await film(14);
  return { ...stage, base, gesture };
}

describe("a snapshot", () => {
  it("brings back clips in mid-fade, with the same future, and a clip that still plays keeps its handle", async () => {
    const { runtime, model, film, base, gesture, spin } = await inMidFade();
    const [bytes, kept] = [await runtime.snapshot(), model.clips[2]];
    const future = await film(50);
    const later = model.play(spin, { layer: 7 });
    await runtime.restore(bytes);
    expect(model.clips.map(({ layer }) => layer)).toEqual([0, 0, 1, 2]);
    expect(model.clips[2]).toBe(kept);
    expect(await Promise.all([base, gesture, later, kept].map(({ ended }) => outcomeOf(ended)))).toEqual([
      false,
      true,
      false,
      "pending",
    ]);
    expectSameFilm(await film(50), future);
  });

  it.each(["transfer", "shared"])("opens in a new runtime in %s mode, once it has the motions", async (threading) => {
    const first = await inMidFade();
    const bytes = await first.runtime.snapshot();
    const { runtime, model, film, dance, spin } = await withMotions(threading);
    const clip = model.play(dance);
    await expect(runtime.restore(bytes)).rejects.toThrow(/plays a clip of "motion", and must be given that motion/);
    expect([model.clips.length, await outcomeOf(clip.ended)]).toEqual([1, "pending"]);
    model.play(spin).stop();
    await runtime.restore(bytes);
    expectSameFilm(await film(40), await first.film(40));
  });

  it.each([
    [(clips) => (clips[0].progress.weight = 2), /weight must be a number from 0 to 1/],
    [(clips) => (clips[0].progress.time = 1e9), /a clip is past its end/],
    [(clips) => (clips[2].setup.mask.bones = [9999]), /a clip's bone is missing/],
    [(clips) => clips[0].turns.push({ bone: 9999, turn: [0, 0, 0, 1] }), /a clip's bone is missing/],
    [(clips) => clips.reverse(), /the clips are out of order/],
  ])("is refused if a clip in it is damaged: %#", async (damage, message) => {
    const { runtime } = await inMidFade();
    const { content } = unpackSnapshot("runtime", await runtime.snapshot());
    damage(content.durable.models[0].clips);
    await expect(runtime.restore(packSnapshot("runtime", content))).rejects.toThrow(message);
  });
});

describe("simulateTo", () => {
  it("holds clips still, and gives the same from a checkpoint", async () => {
    const { runtime, model, picture } = await inMidFade();
    const clips = model.clips;
    const times = clips.map(({ time }) => time);
    await runtime.simulateTo(40);
    const first = picture();
    await runtime.simulateTo(70);
    await runtime.simulateTo(40);
    expect(difference(picture(), first)).toBe(0);
    expect(model.clips.map((clip) => clips.indexOf(clip))).toEqual([0, 1, 2, 3]);
    expect(clips.map(({ time }) => time)).toEqual(times);
  });

  it("shows a change of a clip, whatever came before it", async () => {
    const pictures = [];
    for (const hasPast of [true, false]) {
      const { runtime, model, picture, film, spin } = await withMotions();
      const clip = model.play(spin, { weight: 0.4 });
      if (hasPast) await film(30);
      if (hasPast) await runtime.simulateTo(40);
      Object.assign(clip, { time: 500, weight: 0.5 });
      await runtime.simulateTo(40);
      pictures.push(picture());
    }
    expect(difference(...pictures)).toBe(0);
  });
});

describe("a frame of no length", () => {
  it("changes no future, though a clip is elsewhere in it", async () => {
    const [plain, probed] = [await inMidFade(), await inMidFade()];
    const { time } = probed.gesture;
    probed.gesture.time = 0;
    await probed.film(1, 0);
    probed.gesture.time = time;
    expectSameFilm(await probed.film(20), await plain.film(20));
  });
});
