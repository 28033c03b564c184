import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { Attribute, Attributes, Box, MeshEditor, VertexMorph } from "../../core/garment/MeshAdapter.js";
import { quote } from "../../support/text.js";
import { cpuSkinningSourceOf, forgetPickingPoints } from "../privates.js";
import { ClothBounds } from "./ClothBounds.js";
import { KINDS, NO_DATA, findAttribute } from "./meshData.js";
import { OwnGeometry } from "./OwnGeometry.js";
import { TakenMorphs } from "./TakenMorphs.js";

const editors = new WeakMap<Mesh, BabylonMeshEditor>();

/** A Babylon mesh while garments are drawn in it. */
export class BabylonMeshEditor implements MeshEditor {
  readonly morphs: readonly VertexMorph[];
  readonly #mesh: Mesh;
  readonly #originals: Attributes;
  readonly #geometry: OwnGeometry;
  readonly #takenMorphs: TakenMorphs | undefined;
  /** The mesh's bounds, and those of the submeshes that have their own. */
  readonly #bounds: readonly { readonly owner: Mesh | SubMesh; readonly bounds: ClothBounds }[];
  readonly #cloning: { remove(): void };

  /** If it throws, the mesh is as it was. */
  constructor(mesh: Mesh, originals: Attributes) {
    if (!mesh.geometry) throw new Error(`The mesh ${quote(mesh.name)} has been disposed.`);
    if (!mesh.skeleton || originals.boneIndices.length === 0 || originals.boneWeights.length === 0)
      throw new Error(`The mesh ${quote(mesh.name)} is not skinned, so it cannot have cloth.`);
    this.#mesh = mesh;
    this.#originals = originals;
    const owners = [mesh, ...mesh.subMeshes.filter((subMesh) => !subMesh.IsGlobal && subMesh.getBoundingInfo())];
    this.#bounds = owners.map((owner) => ({ owner, bounds: new ClothBounds(owner.getBoundingInfo()) }));
    // This comes first, since it looks for the manager's other users among the geometry's.
    this.#takenMorphs = TakenMorphs.from(mesh);
    this.morphs = this.#takenMorphs?.targets ?? [];
    try {
      this.#geometry = new OwnGeometry(mesh, mesh.geometry, originals);
    } catch (error) {
      this.#takenMorphs?.close();
      throw error;
    }
    this.#cloning = mesh.onClonedObservable.add(() => this.isolate());
    editors.set(mesh, this);
  }

  /** Makes sure that a mesh does not show another's cloth, which it would if it had just been given that one's geometry. */
  static isolateFrom(mesh: Mesh): void {
    for (const other of [...(mesh.geometry?.meshes ?? [])]) editors.get(other)?.isolate();
  }

  isolate(): void {
    if (!this.#geometry.isShared) return;
    this.#takenMorphs?.isolate();
    this.#geometry.isolate();
  }

  attribute(name: Attribute): Float32Array {
    const data = findAttribute(this.#mesh, name);
    return data?.length === this.#originals[name].length ? data : NO_DATA;
  }

  /** The buffer is refilled and not replaced, which would also undo the bounds that the loader has padded. */
  upload(name: Attribute, part: Float32Array): void {
    const mesh = this.#mesh;
    // Babylon uploads what it skins on the CPU.
    if (cpuSkinningSourceOf(mesh, KINDS[name])) return;
    const buffer = mesh.getVertexBuffer(KINDS[name])?.getBuffer();
    if (buffer)
      mesh.getEngine().updateDynamicVertexBuffer(buffer, part, part.byteOffset - this.attribute(name).byteOffset);
    if (name === "position") forgetPickingPoints(mesh);
  }

  enclose(box: Box): void {
    const world = this.#mesh.worldMatrixFromCache;
    for (let i = 0; i < this.#bounds.length; i++) {
      const { owner, bounds } = this.#bounds[i];
      bounds.enclose(owner.getBoundingInfo(), box, world);
    }
  }

  close(): void {
    editors.delete(this.#mesh);
    this.#cloning.remove();
    this.#geometry.close();
    this.#takenMorphs?.close();
    for (const { owner, bounds } of this.#bounds)
      bounds.restore(owner.getBoundingInfo(), this.#mesh.worldMatrixFromCache);
  }
}
