import { describe, expect, it } from "vitest";
import { characterPmx, characterTextures, DANCE_FRAMES, danceVmd, gownDef, gownPmx } from "../../scenes/index.js";
import { parsePmx, parseVmd } from "./parse.js";

const characterBytes = characterPmx();
const character = await parsePmx(characterBytes);
const boneNames = character.bones.map((bone) => bone.name);

const distinct = <T>(values: T[]) => [...new Set(values)].sort();
const all = <T>(keys: { length: number; get(index: number): T }) => Array.from(keys, (_, index) => keys.get(index));

describe("the character", () => {
  it("comes out the same every time", () => {
    expect(Buffer.compare(characterPmx(), characterBytes)).toBe(0);
  });

  it("stands on the floor, about 20 units tall, with a unit normal at every vertex", () => {
    const heights = character.vertices.map(({ position }) => position[1]).sort((a, b) => a - b);
    expect(heights[0]).toBe(0);
    expect(Math.abs(heights.at(-1)! - 20)).toBeLessThan(1);
    expect(character.vertices.filter(({ normal }) => !(Math.abs(Math.hypot(...normal) - 1) < 1e-3))).toEqual([]);
  });

  it("has uniquely named bones, each after its parent", () => {
    expect(distinct(boneNames)).toHaveLength(boneNames.length);
    expect(character.bones.filter((bone, index) => bone.parentBoneIndex >= index)).toEqual([]);
  });

  it("turns both eyes with 両目", () => {
    const sources = ["左目", "右目"].map((eye) => character.bones[boneNames.indexOf(eye)].appendTransform?.parentIndex);
    expect(sources.map((index) => boneNames[index!])).toEqual(["両目", "両目"]);
  });

  it("has every kind of morph, and none that is empty", () => {
    expect(distinct(character.morphs.map((morph) => morph.type))).toEqual([0, 1, 2, 3, 8]);
    expect(character.morphs.filter((morph) => "indices" in morph && morph.indices.length === 0)).toEqual([]);
  });

  it("has a typical rig, with every shape and mode", () => {
    expect(character.rigidBodies.length).toSatisfy((count: number) => count >= 90 && count <= 130);
    expect(distinct(character.rigidBodies.map((body) => body.shapeType))).toEqual([0, 1, 2]);
    expect(distinct(character.rigidBodies.map((body) => body.physicsMode))).toEqual([0, 1, 2]);
  });

  it("comes with every texture it names", () => {
    expect(distinct(characterTextures().map((file) => file.webkitRelativePath))).toEqual(
      distinct([...character.textures]),
    );
  });
});

describe("the gown", () => {
  it("has the counts of a heavy model", async () => {
    const { rigidBodies: bodies, joints } = await parsePmx(gownPmx());
    const dynamic = bodies.filter((body) => body.physicsMode !== 0);
    type Body = (typeof bodies)[number];
    const accepts = (a: Body, b: Body) => (a.collisionMask >> b.collisionGroup) & 1;
    const collide = (a: Body, b: Body) => accepts(a, b) && accepts(b, a) && a.physicsMode + b.physicsMode > 0;
    const pairs = bodies.reduce((sum, a, i) => sum + bodies.slice(0, i).filter((b) => collide(a, b)).length, 0);
    expect(bodies.length / 550).toBeCloseTo(1, 1);
    expect(bodies.filter((body) => body.shapeType === 1).length / 435).toBeCloseTo(1, 1);
    expect(joints.length / 950).toBeCloseTo(1, 1);
    expect((joints.length - dynamic.length) / 430).toBeCloseTo(1, 1);
    expect(pairs / 93_000).toBeCloseTo(1, 1);
  });

  it("has ten times the boxes at size 10", () => {
    expect(gownDef(10).bodies!.filter((body) => body.shape === "box").length / 4350).toBeCloseTo(1, 1);
  });

  it("refuses a size it cannot be made in", () => {
    expect(() => gownPmx(0)).toThrow(RangeError);
  });
});

describe("the dance", () => {
  const vmd = parseVmd(danceVmd());
  const boneKeys = all(vmd.boneKeyFrames);
  const morphKeys = all(vmd.morphKeyFrames);

  it("keys only what the character has, within its length", () => {
    const morphNames = character.morphs.map((morph) => morph.name);
    expect(boneNames).toEqual(expect.arrayContaining(distinct(boneKeys.map((key) => key.boneName))));
    expect(morphNames).toEqual(expect.arrayContaining(distinct(morphKeys.map((key) => key.morphName))));
    expect([...boneKeys, ...morphKeys].filter((key) => key.frameNumber > DANCE_FRAMES)).toEqual([]);
  });

  it("ends in the pose it starts in", () => {
    const poseAt = (frame: number) =>
      boneKeys.filter((key) => key.frameNumber === frame).map((key) => [key.boneName, key.position, key.rotation]);
    expect(poseAt(0)).toHaveLength(distinct(boneKeys.map((key) => key.boneName)).length);
    expect(poseAt(DANCE_FRAMES)).toEqual(poseAt(0));
  });
});
