// Baked files in three.js, whose MMD classes last shipped in r171. It reads every curve from the first row of a key's
// curve block, where MMD keeps the physics switch, and it does not read a motion's IK switches.
import { readFileSync } from "node:fs";
import { Bone, BufferGeometry, Skeleton, SkinnedMesh } from "three";
import { MMDAnimationHelper } from "three/examples/jsm/animation/MMDAnimationHelper.js";
import { MMDParser } from "three/examples/jsm/libs/mmdparser.module.js";
import { MMDLoader } from "three/examples/jsm/loaders/MMDLoader.js";
import { describe, expect, it, vi } from "vitest";
import { bake } from "../../cli/bake/bake.js";
import { playerWarnings } from "../../cli/bake/playerWarnings.js";
import { splitVmd } from "../../cli/files/vmdParts.js";
import { writePmx, writeVmd } from "../../scenes/index.js";
import { play, ponytail } from "../support/rigs.js";
import { headShake, scratch, silence } from "./support.js";

vi.mock("../../cli/bake/playerWarnings.js", { spy: true });
// three.js says that these classes are deprecated.
vi.spyOn(console, "warn").mockImplementation(() => {});

const { path, modelFile, motionFile } = scratch();
const FRAMES = 45;

async function baked(rig, motion) {
  const output = { path: path(), replaces: false };
  const outcome = await bake(modelFile(rig), motionFile(motion), output, silence);
  return { ...outcome, bytes: new Uint8Array(readFileSync(output.path)) };
}

/** A bone's local position and rotation in each frame, as three.js plays a motion without physics. */
function playInThree(rig, motion, boneName, { ik = true } = {}) {
  const [parser, loader] = [new MMDParser.Parser(), new MMDLoader()];
  const geometry: BufferGeometry = loader.meshBuilder.geometryBuilder.build(
    parser.parsePmx(writePmx(rig).slice().buffer, true),
  );
  const mesh = new SkinnedMesh(geometry);
  const bones = geometry.bones.map(({ name }) => Object.assign(new Bone(), { name }));
  geometry.bones.forEach(({ parent, pos }, i) => {
    bones[i].position.fromArray(pos);
    (bones[parent] ?? mesh).add(bones[i]);
  });
  mesh.bind(new Skeleton(bones));
  mesh.morphTargetDictionary = {};
  const animation = loader.animationBuilder.build(parser.parseVmd(motion.slice().buffer, true), mesh);
  const helper = new MMDAnimationHelper().add(mesh, { animation, physics: false }).enable("ik", ik);
  const { position, quaternion } = mesh.skeleton.getBoneByName(boneName);
  return Array.from({ length: FRAMES - 1 }, () => {
    helper.update(1 / 30);
    return [...position, ...quaternion];
  }).flat();
}

const gap = (a, b) => Math.max(...a.map((value, i) => Math.abs(value - b[i])));
const shakeWith = (curve, physics = "legacy") =>
  writeVmd({ boneKeys: headShake(physics).map((key) => ({ ...key, curve })) });

const EASED = [0.8, 0.1, 0.9, 0.6];
const STRAIGHT = [0.3, 0.3, 0.8, 0.8];

describe("a baked file in three.js", () => {
  it.each([
    ["an old motion's easing", shakeWith(EASED)],
    ["an old motion's easing of Z alone", shakeWith({ z: EASED })],
    ["an old motion's easing of rotation alone", shakeWith({ rotation: EASED })],
    ["an old motion's straight curves", shakeWith(STRAIGHT)],
    ["a new motion's curves", shakeWith(STRAIGHT, true)],
  ])("keeps %s", async (_, motion) => {
    const { bytes } = await baked(ponytail(), motion);
    expect(gap(playInThree(ponytail(), bytes, "head"), playInThree(ponytail(), motion, "head"))).toBeLessThan(1e-3);
  });

  it("is warned of hair IK, which does undo its keys there", async () => {
    const rig = ponytail();
    const links = ["hair4", "hair3", "hair2"].map((bone) => ({ bone }));
    rig.bones.push({ name: "髪ＩＫ", parent: "head", position: [1, 7, 2], ik: { target: "tip", links } });
    const { bytes, data, text, exitCode } = await baked(rig, { boneKeys: headShake() });
    expect(gap(playInThree(rig, bytes, "hair3"), playInThree(rig, bytes, "hair3", { ik: false }))).toBeGreaterThan(0.1);
    expect(data.warnings).toEqual([expect.stringMatching(/three\.js.*"髪ＩＫ".*undo the baked keys/)]);
    expect(text).toContain(data.warnings[0]);
    expect(exitCode).toBe(0);
  });

  it("is warned of nothing without such IK", async () => {
    expect((await baked(ponytail(), { boneKeys: headShake() })).data.warnings).toEqual([]);
  });
});

describe("a baked file in MMD", () => {
  it("is warned of once it passes 600,000 bone keys", () => {
    const plan = { ikSwitchedOff: [], looselyNamed: [] };
    expect(playerWarnings(plan, 600_000)).toEqual([]);
    expect(playerWarnings(plan, 600_001)).toEqual([expect.stringMatching(/600001 bone keys.*reported to hold 600000/)]);
  });

  it("has its kept keys counted with the new ones", async () => {
    const { bytes } = await baked(ponytail(), { boneKeys: [...headShake(), { bone: "hair2", frame: 7 }] });
    expect(playerWarnings).toHaveBeenLastCalledWith(expect.anything(), splitVmd(bytes).boneKeys.length);
  });
});

describe("an old motion's baked file in this runtime, with physics", () => {
  it("has its switches obeyed, though its eased keys read as off", async () => {
    const boneKeys = headShake("legacy").map((key, i) => ({ ...key, curve: i > 0 ? EASED : STRAIGHT }));
    const { model, run } = await play(ponytail(), {
      motion: (await baked(ponytail(), { boneKeys })).bytes,
      unrepaired: true,
    });
    run(2);
    expect([...model.rigidBodyStates].slice(1)).toEqual([0, 0, 0, 0]);
  });
});
