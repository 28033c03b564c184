import { PmxObject } from "babylon-mmd/esm/Loader/Parser/pmxObject.js";
import { VmdObject } from "babylon-mmd/esm/Loader/Parser/vmdObject.js";
import { describe, expect, it } from "vitest";
import { writePmx, writeVmd } from "../../scenes/index.js";
import { parsePmx, parseVmd } from "./parse.js";

const bones = [
  { name: "根", englishName: "root" },
  { name: "先", parent: "根", position: [1, 2, 3] },
] as const;

describe("writePmx", () => {
  it("makes a whole model of bones alone", async () => {
    const pmx = await parsePmx(writePmx({ bones }));
    expect(pmx.bones).toMatchObject([
      { name: "根", englishName: "root", parentBoneIndex: -1 },
      { name: "先", parentBoneIndex: 0, position: [1, 2, 3] },
    ]);
    expect(pmx.materials).toMatchObject([{ indexCount: 3 }]);
  });

  it("keeps a bone's order, append, fixed axis and IK", async () => {
    const limit = { min: [-1, 0, 0], max: [0.5, 0, 0] } as const;
    const odd = {
      name: "odd",
      transformOrder: 2,
      afterPhysics: true,
      append: { from: "先", ratio: -0.5, move: true, local: true },
      fixedAxis: [0, 1, 0],
      ik: { target: "先", iterations: 7, maxStep: 0.25, links: [{ bone: 0, limit }, { bone: 1 }] },
    } as const;
    const bone = (await parsePmx(writePmx({ bones: [...bones, odd] }))).bones[2];
    const { TransformAfterPhysics, HasAppendMove, HasAppendRotate, LocalAppendTransform } = PmxObject.Bone.Flag;
    const wanted = TransformAfterPhysics | HasAppendMove | LocalAppendTransform;
    expect(bone.flag & (wanted | HasAppendRotate)).toBe(wanted);
    expect(bone).toMatchObject({
      transformOrder: 2,
      appendTransform: { parentIndex: 1, ratio: -0.5 },
      axisLimit: [0, 1, 0],
      ik: {
        target: 1,
        iteration: 7,
        rotationConstraint: 0.25,
        links: [{ limitation: { minimumAngle: limit.min, maximumAngle: limit.max } }, { limitation: undefined }],
      },
    });
  });

  it("picks the kind of skinning from the weights", async () => {
    const skins = [
      "先",
      [
        ["先", 0.25],
        ["根", 0.75],
      ],
      [
        [0, 0.5],
        [1, 0.25],
        [0, 0.25],
      ],
      { sdef: [0, 1], weight: 0.5, center: [0, 1, 0], r1: [0, 2, 0] },
    ] as const;
    const pmx = await parsePmx(writePmx({ bones, vertices: skins.map((skin) => ({ position: [0, 0, 0], skin })) }));
    expect(pmx.vertices.map((vertex) => vertex.boneWeight)).toEqual([
      { boneIndices: 1, boneWeights: null },
      { boneIndices: [1, 0], boneWeights: 0.25 },
      { boneIndices: [0, 1, 0, 0], boneWeights: [0.5, 0.25, 0.25, 0] },
      { boneIndices: [0, 1], boneWeights: { boneWeight0: 0.5, c: [0, 1, 0], r0: [0, 1, 0], r1: [0, 2, 0] } },
    ]);
  });

  it("writes every kind of morph", async () => {
    const morphs = [
      { name: "v", type: "vertex", offsets: [{ vertex: 2, move: [1, 2, 3] }] },
      { name: "u", type: "uv", offsets: [{ vertex: 1, move: [0.5, 0.25] }] },
      { name: "b", type: "bone", offsets: [{ bone: "先", move: [0, 1, 0] }] },
      { name: "m", type: "material", offsets: [{ material: -1, operation: "multiply", edgeSize: 2 }] },
      { name: "g", type: "group", offsets: [{ morph: "b", ratio: 0.5 }] },
    ] as const;
    expect((await parsePmx(writePmx({ bones, morphs }))).morphs).toMatchObject([
      { indices: Int32Array.of(2), positions: Float32Array.of(1, 2, 3) },
      { offsets: Float32Array.of(0.5, 0.25, 0, 0) },
      { indices: Int32Array.of(1), rotations: Float32Array.of(0, 0, 0, 1) },
      { elements: [{ index: -1, type: 0, edgeSize: 2, diffuse: [1, 1, 1, 1] }] },
      { indices: Int32Array.of(2), ratios: Float32Array.of(0.5) },
    ]);
  });

  it("names and places bodies and joints after their bones", async () => {
    const bodies = [
      { bone: "根", mode: 0 },
      { bone: "先", shape: "capsule", size: [0.5, 2], group: 3, mask: 5 },
    ] as const;
    const pmx = await parsePmx(
      writePmx({ bones, bodies, joints: [{ bodyA: "根", bodyB: "先", angularMax: [1, 0, 0] }] }),
    );
    expect(pmx.rigidBodies).toMatchObject([
      { name: "根", physicsMode: 0 },
      { shapeType: 2, shapeSize: [0.5, 2, 0], shapePosition: [1, 2, 3], collisionGroup: 3, collisionMask: 5 },
    ]);
    expect(pmx.joints).toMatchObject([{ rigidbodyIndexB: 1, position: [1, 2, 3], rotationMax: [1, 0, 0] }]);
  });

  it("refuses an unknown name but lets a bad index through", async () => {
    expect(() => writePmx({ bones, bodies: [{ bone: "無" }] })).toThrow('No bone is named "無"');
    expect((await parsePmx(writePmx({ bones, bodies: [{ bone: 99 }] }))).rigidBodies[0].boneIndex).toBe(99);
  });
});

describe("writeVmd", () => {
  it("keeps a bone key's name, pose and curves", () => {
    const key = { bone: "左つま先ＩＫ", frame: 9, position: [1, 2, 3], curve: { z: [1, 0, 0, 1] } } as const;
    const read = parseVmd(writeVmd({ boneKeys: [key] })).boneKeyFrames.get(0);
    const handles = (channel: number) => [0, 4, 8, 12].map((at) => read.interpolation[16 * channel + at]);
    expect(read).toMatchObject({ boneName: key.bone, frameNumber: 9, position: [1, 2, 3], rotation: [0, 0, 0, 1] });
    expect([handles(2), handles(3)]).toEqual([
      [127, 0, 0, 127],
      [20, 20, 107, 107],
    ]);
  });

  it("sets the physics switch on, off, or as old files leave it", () => {
    const boneKeys = ([undefined, false, "legacy"] as const).map((physics) => ({ bone: "髪", frame: 0, physics }));
    const keys = parseVmd(writeVmd({ boneKeys })).boneKeyFrames;
    const switches = [0, 1, 2].map((i) => new DataView(keys.get(i).interpolation.buffer).getUint16(2));
    const { On, Off } = VmdObject.BoneKeyFramePhysicsInfoKind;
    expect(switches).toEqual([On, Off, 0x1414]);
  });

  it("writes morph, camera and property keys", () => {
    const vmd = parseVmd(
      writeVmd({
        morphKeys: [{ morph: "まばたき", frame: 3, weight: 0.5 }],
        cameraKeys: [{ frame: 4, distance: -20, fov: 45, curve: [0, 0, 1, 1] }],
        propertyKeys: [{ frame: 5, visible: false, ik: { 左足ＩＫ: false } }],
      }),
    );
    expect(vmd.morphKeyFrames.get(0)).toMatchObject({ morphName: "まばたき", frameNumber: 3, weight: 0.5 });
    expect(vmd.cameraKeyFrames.get(0)).toMatchObject({ frameNumber: 4, distance: -20, fov: 45 });
    expect([...vmd.cameraKeyFrames.get(0).interpolation.slice(0, 4)]).toEqual([0, 127, 0, 127]);
    expect(vmd.propertyKeyFrames).toEqual([{ frameNumber: 5, visible: false, ikStates: [["左足ＩＫ", false]] }]);
  });

  it("cuts a long name as MMD does, and refuses one that Shift-JIS cannot hold", () => {
    const file = writeVmd({ boneKeys: [{ bone: "ながすぎるなまえ", frame: 7 }] });
    expect([...file.subarray(54 + 12, 54 + 16)]).toEqual([0x82, 0xdc, 0x82, 7]);
    expect(() => writeVmd({ boneKeys: [{ bone: "🎀", frame: 0 }] })).toThrow("no Shift-JIS code");
  });
});
