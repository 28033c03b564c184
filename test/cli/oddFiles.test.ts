// Files that MMD plays and babylon-mmd alone gets wrong, on the command line.
import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { bake } from "../../cli/bake/bake.js";
import { check } from "../../cli/check/check.js";
import { nameOf, splitVmd } from "../../cli/files/vmdParts.js";
import { writePmd } from "../../scenes/index.js";
import { ARM, FACE, LEG, tugOfWar } from "../files/support.js";
import { ponytail } from "../support/rigs.js";
import { headShake, scratch, silence } from "./support.js";

const { path, modelFile, motionFile } = scratch();

const renamed = (names) => JSON.parse(JSON.stringify(ponytail()).replace(/hair\d/g, (name) => names[name] ?? name));

async function found(model, motion = undefined) {
  const { data } = await check(modelFile(model), motion ?? motionFile({ boneKeys: headShake() }), silence);
  return Object.fromEntries(data.oddities.map(({ id, names }) => [id, names]));
}

describe("check reports", () => {
  it.each([
    ["pmd-follower", ["左目", "右目"], FACE],
    ["pmd-twist-helper", ["腕捩1"], ARM],
    ["pmd-knee", ["左ひざ"], LEG],
    ["pmd-ik-order", ["east"], tugOfWar(["west", "east"])],
  ])("%s", async (id, names, def) => {
    expect((await found(writePmd(def)))[id]).toEqual(names);
  });

  it("long, ambiguous and shared names, and knows a bone by its cut name", async () => {
    const [long, alike] = ["ながすぎるなまえ", ["mouthLowerDown_Left", "mouthLowerDown_Right"]];
    const bones = ["腕", "腕", long].map((name) => ({ name }));
    const morphs = alike.map((name) => ({ name, type: "group", offsets: [] }));
    const motion = motionFile({ boneKeys: [{ bone: long, frame: 0, position: [1, 0, 0] }] });
    expect(await found({ bones, morphs }, motion)).toEqual({
      "long-name": [long, ...alike],
      "ambiguous-name": alike,
      "shared-name": ["腕"],
    });
  });

  it("a motion in VMD's first format, and one that ends hidden", async () => {
    const motion = motionFile({ format: 1, boneKeys: headShake(), propertyKeys: [{ frame: 9, visible: false }] });
    expect(await found(ponytail(), motion)).toMatchObject({
      "first-vmd-format": [motion.path],
      "ends-hidden": [motion.path],
    });
  });
});

describe("bake", () => {
  async function baked(model, motion) {
    const output = { path: path(), replaces: false };
    const { data, exitCode } = await bake(modelFile(model), motionFile(motion), output, silence);
    return { ...data, exitCode, bytes: new Uint8Array(readFileSync(output.path)) };
  }

  it("writes long names cut, in place of the motion's own keys for them", async () => {
    const names = { hair1: "ツインテール左12", hair2: "ながすぎるなまえ" };
    const motionFor = (bone) => ({ boneKeys: [...headShake(), { bone, frame: 7 }] });
    const [long, short] = [
      await baked(renamed(names), motionFor(names.hair2)),
      await baked(ponytail(), motionFor("hair2")),
    ];
    const keysOf = ({ bytes }) => splitVmd(bytes).boneKeys;
    expect([...new Set(keysOf(long).map((key) => nameOf(key, 15)))]).toEqual([
      "head",
      "ツインテール左1",
      "ながすぎるなま\ufffd",
      "hair3",
      "hair4",
    ]);
    expect(keysOf(long).map((key) => key.subarray(15))).toEqual(keysOf(short).map((key) => key.subarray(15)));
    expect([long.unnamed, long.exitCode]).toEqual([[], 0]);
    expect(long.warnings).toEqual([expect.stringContaining(names.hair1)]);
  });

  it("keys the first of two names that are cut alike, and reports the other", async () => {
    const names = { hair1: "ツインテール左12", hair2: "ツインテール左13" };
    const { bones, unnamed } = await baked(renamed(names), { boneKeys: headShake() });
    expect(bones).toEqual([names.hair1, "hair3", "hair4"]);
    expect(unnamed).toEqual([{ bone: names.hair2, reason: expect.stringMatching(`ambiguous.*${names.hair1}`) }]);
  });

  it("makes the same file of a motion in either of VMD's formats", async () => {
    const [first, second] = [1, 2].map((format) => ({ format, modelName: "ミク", boneKeys: headShake() }));
    expect((await baked(ponytail(), first)).bytes).toEqual((await baked(ponytail(), second)).bytes);
  });
});
