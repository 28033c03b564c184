// Finds the arrays that a Babylon mesh is skinned from. They are not always those of its vertex buffers: skinning on the
// CPU overwrites those, and `scene.clearCachedVertexData()` drops them.
import type { DataBuffer } from "@babylonjs/core/Buffers/dataBuffer.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { IndicesArray } from "@babylonjs/core/types.js";
import { ATTRIBUTE_SIZES, type Attribute } from "../../core/garment/MeshAdapter.js";
import { quote } from "../../support/text.js";
import { cpuSkinningSourceOf, webGl2Of } from "../privates.js";

/** Babylon's names for the vertex buffers, and babylon-mmd's for the one that marks SDEF. */
export const KINDS: Readonly<Record<Attribute, string>> = {
  position: "position",
  normal: "normal",
  boneIndices: "matricesIndices",
  boneWeights: "matricesWeights",
  sdefSwitch: "matricesSdefRW0",
};

export const NO_DATA = new Float32Array(0);

/** WebGL's code for a float, which Babylon uses under every engine. */
const FLOAT = 5126;

type MeshArrays = Partial<Record<Attribute, Float32Array>> & { indices?: IndicesArray };

/** The arrays that were last found. They stay with a mesh that a garment has read, whatever the scene clears. */
const lastFound = new WeakMap<Mesh, MeshArrays>();

/** Returns an attribute's array, which is empty if the mesh has no such buffer; or undefined if it cannot be had. */
export function findAttribute(mesh: Mesh, name: Attribute): Float32Array | undefined {
  const buffer = mesh.getVertexBuffer(KINDS[name]);
  if (!buffer) return NO_DATA;
  const stride = ATTRIBUTE_SIZES[name] * Float32Array.BYTES_PER_ELEMENT;
  if (buffer.type !== FLOAT || buffer.byteOffset !== 0 || buffer.byteStride !== stride) return undefined;
  const found = arraysOf(mesh);
  const data =
    cpuSkinningSourceOf(mesh, KINDS[name]) ??
    buffer.getData() ??
    found[name] ??
    readBack(mesh, buffer.getBuffer(), Float32Array, ATTRIBUTE_SIZES[name] * mesh.getTotalVertices());
  return data instanceof Float32Array ? (found[name] = data) : undefined;
}

/** As `findAttribute`, but it throws with the cause if the array cannot be had. */
export function requireAttribute(mesh: Mesh, name: Attribute): Float32Array {
  const data = findAttribute(mesh, name);
  if (data) return data;
  if (!mesh.getVertexBuffer(KINDS[name])?.getData()) throw clearedError(mesh);
  throw new TypeError(
    `The ${KINDS[name]} buffer of the mesh ${quote(mesh.name)} is not a plain Float32Array, as babylon-mmd's loaders make it.`,
  );
}

/** Returns three vertices for each of a mesh's triangles. It throws with the cause if they cannot be had. */
export function requireIndices(mesh: Mesh): IndicesArray {
  const count = countIndices(mesh);
  if (count === 0) return [];
  const found = arraysOf(mesh);
  const cached = mesh.getIndices();
  if (cached?.length) return (found.indices = cached);
  const buffer = mesh.geometry?.getIndexBuffer() ?? null;
  found.indices ??= readBack<Uint32Array | Uint16Array>(
    mesh,
    buffer,
    buffer?.is32Bits ? Uint32Array : Uint16Array,
    count,
  );
  if (!found.indices) throw clearedError(mesh);
  return found.indices;
}

/** Babylon 8 forgets the number with the indices as the scene clears them, but the submeshes still span them. */
function countIndices(mesh: Mesh): number {
  if (mesh.getTotalIndices() > 0 || !mesh.geometry?.getIndexBuffer()) return mesh.getTotalIndices();
  return Math.max(0, ...(mesh.subMeshes ?? []).map(({ indexStart, indexCount }) => indexStart + indexCount));
}

function arraysOf(mesh: Mesh): MeshArrays {
  let arrays = lastFound.get(mesh);
  if (!arrays) lastFound.set(mesh, (arrays = {}));
  return arrays;
}

/** Reads the start of a buffer back from the GPU, if the engine can do so at once. */
function readBack<Data extends ArrayBufferView>(
  mesh: Mesh,
  buffer: DataBuffer | null,
  Type: new (length: number) => Data,
  length: number,
): Data | undefined {
  const gl = webGl2Of(mesh.getEngine());
  if (!gl || !buffer || gl.isContextLost()) return undefined;
  const data = new Type(length);
  // Babylon caches what is bound to the other targets.
  gl.bindBuffer(gl.COPY_READ_BUFFER, buffer.underlyingResource as WebGLBuffer);
  gl.getBufferSubData(gl.COPY_READ_BUFFER, 0, data);
  gl.bindBuffer(gl.COPY_READ_BUFFER, null);
  return data;
}

function clearedError(mesh: Mesh): Error {
  return new Error(
    `The vertices of the mesh ${quote(mesh.name)} are only on the GPU, and this engine cannot read them back. ` +
      "Make the model's first garment before calling scene.clearCachedVertexData().",
  );
}
