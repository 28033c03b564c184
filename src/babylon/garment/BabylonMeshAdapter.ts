import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import {
  ATTRIBUTES,
  type Attribute,
  type Attributes,
  type MaterialRange,
  type MeshAdapter,
  type MeshEditor,
} from "../../core/garment/MeshAdapter.js";
import { BabylonMeshEditor } from "./BabylonMeshEditor.js";
import { requireAttribute, requireIndices } from "./meshData.js";

/** Shows one of a model's Babylon meshes to a garment. */
export class BabylonMeshAdapter implements MeshAdapter<Mesh> {
  readonly mesh: Mesh;
  readonly name: string;
  readonly materials: readonly MaterialRange[];

  /** It throws, with the cause, if the mesh's data cannot be read. */
  constructor(mesh: Mesh) {
    this.mesh = mesh;
    this.name = mesh.name;
    // The loader makes a mesh for each material and names it so, or one mesh with a submesh for each.
    this.materials = (mesh.subMeshes ?? []).map((subMesh) => ({
      name: subMesh.getMaterial(false)?.name ?? mesh.name,
      start: subMesh.indexStart,
      end: subMesh.indexStart + subMesh.indexCount,
    }));
    BabylonMeshEditor.isolateFrom(mesh);
    // All is read now, while it can be: a snapshot may need it after the scene has cleared its cached data.
    requireIndices(mesh);
    for (const name of ATTRIBUTES) requireAttribute(mesh, name);
  }

  get vertexCount(): number {
    return this.mesh.getTotalVertices();
  }

  get indices(): ArrayLike<number> {
    return requireIndices(this.mesh);
  }

  /** Babylon keeps an identity matrix after those of a skeleton's bones. */
  get identityBone(): number {
    return this.mesh.skeleton?.bones.length ?? 0;
  }

  attribute(name: Attribute): Float32Array {
    return requireAttribute(this.mesh, name);
  }

  edit(originals: Attributes): MeshEditor {
    return new BabylonMeshEditor(this.mesh, originals);
  }
}
