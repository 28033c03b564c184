// What a garment sends to the GPU in a frame, and what it tells Babylon's culling and picking.
import { Ray } from "@babylonjs/core/Culling/ray.js";
import { BoundingInfo } from "@babylonjs/core/Culling/boundingInfo.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { boundsOf, dressed, stateOf, watchGpu, wear } from "./meshes.js";
import { CELLS, TOP, addGrid, banner } from "./rigs.js";
import { asOneMesh, drawn, fitting, mean } from "./support.js";

/** In a model of one mesh: the band's two rows come first, and then the cloth's row of pins. */
const FIRST_FREE = 3 * (CELLS + 1);
const AFTER_CLOTH = FIRST_FREE + CELLS * (CELLS + 1);

const vertexRanges = (uploads) => uploads.splice(0).map(({ start, end }) => [start / 3, end / 3]);

describe("a frame uploads", () => {
  it("the positions and normals of the cloth alone, from the same views each time", async () => {
    const { model, part, run } = await asOneMesh(dressed());
    const { uploads, read } = watchGpu(part.getScene());
    wear(model);
    await run(10);
    const views = uploads.splice(0).slice(-2);
    await run(1);
    uploads.forEach(({ data }, i) => expect(data).toBe(views[i].data));
    expect(vertexRanges(uploads)).toEqual(Array(2).fill([FIRST_FREE, AFTER_CLOTH]));
    for (const kind of ["position", "normal"]) expect(read(part, kind)).toEqual(part.getVerticesData(kind));
  });

  it("pieces that lie far apart in a mesh without what is between them", async () => {
    const def = banner();
    const grid = (cells, x) =>
      addGrid(def.vertices, cells, cells, (u, v) => ({ position: [x + u, TOP - v, 0], skin: "bar" }));
    def.materials.push({ name: "wall", indices: grid(40, 10) }, { name: "flag", indices: grid(2, 20) });
    const { model, part, run } = await asOneMesh(def);
    const { uploads, read } = watchGpu(part.getScene());
    wear(model, { material: [1, 3] });
    await run(10);
    expect(vertexRanges(uploads).slice(-2)).toEqual([
      [FIRST_FREE, AFTER_CLOTH],
      [def.vertices.length - 6, def.vertices.length],
    ]);
    expect(read(part)).toEqual(part.getVerticesData("position"));
  });

  it("nothing when nothing has moved, and only the vertices that a morph then moves", async () => {
    const def = dressed();
    def.morphs.push({ name: "wink", type: "vertex", offsets: [2, 4].map((vertex) => ({ vertex, move: [0, 1, 0] })) });
    const { model, part, run } = await asOneMesh(def);
    const { uploads, read } = watchGpu(part.getScene());
    wear(model, { weight: 0 });
    await run(3);
    uploads.length = 0;
    await run(5);
    expect(uploads).toEqual([]);
    model.morph.setMorphWeight("wink", 1);
    await run(5);
    expect(vertexRanges(uploads)).toEqual([[2, 5]]);
    expect(read(part)).toEqual(part.getVerticesData("position"));
  });
});

describe("a mesh's bounds", () => {
  const walk = (model, x) => (model.runtimeBones[0].linkedBone.position = new Vector3(x, 0, 0));

  it("hold the cloth and its pins far from the rest pose, come back with it, and are restored", async () => {
    const { model, part, run } = await asOneMesh(dressed());
    const before = stateOf(part);
    part.position.y = 5;
    const garment = wear(model);
    walk(model, 60);
    await run(30);
    for (const owner of [part, part.subMeshes[1]]) {
      const { boundingBox } = owner.getBoundingInfo();
      const points = drawn(model, part).slice(FIRST_FREE - CELLS - 1, AFTER_CLOTH);
      expect(points.filter((point) => !boundingBox.intersectsPoint(point.add(part.position)))).toEqual([]);
      expect(boundsOf(owner)[3]).toBeLessThan(64);
    }
    walk(model, 0);
    await run(30);
    expect(boundsOf(part)).toEqual(before.bounds);
    walk(model, -60);
    await run(3);
    garment.dispose();
    expect(stateOf(part)).toEqual(before);
  });

  it("let the cloth be seen and picked where it is drawn", async () => {
    const { model, part, run, scene, shown } = await fitting(banner());
    // Without a material, Babylon picks a mesh by its bounds alone.
    part.material = new StandardMaterial("plain");
    const pickAt = ({ x, y }) => scene.pickWithRay(new Ray(new Vector3(x + 0.01, y, -20), Vector3.Forward()));
    wear(model, { windVelocity: undefined });
    run(2);
    expect(pickAt(mean(shown())).pickedMesh?.name).toBe("cloth");
    walk(model, 200);
    scene.activeCamera.position.set(200, TOP, -30);
    run(10);
    scene.render();
    expect(scene.getActiveMeshes().data.includes(part)).toBe(true);
    const low = mean(shown()).subtract(new Vector3(0, 1.1, 0));
    expect(pickAt(low).pickedPoint?.z).toBeCloseTo(0, 1);
  });

  it("keep what the app sets under a garment, and are left alone once locked", async () => {
    const { model, part, run } = await fitting(banner());
    const garment = wear(model);
    part.setBoundingInfo(new BoundingInfo(new Vector3(-30, -30, -30), new Vector3(30, 30, 30)));
    walk(model, 60);
    run(5);
    expect(boundsOf(part)[0]).toBe(-30);
    expect(boundsOf(part)[3]).toBeGreaterThan(60);
    garment.dispose();
    part.getBoundingInfo().isLocked = true;
    wear(model);
    run(5);
    expect(boundsOf(part)).toEqual([-30, -30, -30, 30, 30, 30]);
  });
});
