// How a motion's names and visibility reach a model, in each way that it can be played.
import "@babylonjs/core/Animations/animatable.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import {
  MmdModelAnimationContainer,
  MmdModelAnimationContainerBezierBuilder,
} from "babylon-mmd/esm/Loader/Animation/mmdModelAnimationContainer.js";
import "babylon-mmd/esm/Runtime/Animation/bezierAnimation.js";
import { MmdAnimationSpan, MmdCompositeAnimation } from "babylon-mmd/esm/Runtime/Animation/mmdCompositeAnimation.js";
import "babylon-mmd/esm/Runtime/Animation/mmdCompositeRuntimeModelAnimation.js";
import "babylon-mmd/esm/Runtime/Animation/mmdRuntimeModelAnimationContainer.js";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { encodeShiftJis } from "../../scenes/formats/shiftJis.js";
import { cutName } from "../../src/mmd/vmdNames.js";
import { openApp } from "../drop-in/scenario.js";
import { yaw, yawOf } from "./support.js";

const held = (key) => [0, 60].map((frame) => ({ ...key, frame }));
const morph = (name) => ({ name, type: "vertex", offsets: [{ vertex: 0, move: [1, 0, 0] }] });
const named = (...names) => names.map((name) => ({ name }));

const TIMELINE = {
  "on the timeline": (app, model, motion) => app.play(model, motion),
  "in a container": (app, model, motion) =>
    app.play(model, new MmdModelAnimationContainer(motion, new MmdModelAnimationContainerBezierBuilder())),
  "in a span that is added to a playing composite": async (app, model, motion) => {
    const composite = new MmdCompositeAnimation("composite");
    composite.addSpan(
      new MmdAnimationSpan(
        await app.motion({ boneKeys: held({ bone: "root", position: [0, 0, 1] }) }),
        undefined,
        undefined,
        0,
        0,
      ),
    );
    await app.play(model, composite);
    composite.addSpan(new MmdAnimationSpan(motion));
  },
};
const PLAYERS = { ...TIMELINE, "in a clip": (_, model, motion) => model.play(motion, { fade: 0 }) };

/** Plays a motion for three frames, and collects what is logged. */
async function show(player, modelDef, motionDef, physics = false) {
  const app = await openApp(undefined, { physics });
  const model = await app.model({ ...modelDef, bones: [...modelDef.bones, { name: "root" }] });
  const warn = vi.spyOn(Logger, "Warn").mockImplementation(() => undefined);
  onTestFinished(() => warn.mockRestore());
  app.runtime.loggingEnabled = true;
  await player(app, model, await app.motion(motionDef));
  app.render(3);
  return { app, model, turns: model.runtimeBones.slice(0, -1).map(yawOf), warnings: warn.mock.calls.flat() };
}

const near = (...values) => values.map((value) => expect.closeTo(value, 3));

describe("a name that is cut to fit", () => {
  it.each([
    "頭",
    "ツインテール左1",
    "ツインテール左12",
    "ながすぎるなまえ",
    "ﾂｲﾝﾃｰﾙ左上の先の先です",
    "browOuterUpRight",
  ])("reads as its first 15 bytes decode: %s", (name) => {
    const field = Uint8Array.from(encodeShiftJis(name).slice(0, 15));
    expect(cutName(name, 15)).toBe(new TextDecoder("shift-jis").decode(field));
  });
});

describe.each(Object.entries(PLAYERS))("keys %s", (_, player) => {
  it("reach bones and morphs whose names are cut, also inside a character", async () => {
    const [bones, morphs] = [
      ["ツインテール左12", "ながすぎるなまえ"],
      ["browOuterUpRight", "とてもながいえがお"],
    ];
    const { model, turns, warnings } = await show(
      player,
      { bones: named(...bones), morphs: morphs.map(morph) },
      {
        boneKeys: bones.flatMap((bone, i) => held({ bone, rotation: yaw(0.5), position: [i, 0, 0] })),
        morphKeys: morphs.flatMap((morph) => held({ morph, weight: 0.75 })),
      },
    );
    expect(turns).toEqual(near(0.5, 0.5));
    expect(model.runtimeBones[1].worldMatrix[12]).toBeCloseTo(1);
    expect(morphs.map((name) => model.morph.getMorphWeight(name))).toEqual(near(0.75, 0.75));
    expect(warnings).toEqual([]);
  });

  it.each([
    ["the first of two bones with one name", ["腕", "腕"], [0.5, 0]],
    ["the first of two names that are cut alike", ["ツインテール左12", "ツインテール左13"], [0.5, 0]],
    ["a whole name before a cut one", ["ツインテール左12", "ツインテール左1"], [0, 0.5]],
  ])("reach %s, which is reported", async (_, names, expected) => {
    const boneKeys = held({ bone: names[1], rotation: yaw(0.5) });
    const { turns, warnings } = await show(player, { bones: named(...names) }, { boneKeys });
    expect(turns).toEqual(near(...expected));
    expect(warnings).toEqual([expect.stringMatching(new RegExp(`ambiguous.*${names[1]}`))]);
  });

  it("for a bone that the model lacks are still reported", async () => {
    const boneKeys = held({ bone: "ツインテール右12", rotation: yaw(0.5) });
    const { turns, warnings } = await show(player, { bones: named("ツインテール左12") }, { boneKeys });
    expect(turns).toEqual(near(0));
    expect(warnings).toContain("Binding failed: bone ツインテール右1 not found");
  });
});

describe.each(Object.entries(TIMELINE))("a motion %s", (_, player) => {
  it("switches IK and bodies by cut names, each of its own field's width", async () => {
    const [goal, hair] = ["とてもながいツインテールＩＫ", "ながすぎるなまえ"];
    const bones = [
      ...named(hair),
      { name: "tip", parent: hair },
      { name: goal, ik: { target: "tip", links: [{ bone: hair }] } },
    ];
    const boneKeys = [
      ...held({ bone: hair, physics: false, rotation: yaw(1) }),
      ...held({ bone: goal, position: [1, 0, 0] }),
    ];
    const propertyKeys = held({ ik: { [goal]: false } });
    const { model } = await show(player, { bones, bodies: [{ bone: hair }] }, { boneKeys, propertyKeys }, true);
    expect([...model.ikSolverStates, ...model.rigidBodyStates]).toEqual([0, 0]);
  });

  const boneKeys = held({ bone: "頭", rotation: yaw(1) });
  const visibilityOf = (model) => model.mesh.metadata.meshes[0].visibility;

  it.each([false, true])("hides a model only until one without visibility keys (none between: %s)", async (hasGap) => {
    const { app, model } = await show(
      player,
      { bones: named("頭") },
      { boneKeys, propertyKeys: held({ visible: false }) },
    );
    expect(visibilityOf(model)).toBe(0);
    if (hasGap) model.setRuntimeAnimation(null);
    await app.play(model, await app.motion({ boneKeys }));
    app.render();
    expect(visibilityOf(model)).toBe(1);
  });

  it("leaves the app's own fade to the next motion", async () => {
    const { app, model } = await show(
      player,
      { bones: named("頭") },
      { boneKeys, propertyKeys: held({ visible: true }) },
    );
    model.mesh.metadata.meshes[0].visibility = 0;
    await app.play(model, await app.motion({ boneKeys }));
    app.render();
    expect(visibilityOf(model)).toBe(0);
  });
});

describe("a retargeting map", () => {
  it("may give a long name, and wins over a bone that has that name itself", async () => {
    const player = (app, model, motion) => app.play(model, motion, { tail: "ツインテール左12", arm: "腕" });
    const boneKeys = ["ツインテール左12", "腕"].flatMap((bone) => held({ bone, rotation: yaw(0.5) }));
    const { turns } = await show(player, { bones: named("tail", "腕", "arm") }, { boneKeys });
    expect(turns).toEqual(near(0.5, 0, 0.5));
  });
});
