import { existsSync, readFileSync } from "node:fs";
import { VmdObject } from "babylon-mmd/esm/Loader/Parser/vmdObject.js";
import { describe, expect, it } from "vitest";
import { bake } from "../../cli/bake/bake.js";
import { joinVmd, splitVmd } from "../../cli/files/vmdParts.js";
import { scriptRuntime, wasmRuntime } from "../../scenes/harness/runtimes.js";
import { characterPmx, danceVmd, writeVmd } from "../../scenes/index.js";
import { corpusModel, corpusMotion, hasCorpus } from "../support/corpus.js";
import { BALL_JOINT, play, ponytail } from "../support/rigs.js";
import { headShake, scratch, silence, turnAboutZ } from "./support.js";

const { path, modelFile, motionFile } = scratch();

/** Rounding in single precision, down a chain (units). */
const SAME = 1e-3;

async function baked(modelDef, motionDef = { boneKeys: headShake() }) {
  const [model, motion, output] = [modelFile(modelDef), motionFile(motionDef), path()];
  const { data, text, exitCode } = await bake(model, motion, { path: output, replaces: false }, silence);
  const bytes = new Uint8Array(readFileSync(output));

  /** For each bone, the most that its matrix differs between live physics here and the file under babylon-mmd. */
  async function gaps(player = scriptRuntime, file = bytes) {
    const fixture = { extension: model.extension, unrepaired: true };
    const live = await play(model.bytes, {
      ...fixture,
      motion: readFileSync(motion.path),
    });
    const replay = await play(model.bytes, { ...fixture, motion: file, options: { buildPhysics: false } }, player);
    replay.clock.deltaTime = 2 * live.clock.deltaTime;
    const worst = live.model.runtimeBones.map(() => 0);
    for (let frame = 1; frame < data.frames; frame++) {
      live.run(2);
      replay.run(1);
      const shown = replay.model.worldTransformMatrices;
      live.model.worldTransformMatrices.forEach((value, i) => {
        worst[i >> 4] = Math.max(worst[i >> 4], Math.abs(value - shown[i]));
      });
    }
    return live.model.runtimeBones.map(({ name }, bone) => ({
      name,
      gap: worst[bone],
    }));
  }
  const differing = async (player = scriptRuntime, file = bytes, bound = SAME) =>
    (await gaps(player, file)).filter(({ gap }) => !(gap < bound)).map(({ name }) => name);
  return {
    ...data,
    text,
    exitCode,
    bytes,
    differing,
    vmd: VmdObject.ParseFromBuffer(bytes.buffer),
  };
}

const listOf = (reader) => Array.from({ length: reader.length }, (_, i) => reader.get(i));
const switchOf = ({ interpolation }) => (interpolation[2] << 8) | interpolation[3];

/** A motion's keys of the first eight seconds. */
function opening(vmd) {
  const parts = splitVmd(vmd);
  const isEarly = (key) => Buffer.from(key).readUInt32LE(15) <= 240;
  return joinVmd({ ...parts, boneKeys: parts.boneKeys.filter(isEarly), morphKeys: parts.morphKeys.filter(isEarly) });
}

function changed(change) {
  const rig = ponytail();
  change(rig, (name) => rig.bones.find((bone) => bone.name === name));
  return rig;
}

const renamed = (names) => JSON.parse(JSON.stringify(ponytail()).replace(/hair\d/g, (name) => names[name] ?? name));

const withHairIk = (rig, links = ["hair4", "hair3", "hair2"]) =>
  rig.bones.push({
    name: "髪ＩＫ",
    parent: "head",
    position: [1, 7, 2],
    ik: { target: "tip", links: links.map((bone) => ({ bone })) },
  });

describe("a baked file, played by babylon-mmd without physics", () => {
  it("gives the built-in character's poses in both of its runtimes, which the plain dance does not", async () => {
    const { differing, bones, exitCode } = await baked(characterPmx(), opening(danceVmd()));
    expect(await differing(scriptRuntime, undefined, 0.01)).toEqual([]);
    expect(await differing(wasmRuntime(false), undefined, 0.01)).toEqual([]);
    expect(await differing(scriptRuntime, opening(danceVmd()), 0.01)).toEqual(expect.arrayContaining(bones));
    expect([bones.length > 50, exitCode]).toEqual([true, 0]);
  });

  it.each(
    Object.entries({
      "IK over its simulated bones": (rig) => withHairIk(rig),
      "IK over simulated and plain bones": (rig) => withHairIk(rig, ["hair4", "hair1", "head"]),
      "IK whose goal hangs from a simulated bone": (rig) =>
        rig.bones.push(
          { name: "arm", parent: "root", position: [3, 8, 0] },
          { name: "hand", parent: "arm", position: [1, 7, 1] },
          {
            name: "reach",
            parent: "tip",
            position: [0, 6, 1],
            ik: { target: "hand", links: [{ bone: "arm" }] },
          },
        ),
      "such IK after physics": (rig) =>
        rig.bones.push(
          ...[
            { name: "arm", parent: "root", position: [3, 8, 0] },
            { name: "hand", parent: "arm", position: [1, 7, 1] },
            {
              name: "reach",
              parent: "tip",
              position: [0, 6, 1],
              ik: { target: "hand", links: [{ bone: "arm" }] },
            },
          ].map((bone) => ({ ...bone, afterPhysics: true })),
        ),
      "a simulated bone that appends": (_, bone) => {
        bone("hair2").append = {
          from: "head",
          ratio: 0.5,
          rotation: true,
          move: true,
        };
        bone("hair3").append = { from: "hair1", ratio: -1 };
      },
      "a simulated bone that appends from one below it": (_, bone) => (bone("hair2").append = { from: "hair4" }),
      "a bone that appends from a simulated one": (rig) =>
        rig.bones.push({
          name: "echo",
          parent: "root",
          append: { from: "hair2", ratio: 0.5, rotation: true, move: true },
        }),
      "mode 2 bodies": (rig) => {
        rig.bodies[1].mode = 2;
        rig.bodies[4].mode = 2;
        rig.bones[5].parent = "hair2";
      },
      "a mode 0 body that holds a joint under a simulated bone": (rig) => {
        rig.bones.push({ name: "charm", parent: "tip", position: [0, 5, 1] });
        rig.bodies.push({ bone: "tip", mode: 0, mask: 0 }, { bone: "charm", position: [0.5, 4, 1], mask: 0 });
        rig.joints.push({ bodyA: "tip", bodyB: "charm", ...BALL_JOINT });
      },
      "an after-physics bone with a body": (_, bone) => (bone("hair4").afterPhysics = bone("tip").afterPhysics = true),
      "a simulated bone that is ordered before its parent": (_, bone) => (bone("hair1").transformOrder = 1),
      "such a bone that IK above it solves again": (rig, bone) => {
        bone("hair1").transformOrder = 1;
        rig.bones.push(
          { name: "nose", parent: "head", position: [0, 10, -1] },
          { name: "look", parent: "root", position: [3, 12, -9], ik: { target: "nose", links: [{ bone: "head" }] } },
        );
      },
    }),
  )("gives the same poses for a rig with %s", async (_, change) => {
    const { differing, exitCode } = await baked(changed(change));
    expect(await differing()).toEqual([]);
    expect(exitCode).toBe(0);
  });

  it("gives the same poses when a morph moves a simulated bone", async () => {
    const offsets = [{ bone: "hair2", move: [0.5, 0, 0], rotation: turnAboutZ(1) }];
    const morphKeys = [0, 1].map((weight) => ({
      morph: "curl",
      frame: 30 * weight,
      weight,
    }));
    const rig = {
      ...ponytail(),
      morphs: [{ name: "curl", type: "bone", offsets }],
    };
    expect(await (await baked(rig, { boneKeys: headShake(), morphKeys })).differing()).toEqual([]);
  });

  it("gives the same poses when the motion switches bodies and their IK off and on", async () => {
    const hairKeys = ["hair2", "hair3", "hair4"].flatMap((bone) =>
      [true, false, true].map((physics, i) => ({
        bone,
        frame: 15 * i,
        rotation: turnAboutZ(0.3 * i),
        physics,
      })),
    );
    const propertyKeys = [true, false, true].map((isOn, i) => ({
      frame: 10 * i,
      ik: { 髪ＩＫ: isOn },
    }));
    const { differing } = await baked(
      changed((rig) => withHairIk(rig)),
      { boneKeys: [...headShake(), ...hairKeys], propertyKeys },
    );
    expect(await differing()).toEqual([]);
  });

  it.skipIf(!hasCorpus).each(["lowpoly-miku", "api-miku"])("gives %s's poses in an old dance", async (name) => {
    const { differing, exitCode } = await baked(corpusModel(name).model, opening(corpusMotion("galaxias")));
    expect(await differing(scriptRuntime, undefined, 0.01)).toEqual([]);
    expect(exitCode).toBe(0);
  });
});

describe("the keys of a baked file", () => {
  it("start on settled hair, so that frame 0 does not pop", async () => {
    const boneKeys = [0, 10].map((frame) => ({ bone: "head", frame, rotation: turnAboutZ(1) }));
    const keys = listOf((await baked(ponytail(), { boneKeys })).vmd.boneKeyFrames);
    const [first, second] = keys
      .filter(({ boneName }) => boneName === "hair1")
      .map(({ rotation }) => 2 * Math.asin(rotation[2]));
    // Hair that hangs from a tilted head is turned back against the tilt.
    expect(first).toBeLessThan(-0.5);
    expect(Math.abs(second - first)).toBeLessThan(0.02);
  });

  it("are off on simulated bones, one in each frame, and on in an old motion's straight keys", async () => {
    const straight = headShake("legacy").map((key) => ({ ...key, curve: undefined }));
    const boneKeys = [...straight, { bone: "hair2", frame: 7, physics: "legacy" }];
    const keys = listOf((await baked(ponytail(), { boneKeys })).vmd.boneKeyFrames);
    const on = (name) => keys.filter(({ boneName }) => boneName === name);
    expect(on("head").map(switchOf)).toEqual([0, 0, 0, 0]);
    expect(on("hair2").map(({ frameNumber }) => frameNumber)).toEqual([...Array(46).keys()]);
    expect(new Set(keys.filter(({ boneName }) => boneName !== "head").map(switchOf))).toEqual(new Set([0x630f]));
    expect(keys).toHaveLength(4 + 4 * 46);
  });

  it("keep the motion's other bones, morphs, camera, light and shadow byte for byte", async () => {
    const source = {
      ...splitVmd(
        writeVmd({
          modelName: "ゆれ",
          boneKeys: [...headShake(), { bone: "ないボーン", frame: 3, position: [1, 2, 3] }],
          morphKeys: [{ morph: "あ", frame: 4, weight: 0.25 }],
          cameraKeys: [{ frame: 5, fov: 41 }],
        }),
      ),
      lightKeys: [new Uint8Array(28).fill(7)],
      shadowKeys: [new Uint8Array(9).fill(8)],
    };
    const { bytes, vmd } = await baked(ponytail(), joinVmd(source));
    const written = splitVmd(bytes);
    expect({ ...written, boneKeys: written.boneKeys.slice(0, 5) }).toEqual(source);
    expect([vmd.morphKeyFrames.get(0).weight, vmd.cameraKeyFrames.get(0).fov]).toEqual([0.25, 41]);
    expect(vmd.selfShadowKeyFrames.get(0).mode).toBe(8);
  });

  it("switch hair IK off, and keep visibility and the other IK switches", async () => {
    const propertyKeys = [
      { frame: 0, ik: { 左足ＩＫ: true, 髪ＩＫ: true } },
      { frame: 20, visible: false, ik: { 左足ＩＫ: false } },
    ];
    const { vmd, ikSwitchedOff } = await baked(
      changed((rig) => withHairIk(rig)),
      { boneKeys: headShake(), propertyKeys },
    );
    expect(vmd.propertyKeyFrames.map((key) => [key.frameNumber, key.visible, ...key.ikStates.flat()])).toEqual([
      [0, true, "左足ＩＫ", true, "髪ＩＫ", false],
      [20, false, "左足ＩＫ", false, "髪ＩＫ", false],
    ]);
    expect(ikSwitchedOff).toEqual(["髪ＩＫ"]);
  });
});

describe("when VMD cannot hold a simulated bone", () => {
  it("leaves out names that would collide once cut, and still places the bones below them", async () => {
    const names = {
      hair1: "ツインテール左1",
      hair2: "ツインテール左12",
      hair3: "ツインテール左13",
    };
    const { unnamed, strays, bones, differing, exitCode, text } = await baked(renamed(names));
    expect(bones).toEqual([names.hair1, "hair4"]);
    expect(unnamed.map(({ bone }) => bone)).toEqual([names.hair2, names.hair3]);
    expect(await differing()).toEqual([names.hair2, names.hair3]);
    expect(strays.map(({ bone }) => bone)).toEqual([names.hair2, names.hair3]);
    expect(text).toContain('"ツインテール左12" is ambiguous once cut to 15 bytes');
    expect(exitCode).toBe(3);
  });

  it("reports characters outside Shift-JIS, and names that bones share", async () => {
    const rig = renamed({ hair1: "头发" });
    rig.bones[0].name = "hair4";
    rig.bones[1].parent = 0;
    rig.bodies[4] = { ...rig.bodies[4], name: "hair4", bone: 5 };
    rig.bones[6].parent = 5;
    expect((await baked(rig)).unnamed).toEqual([
      { bone: "头发", reason: expect.stringMatching(/Shift-JIS lacks/) },
      { bone: "hair4", reason: expect.stringMatching(/several bones/) },
    ]);
  });

  it("reports a bone whose fixed axis cannot show its sway", async () => {
    const { strays, differing, exitCode } = await baked(changed((_, bone) => (bone("hair2").fixedAxis = [0, 1, 0])));
    expect([strays.map(({ bone }) => bone), await differing(), exitCode]).toEqual([["hair2"], ["hair2"], 3]);
  });
});

describe("bake writes nothing", () => {
  it.each([
    ["for a model without physics", { bones: [{ name: "head" }] }, 10, /has no simulated bones/],
    ["for a motion that lasts for years", ponytail(), 2e9, /has a key at frame 2000000000, and the limit is 108000/],
    ["for more keys than a player can load", characterPmx(), 108_000, /would need \d+ keys/],
  ])("%s", async (_, model, frame, message) => {
    const output = { path: path(), replaces: false };
    const motion = motionFile({
      boneKeys: [{ bone: "head", frame, position: [1, 0, 0] }],
    });
    await expect(bake(modelFile(model), motion, output, silence)).rejects.toThrow(message);
    expect(existsSync(output.path)).toBe(false);
  });
});
