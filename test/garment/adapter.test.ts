// A garment needs nothing of a renderer but a `MeshAdapter`.
import { expect, it } from "vitest";
import { BaseGarment } from "../../src/core/garment/BaseGarment.js";
import { Garment } from "../../src/entries/cloth.js";
import { sway, theatre } from "../scene/support.js";

const KINDS = {
  position: "position",
  normal: "normal",
  boneIndices: "matricesIndices",
  boneWeights: "matricesWeights",
};

/** An adapter over plain copies of a mesh's arrays, which counts its uploads. */
function plainAdapter(mesh) {
  const arrays = Object.fromEntries(
    Object.entries(KINDS).map(([name, kind]) => [name, Float32Array.from(mesh.getVerticesData(kind))]),
  );
  const indices = Uint32Array.from(mesh.getIndices());
  const uploads = [];
  const attribute = (name) => arrays[name] ?? new Float32Array(0);
  return {
    mesh: { arrays, uploads },
    name: mesh.name,
    vertexCount: arrays.position.length / 3,
    indices,
    materials: [{ name: mesh.name, start: 0, end: indices.length }],
    identityBone: mesh.skeleton.bones.length,
    attribute,
    edit: () => ({
      morphs: [],
      attribute,
      upload: (name) => uploads.push(name),
      isolate() {},
      enclose() {},
      close() {},
    }),
  };
}

it("draws the same cloth into plain arrays as into Babylon's mesh, and restores them", async () => {
  const { add, run } = await theatre();
  const [babylon, plain] = [await add(), await add()];
  const { rigWorld, rig } = plain.core.requirePhysics();
  const meshes = plain.mesh.metadata.meshes.map(plainAdapter);
  const { arrays, uploads } = meshes[1].mesh;
  const atRest = structuredClone(arrays);
  new Garment(babylon, { material: "cloth" });
  const garment = new BaseGarment({ rigWorld, rig, meshes }, { vertices: ({ mesh }) => mesh === meshes[1].mesh });

  await run(30, (frame) => [babylon, plain].forEach((model) => sway(model, frame / 60)));
  for (const [name, kind] of Object.entries(KINDS))
    expect(arrays[name]).toEqual(babylon.mesh.metadata.meshes[1].getVertexBuffer(kind).getData());
  expect(arrays.position).not.toEqual(atRest.position);
  // The first frame is drawn anew once the cloth has settled.
  expect(uploads.filter((name) => name === "position").length).toBeLessThanOrEqual(30 + 2);
  garment.dispose();
  expect(arrays).toEqual(atRest);
});
