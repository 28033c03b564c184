import { BoxGeometry, Mesh, SkinnedMesh } from "three";
import { describe, expect, it } from "vitest";
import { loadThreeMesh } from "../../scenes/harness/three.js";
import { writePmx } from "../../scenes/index.js";
import { Garment, Gaze, MmdWorkerRuntime, bindNode } from "../../src/entries/three.js";
import { play, ponytail } from "../support/rigs.js";
import { loadMoeru } from "./moeruShape.js";
import { skinningOf, stage, startRuntime } from "./support.js";

const file = writePmx(ponytail());
const LOOKED_FOR =
  /looked for a SkinnedMesh with geometry\.userData\.MMD.*three-stdlib.*mesh and pmx.*@moeru\/three-mmd/;

describe("createMmdModel", () => {
  it.each([
    ["undefined", () => undefined],
    ['"miku.pmx"', () => "miku.pmx"],
    ['the Mesh "box"', () => Object.assign(new Mesh(new BoxGeometry()), { name: "box" })],
    ["this SkinnedMesh", () => new SkinnedMesh(new BoxGeometry())],
    ["this SkinnedMesh", async () => (await loadMoeru(file)).mesh],
    ["this object", async () => (await play(file)).mesh],
  ])("says what it looked for in %s", async (subject, make) => {
    const [runtime, source] = [await startRuntime(), await make()];
    expect(() => runtime.createMmdModel(source)).toThrow(`found no MMD model in ${subject}.`);
    expect(() => runtime.createMmdModel(source)).toThrow(LOOKED_FOR);
  });

  it("names what the data of an unknown loader lacks", async () => {
    const [runtime, mesh, mmd] = [await startRuntime(), loadThreeMesh(file), await loadMoeru(file)];
    delete mesh.geometry.userData.MMD.rigidBodies[2].weight;
    expect(() => runtime.createMmdModel(mesh)).toThrow(/userData\.MMD has no rigidBodies\[2\]\.weight.*not known/);
    mmd.pmx.joints = undefined;
    expect(() => runtime.createMmdModel(mmd)).toThrow(/pmx has no list joints.*not known/);
  });

  it("refuses a mesh twice, a clone that shares its bones, and an MMD with other physics", async () => {
    const { runtime, mesh } = await stage(file);
    expect(() => runtime.createMmdModel(mesh)).toThrow(/already belongs to an MMD model/);
    expect(() => runtime.createMmdModel(mesh.clone())).toThrow(/use SkeletonUtils\.clone/);
    const mmd = Object.assign(await loadMoeru(file), { physics: {} });
    expect(() => runtime.createMmdModel(mmd)).toThrow(/without a physics plug-in/);
    expect(runtime.models).toHaveLength(1);
  });

  it.each([
    [{ physics: true }, /cannot hold "physics"\. The choices are animation, buildPhysics/],
    [{ animation: "dance.vmd" }, /must be an AnimationClip/],
    [{ buildPhysics: { worldId: -1 } }, /world id must be/],
  ])("refuses the options %j, and leaves the mesh as it was", async (options, message) => {
    const [runtime, mesh] = [await startRuntime(), loadThreeMesh(file)];
    expect(() => runtime.createMmdModel(mesh, options)).toThrow(message);
    expect(mesh.skeleton.bones.every(({ matrixAutoUpdate }) => matrixAutoUpdate)).toBe(true);
    expect(runtime.createMmdModel(mesh).bodies).toHaveLength(5);
  });

  it("takes a file whose bones form a cycle, or lie nowhere", async () => {
    const def = ponytail();
    def.bones.push(
      { name: "a", parent: "b" },
      { name: "b", parent: "a" },
      { name: "lost", parent: "root", position: [NaN, 0, 0] },
    );
    const { placeOf, run } = await stage(def);
    run(3);
    expect(placeOf("tip").y).toBeCloseTo(6, 0);
  });
});

it("a frame of a length that is no time counts as 0, and none runs after dispose", async () => {
  const { runtime, model, mesh, run } = await stage(file);
  run(3);
  const [before, time] = [skinningOf(mesh), model.mixer.time];
  for (const seconds of [NaN, -1, Infinity, undefined]) runtime.update(seconds);
  expect([skinningOf(mesh), model.mixer.time]).toEqual([before, time]);
  runtime.dispose();
  expect(() => runtime.update(0.01)).toThrow(/has been disposed/);
});

it("what belongs to Babylon, or to nothing, is refused by name", async () => {
  const [{ model }, babylon] = [await stage(file), await play(file)];
  await expect(MmdWorkerRuntime.create(babylon.scene)).rejects.toThrow(/runtime's options cannot hold/);
  expect(() => new Garment(babylon.model, { part: "hair" })).toThrow(/yuremono\/three/);
  expect(() => new Gaze(babylon.model)).toThrow(/Gaze needs a model/);
  expect(() => new Gaze(model.mesh)).toThrow(/Gaze needs a model/);
  expect(() => bindNode(model.bodies[0], babylon.mesh)).toThrow("node must be an Object3D.");
});
