// A dressed model with all that a garment has to give back, and ways to watch its meshes.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { vi } from "vitest";
import { Garment } from "../../src/entries/cloth.js";
import { TOP, addGrid, banner } from "./rigs.js";
import { buffersOf } from "./support.js";

export const WIND = new Vector3(0, 0, 50);

/** A banner with SDEF vertices, a flag beside it, and a morph that shifts both along X. */
export function dressed() {
  const def = banner({ skin: (v) => ({ sdef: ["bar", "root"], weight: 1 - v / 2, center: [0.5, TOP, 0] }) });
  const flag = addGrid(def.vertices, 4, 4, (u, v) => ({ position: [4 + u, TOP - 2 * v, 0], skin: "bar" }));
  def.materials.push({ name: "flag", indices: flag });
  const offsets = def.vertices.map((_, vertex) => ({ vertex, move: [1, 0, 0] }));
  return { ...def, morphs: [{ name: "shift", type: "vertex", offsets }] };
}

export const wear = (model, options = {}) => new Garment(model, { material: 1, windVelocity: WIND, ...options });

export function boundsOf(meshOrSubMesh) {
  const { minimum, maximum } = meshOrSubMesh.getBoundingInfo();
  return [...minimum.asArray(), ...maximum.asArray()];
}

/** All of a mesh that a garment might touch. A morph target's own buffers come and go as Babylon likes. */
export function stateOf(mesh) {
  return {
    buffers: Object.entries(buffersOf(mesh)).filter(([kind]) => kind !== "position0"),
    geometry: mesh.geometry.uniqueId,
    subMeshes: mesh.subMeshes.map((subMesh) => [subMesh.indexStart, subMesh.indexCount, boundsOf(subMesh)]),
    bounds: boundsOf(mesh),
    morphs: [mesh.morphTargetManager?.uniqueId, mesh.morphTargetManager?.supportsPositions],
  };
}

/** Stands in for the GPU's memory, from now on. It returns what a mesh's vertex buffer holds there, and the uploads. */
export function watchGpu(scene) {
  const engine = scene.getEngine();
  const memory = new Map();
  const uploads = [];
  for (const mesh of scene.meshes) {
    for (const buffer of Object.values(mesh.geometry?.getVertexBuffers() ?? {}))
      memory.set(buffer.getBuffer(), buffer.getData().slice());
    if (mesh.geometry) memory.set(mesh.geometry.getIndexBuffer(), mesh.getIndices().slice());
  }
  for (const method of ["createVertexBuffer", "createDynamicVertexBuffer"]) {
    const create = engine[method].bind(engine);
    engine[method] = (data) => {
      const buffer = create(data);
      memory.set(buffer, data.slice());
      return buffer;
    };
  }
  vi.spyOn(engine, "updateDynamicVertexBuffer").mockImplementation((buffer, data, byteOffset = 0) => {
    memory.get(buffer).set(data, byteOffset / 4);
    uploads.push({ buffer, data, start: byteOffset / 4, end: byteOffset / 4 + data.length });
  });
  return { memory, uploads, read: (mesh, kind = "position") => memory.get(mesh.getVertexBuffer(kind).getBuffer()) };
}
