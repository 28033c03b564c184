import type { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import type { Geometry } from "@babylonjs/core/Meshes/geometry.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { ATTRIBUTES, type Attributes } from "../../core/garment/MeshAdapter.js";
import { KINDS, findAttribute, requireIndices } from "./meshData.js";

/** How many meshes have left a geometry and will come back to it. Nobody may change it in the meantime. */
const absentees = new WeakMap<Geometry, number>();

/** Keeps a mesh the only user of its geometry. A mesh that shares one, now or later, moves to a copy until `close`. */
export class OwnGeometry {
  readonly #mesh: Mesh;
  readonly #originals: Attributes;
  /** The geometry that has cloth in it. There is none once the mesh has left it to others. */
  #own: Geometry | undefined;
  /** The geometry that the mesh has left, if it has. */
  #shared: Geometry | undefined;

  /** @param originals The attributes as other meshes are to have them. */
  constructor(mesh: Mesh, geometry: Geometry, originals: Attributes) {
    this.#mesh = mesh;
    this.#originals = originals;
    this.#own = geometry;
    if (geometry.meshes.length > 1 || absentees.get(geometry)) this.#moveToCopy(geometry);
  }

  /** Whether another mesh has come to use the changed geometry. */
  get isShared(): boolean {
    const own = this.#own;
    return own !== undefined && own.meshes.length > (this.#mesh.geometry === own ? 1 : 0);
  }

  /** Leaves the other users of the geometry with one that has no cloth in it. */
  isolate(): void {
    const changed = this.#own;
    if (!changed) return;
    if (this.#shared && !this.#shared.isDisposed()) {
      for (const other of [...changed.meshes]) if (other !== this.#mesh) moveTo(other, this.#shared);
      return;
    }
    if (this.#mesh.geometry === changed) this.#moveToCopy(changed);
    else this.#own = undefined;
    for (const name of ATTRIBUTES) {
      const buffer = changed.getVertexBuffer(KINDS[name]);
      const [data, onGpu] = [buffer?.getData(), buffer?.getBuffer()];
      if (data instanceof Float32Array && data.length === this.#originals[name].length) data.set(this.#originals[name]);
      if (onGpu) changed.getEngine().updateDynamicVertexBuffer(onGpu, this.#originals[name]);
    }
  }

  /** Moves the mesh back, unless the geometry that it left has been disposed with its last user. */
  close(): void {
    const shared = this.#shared;
    if (!shared || shared.isDisposed()) return;
    const stillAbsent = (absentees.get(shared) ?? 1) - 1;
    absentees.set(shared, stillAbsent);
    if (this.#mesh.geometry === this.#own) {
      moveTo(this.#mesh, shared);
      this.#own.dispose();
    } else if (shared.meshes.length === 0 && stillAbsent === 0) shared.dispose();
  }

  #moveToCopy(shared: Geometry): void {
    this.#own = copyGeometry(this.#mesh, shared);
    this.#shared = shared;
    absentees.set(shared, (absentees.get(shared) ?? 0) + 1);
    moveTo(this.#mesh, this.#own);
  }
}

/** Babylon's own `copy` leaves out whatever the scene has cleared. This one shares such a buffer, unless cloth changes it. */
function copyGeometry(mesh: Mesh, geometry: Geometry): Geometry {
  // The classes come from their objects, since the cloth entry must load without Babylon.
  const GeometryClass = geometry.constructor as typeof Geometry;
  const copy = new GeometryClass(GeometryClass.RandomId(), mesh.getScene());
  copy.setIndices(requireIndices(mesh));
  for (const [kind, buffer] of Object.entries(geometry.getVertexBuffers() ?? {})) {
    const name = ATTRIBUTES.find((attribute) => KINDS[attribute] === kind);
    const data = (name && findAttribute(mesh, name)?.slice()) ?? buffer.getData() ?? buffer.getWrapperBuffer();
    const options = {
      updatable: buffer.isUpdatable(),
      instanced: buffer.getIsInstanced(),
      size: buffer.getSize(),
      type: buffer.type,
      normalized: buffer.normalized,
      stride: buffer.byteStride,
      offset: buffer.byteOffset,
      useBytes: true,
      takeBufferOwnership: true,
    };
    const BufferClass = buffer.constructor as typeof VertexBuffer;
    copy.setVerticesBuffer(new BufferClass(mesh.getEngine(), data, kind, options), geometry.getTotalVertices());
  }
  return copy;
}

/** Gives a mesh another geometry of the same shape. Babylon would also replace its bounds, and may its submeshes. */
function moveTo(mesh: Mesh, geometry: Geometry): void {
  const { subMeshes } = mesh;
  const bounds = mesh.getBoundingInfo();
  mesh.subMeshes = [];
  geometry.applyToMesh(mesh);
  mesh.releaseSubMeshes();
  mesh.subMeshes = subMeshes;
  mesh.setBoundingInfo(bounds);
  mesh.synchronizeInstances();
  // These arrays are now the ones to remember, should the scene clear them.
  for (const name of ATTRIBUTES) findAttribute(mesh, name);
}
