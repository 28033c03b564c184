// Dancers whose meshes share a geometry or a morph target manager.
import { LoadAssetContainerAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { describe, expect, it } from "vitest";
import { writePmx } from "../../scenes/index.js";
import { theatre } from "../scene/support.js";
import { WIND, dressed, stateOf, watchGpu, wear } from "./meshes.js";
import { asOneMesh, buffersOf, drawn, farthest, mean, pointsOf } from "./support.js";

/** A dancer from a container, and the ways to make another from it. Each returns the new model and its cloth's mesh. */
async function troupe() {
  const stage = await theatre();
  const { scene, runtime } = stage;
  const container = await LoadAssetContainerAsync(writePmx(dressed()), scene, {
    pluginExtension: ".pmx",
    pluginOptions: { mmdmodel: { materialBuilder: null } },
  });
  container.addAllToScene();
  const [root] = container.meshes;
  const model = runtime.createMmdModel(root, { trimMetadata: false });
  const part = root.metadata.meshes[1];
  function enrol(twinRoot, skeleton) {
    const twin = runtime.createMmdModelFromSkeleton(twinRoot, skeleton, { trimMetadata: false });
    return { twin, twinPart: twinRoot.getChildMeshes().find(({ source }) => source === part) };
  }
  const copies = {
    clone() {
      const [twinRoot, skeleton] = [root.clone("twin"), root.metadata.skeleton.clone("twin")];
      // babylon-mmd's mesh for SDEF loses its parent as it is cloned.
      for (const mesh of scene.meshes.slice(scene.meshes.indexOf(twinRoot) + 1))
        Object.assign(mesh, { skeleton, parent: twinRoot });
      return enrol(twinRoot, skeleton);
    },
    "instantiated container"() {
      const { rootNodes, skeletons } = container.instantiateModelsToScene();
      return enrol(rootNodes[0], skeletons[0]);
    },
  };
  return { ...stage, model, part, copies };
}

const counts = (scene) => [scene.geometries.length, scene.morphTargetManagers.length];
const depthOf = (mesh) => mean(pointsOf(mesh.getVerticesData("position"))).z;

describe.each(["clone", "instantiated container"])("a dancer and its %s", (kind) => {
  it.each(["before", "after"])("made %s the garment: only the one that wears it has cloth", async (when) => {
    const { model, part, copies, run, scene } = await troupe();
    const gpu = watchGpu(scene);
    const before = stateOf(part);
    let copy = when === "before" ? copies[kind]() : undefined;
    const garment = wear(model);
    await run(20);
    copy ??= copies[kind]();
    await run(20);
    const { twinPart } = copy;
    expect(depthOf(part)).toBeGreaterThan(0.5);
    expect(gpu.read(part)).toEqual(part.getVerticesData("position"));
    expect(stateOf(twinPart).buffers).toEqual(before.buffers);
    for (const [name, data] of before.buffers) expect(gpu.read(twinPart, name)).toEqual(data);
    expect(twinPart.morphTargetManager.supportsPositions).toBe(true);
    garment.dispose();
    expect(stateOf(part)).toEqual(before);
    expect(twinPart.geometry).toBe(part.geometry);
  });

  it("the copy's garment takes the copy's skirt, though its metadata lists the source's meshes", async () => {
    const { part, copies, run } = await troupe();
    const { twin, twinPart } = copies[kind]();
    const before = stateOf(part);
    wear(twin);
    await run(40);
    expect(stateOf(part)).toEqual(before);
    expect(depthOf(twinPart)).toBeGreaterThan(0.5);
  });

  it.each([0, 1])("each wears its own, and garment %i can go first", async (first) => {
    const { model, part, copies, run, scene } = await troupe();
    const { twin, twinPart } = copies[kind]();
    const parts = [part, twinPart];
    const [before, countsBefore] = [parts.map(stateOf), counts(scene)];
    const garments = [wear(model), wear(twin, { windVelocity: WIND.negate() })];
    await run(40);
    expect(depthOf(part)).toBeGreaterThan(0.5);
    expect(depthOf(twinPart)).toBeLessThan(-0.5);
    garments[first].dispose();
    await run(5);
    expect(stateOf(parts[first])).toEqual(before[first]);
    expect(Math.abs(depthOf(parts[1 - first]))).toBeGreaterThan(0.5);
    garments[1 - first].dispose();
    expect([parts.map(stateOf), counts(scene)]).toEqual([before, countsBefore]);
  });
});

it("a clone that lacks one of the model's meshes is refused, and the source keeps its skirt", async () => {
  const { part, copies } = await troupe();
  const { twin, twinPart } = copies.clone();
  const before = stateOf(part);
  twinPart.parent = null;
  expect(() => wear(twin)).toThrow(/is a clone, and has no clone of the mesh "cloth"/);
  expect(stateOf(part)).toEqual(before);
});

describe("a shared morph target manager", () => {
  it("goes on morphing the other mesh, and moves both garments", async () => {
    const { model, part, copies, run } = await troupe();
    const { twin, twinPart } = copies.clone();
    wear(model, { windVelocity: undefined, fabric: { damping: 8 } });
    model.morph.setMorphWeight("shift", 1);
    await run(90);
    expect(mean(drawn(model, twinPart)).x).toBeCloseTo(1, 4);
    expect(part.morphTargetManager.getTarget(0).influence).toBe(1);
    wear(twin, { windVelocity: undefined, fabric: { damping: 8 } });
    model.morph.setMorphWeight("shift", 0.5);
    await run(90);
    for (const mesh of [part, twinPart]) expect(mean(drawn(model, mesh)).x).toBeCloseTo(0.5, 1);
  });
});

describe("a shared geometry", () => {
  it("that is applied to another mesh under a garment loses its cloth in the next frame", async () => {
    const { model, part, run, scene } = await troupe();
    const original = buffersOf(part);
    wear(model);
    await run(20);
    const other = new Mesh("other", scene);
    part.geometry.applyToMesh(other);
    await run(1);
    expect(buffersOf(other)).toEqual(original);
    expect(depthOf(part)).toBeGreaterThan(0.5);
  });

  it("keeps a mesh's submeshes, also once the scene has cleared its cached data", async () => {
    const { model, part, run } = await asOneMesh(dressed());
    const gpu = watchGpu(part.getScene());
    const [{ subMeshes, bounds }, rest] = [stateOf(part), gpu.read(part).slice()];
    const twin = part.clone("twin");
    const garment = wear(model);
    part.getScene().clearCachedVertexData();
    await run(30);
    expect(farthest(pointsOf(gpu.read(part)), pointsOf(rest))).toBeGreaterThan(1);
    garment.dispose();
    expect(part.geometry).toBe(twin.geometry);
    expect(gpu.read(part)).toEqual(rest);
    expect(part.subMeshes.map(({ indexStart, indexCount }) => [indexStart, indexCount])).toEqual(
      subMeshes.map((subMesh) => subMesh.slice(0, 2)),
    );
    expect(part.getBoundingInfo().minimum.asArray()).toEqual(bounds.slice(0, 3));
  });

  it("may go with its other user, and the mesh is still restored", async () => {
    const { model, part, run } = await troupe();
    const { buffers } = stateOf(part);
    const twin = part.clone("twin");
    const garment = wear(model);
    twin.dispose();
    await run(20);
    garment.dispose();
    expect(stateOf(part).buffers).toEqual(buffers);
    expect(part.morphTargetManager.supportsPositions).toBe(true);
  });

  it("is freed if its last user is disposed under a garment", async () => {
    const { model, part, copies } = await troupe();
    const { twin, twinPart } = copies.clone();
    const { geometry } = part;
    const garments = [wear(model), wear(twin)];
    for (const each of [part, twinPart, ...garments]) each.dispose();
    expect(geometry.isDisposed()).toBe(true);
  });
});
