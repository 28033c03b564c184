import { Vector3 } from "three";
import { clone } from "three/examples/jsm/utils/SkeletonUtils.js";
import { describe, expect, it } from "vitest";
import { characterDef, characterPmx, writePmx } from "../../scenes/index.js";
import { Garment as BabylonGarment } from "../../src/entries/cloth.js";
import { Garment } from "../../src/entries/three.js";
import { play } from "../support/rigs.js";
import { LOADER_NAMES, drawnVertices, stage, turn } from "./support.js";

const character = characterPmx({ cape: true });
const farthest = (a, b) => a.reduce((most, point, i) => Math.max(most, point.distanceTo(b[i])), 0);
const verticesOf = ({ geometry, material }, name) => {
  const { start, count } = geometry.groups[material.findIndex((each) => each.name === name)];
  return [...new Set(geometry.index.array.subarray(start, start + count))];
};

describe.each(LOADER_NAMES)("a garment on a model from %s", (loader) => {
  it("hangs and blows as under Babylon with a mirrored root", async () => {
    const [three, babylon] = [
      await stage(character, { loader }),
      await play(character, { arrange: (mesh) => (mesh.scaling.z = -1) }),
    ];
    const garments = [
      new Garment(three.model, { material: "cape", windVelocity: { x: 20, y: 0, z: -40 } }),
      new BabylonGarment(babylon.model, { material: "cape", windVelocity: { x: 20, y: 0, z: -40 } }),
    ];
    expect(garments[0].particleCount).toBe(garments[1].particleCount);
    const rest = drawnVertices(three.mesh);
    for (const show of [three, babylon]) show.run(30);
    const cape = verticesOf(three.mesh, "cape");
    const drawn = drawnVertices(three.mesh);
    const centreOf = (points) =>
      points.reduce((sum, point) => sum.add(point), new Vector3()).divideScalar(points.length);
    const positions = babylon.mesh.metadata.meshes.find(({ name }) => name === "cape").getVerticesData("position");
    const theirs = cape.map((_, i) => new Vector3().fromArray(positions, 3 * i).multiply({ x: 1, y: 1, z: -1 }));
    const ours = centreOf(cape.map((i) => drawn[i]));
    expect(ours.distanceTo(centreOf(cape.map((i) => rest[i])))).toBeGreaterThan(0.5);
    expect(ours.distanceTo(centreOf(theirs))).toBeLessThan(1e-5);
  });

  it("at a weight of 0 is drawn as the skin is, with its normals, under a moved root", async () => {
    const arrange = (mesh) => mesh.rotateY(1).translateX(3).scale.setScalar(0.08);
    const [worn, bare] = [await stage(character, { loader, arrange }), await stage(character, { loader, arrange })];
    new Garment(worn.model, { material: "cape", weight: 0 });
    for (const show of [worn, bare]) show.run(2);
    const [normals, own] = [worn, bare].map(({ mesh }) => mesh.geometry.attributes.normal);
    const agreement = (i) =>
      new Vector3().fromBufferAttribute(normals, i).dot(new Vector3().fromBufferAttribute(own, i));
    expect(Math.min(...verticesOf(worn.mesh, "cape").map(agreement))).toBeGreaterThan(0.99);
    for (const show of [worn, bare]) show.run(3, () => show.bone("上半身").quaternion.copy(turn(1, 2, 0, 0.4)));
    expect(farthest(drawnVertices(worn.mesh), drawnVertices(bare.mesh))).toBeLessThan(1e-3);
  });
});

describe("a mesh with garments", () => {
  it("shows its morphs, which leave the cloth where it is", async () => {
    const [worn, bare, plain] = [await stage(character), await stage(character), await stage(character)];
    for (const { model } of [worn, plain])
      new Garment(model, { material: "cape", windVelocity: { x: 30, y: 0, z: 0 } });
    for (const { mesh } of [worn, bare])
      for (const name of ["あ", "まばたき"]) mesh.morphTargetInfluences[mesh.morphTargetDictionary[name]] = 0.8;
    for (const show of [worn, bare, plain]) show.run(10);
    for (const { mesh } of [worn, bare]) mesh.morphTargetInfluences[mesh.morphTargetDictionary["あ"]] = 0;
    for (const show of [worn, bare, plain]) show.run(1);
    const cape = new Set(verticesOf(worn.mesh, "cape"));
    const [drawn, skin, cloth] = [worn, bare, plain].map(({ mesh }) => drawnVertices(mesh));
    expect(
      farthest(
        drawn,
        drawn.map((_, i) => (cape.has(i) ? cloth : skin)[i]),
      ),
    ).toBeLessThan(1e-4);
    expect(farthest(drawn, cloth)).toBeGreaterThan(0.05);
  });

  it("gives an app's tests its vertices in three.js's axes", async () => {
    const { model, mesh } = await stage(character);
    const { position } = mesh.geometry.attributes;
    const seen = [];
    new Garment(model, { material: "cape", vertices: (vertex) => seen.push(vertex) > 0 });
    expect(seen.length).toBeGreaterThan(100);
    expect(seen.every(({ mesh: owner, index, z }) => owner === mesh && z === position.getZ(index))).toBe(true);
  });

  it("uploads one range that holds all that has changed since the last upload, and has bounds that hold the cloth", async () => {
    const { model, mesh, run } = await stage(character);
    mesh.computeBoundingBox();
    const least = mesh.boundingBox.min.z;
    new Garment(model, { material: "cape", windVelocity: { x: 0, y: 0, z: -80 } });
    run(2);
    const { position } = mesh.geometry.attributes;
    const [before, version] = [position.array.slice(), position.version];
    position.clearUpdateRanges();
    run(40, (frame) => (mesh.morphTargetInfluences[0] = Math.min(frame, 3) / 3));
    const [{ start, count }, ...others] = position.updateRanges;
    const changed = [...before.keys()].filter((i) => before[i] !== position.array[i]);
    expect([others, changed[0] >= start, changed.at(-1) < start + count, position.version > version]).toEqual([
      [],
      true,
      true,
      true,
    ]);
    position.clearUpdateRanges();
    run();
    expect(position.updateRanges[0].count).toBeLessThan(count / 2);
    expect(mesh.boundingBox.min.z).toBeLessThan(least - 1);
    expect(drawnVertices(mesh).every(({ z }) => z >= mesh.boundingBox.min.z)).toBe(true);
  });

  it("has its own geometry and skeleton back, untouched, after the last of two", async () => {
    const { model, mesh, run } = await stage(character);
    const { geometry, skeleton, children } = mesh;
    const [arrays, count] = [
      () => Object.values(geometry.attributes).map(({ array }) => array.join()),
      children.length,
    ];
    const before = arrays();
    const garments = [new Garment(model, { material: "cape" }), new Garment(model, { part: "skirt" })];
    run(5);
    expect(drawnVertices(mesh).every(({ x }) => Math.abs(x) < 10)).toBe(true);
    for (const garment of garments) garment.dispose();
    expect([mesh.geometry === geometry, mesh.skeleton === skeleton, children.length]).toEqual([true, true, count]);
    expect(arrays()).toEqual(before);
  });

  it("is cloned as a model without them", async () => {
    const { runtime, model, mesh, run } = await stage(character);
    const { geometry } = mesh;
    new Garment(model, { material: "cape" });
    run(2);
    const twin = runtime.createMmdModel(clone(mesh));
    expect(twin.mesh.geometry === geometry).toBe(true);
    new Garment(twin, { material: "cape" });
    model.initializePhysics();
    await runtime.stepAsync(1000 / 60);
    expect(farthest(drawnVertices(twin.mesh), drawnVertices(mesh))).toBeLessThan(1e-3);
  });
});

it("soft bodies of @moeru/three-mmd's file become garments, whose SDEF vertices are no longer skinned so", async () => {
  const def = characterDef({ cape: true });
  const cape = [...new Set(def.materials.find(({ name }) => name === "cape").indices)];
  const top = Math.max(...cape.map((i) => def.vertices[i].position[1]));
  const pins = cape.filter((i) => def.vertices[i].position[1] > top - 0.5);
  const hem = cape.find((i) => def.vertices[i].position[1] < top - 5);
  def.vertices[hem] = { ...def.vertices[hem], skin: { sdef: ["上半身", "首"], weight: 0.9, center: [0, 14, 0] } };
  const file = writePmx({ ...def, softBodies: [{ material: "cape", pins }] });
  const { model, source, mesh, run } = await stage(file, { loader: "@moeru/three-mmd" });
  const rest = drawnVertices(mesh);
  expect(mesh.geometry.attributes.mmdSdefMask.getX(hem)).toBe(1);
  expect(Garment.fromSoftBodies(model, source.pmx, { windVelocity: { x: 0, y: 0, z: -40 } })).toHaveLength(1);
  run(30);
  const drawn = drawnVertices(mesh);
  expect(mesh.geometry.attributes.mmdSdefMask.getX(hem)).toBe(0);
  expect(Math.max(...pins.map((i) => drawn[i].distanceTo(rest[i])))).toBeLessThan(1e-3);
  expect(drawn[hem].distanceTo(rest[hem])).toBeGreaterThan(0.5);
});
