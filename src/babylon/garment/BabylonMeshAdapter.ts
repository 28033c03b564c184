import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import {
  ATTRIBUTE_SIZES,
  type Attribute,
  type MaterialRange,
  type MeshAdapter,
  type VertexMorph,
} from "../../core/garment/MeshAdapter.js";
import { quote } from "../../support/text.js";
import { rebindMorphTargets } from "../privates.js";

/** Babylon's names for the vertex buffers, and babylon-mmd's for the one that marks SDEF. */
const KINDS: Readonly<Record<Attribute, string>> = {
  position: "position",
  normal: "normal",
  boneIndices: "matricesIndices",
  boneWeights: "matricesWeights",
  sdefSwitch: "matricesSdefRW0",
};

const NO_DATA = new Float32Array(0);

/** Shows one of a model's Babylon meshes to a garment. */
export class BabylonMeshAdapter implements MeshAdapter<Mesh> {
  readonly mesh: Mesh;
  readonly name: string;
  readonly materials: readonly MaterialRange[];
  #hasTakenMorphs = false;

  constructor(mesh: Mesh) {
    this.mesh = mesh;
    this.name = mesh.name;
    // The loader makes a mesh for each material and names it so, or one mesh with a submesh for each.
    this.materials = (mesh.subMeshes ?? []).map((subMesh) => ({
      name: subMesh.getMaterial(false)?.name ?? mesh.name,
      start: subMesh.indexStart,
      end: subMesh.indexStart + subMesh.indexCount,
    }));
  }

  get vertexCount(): number {
    return this.mesh.getTotalVertices();
  }

  get indices(): ArrayLike<number> {
    return this.mesh.getIndices() ?? [];
  }

  /** Babylon keeps an identity matrix after those of a skeleton's bones. */
  get identityBone(): number {
    return this.mesh.skeleton?.bones.length ?? 0;
  }

  attribute(name: Attribute): Float32Array {
    const buffer = this.mesh.getVertexBuffer(KINDS[name]);
    const data = buffer?.getData();
    if (!buffer || !data) return NO_DATA;
    const stride = ATTRIBUTE_SIZES[name] * Float32Array.BYTES_PER_ELEMENT;
    if (data instanceof Float32Array && buffer.byteOffset === 0 && buffer.byteStride === stride) return data;
    throw new TypeError(
      `The ${KINDS[name]} buffer of the mesh ${quote(this.name)} is not a plain Float32Array, as babylon-mmd's loaders make it.`,
    );
  }

  /** The buffer is refilled and not replaced, which would also undo the bounds that the loader has padded. */
  upload(name: Attribute): void {
    const buffer = this.mesh.getVertexBuffer(KINDS[name])?.getBuffer();
    if (buffer) this.mesh.getEngine().updateDynamicVertexBuffer(buffer, this.attribute(name));
  }

  takeMorphs(): readonly VertexMorph[] {
    const manager = this.mesh.morphTargetManager;
    if (!manager?.supportsPositions) return [];
    const all = Array.from({ length: manager.numTargets }, (_, i) => manager.getTarget(i));
    const targets = all.filter((target) => target.hasPositions);
    this.#hasTakenMorphs = targets.length > 0;
    this.#morphOnGpu(false);
    return targets;
  }

  releaseMorphs(): void {
    this.#morphOnGpu(true);
  }

  #morphOnGpu(isEnabled: boolean): void {
    const manager = this.mesh.morphTargetManager;
    if (!manager || !this.#hasTakenMorphs) return;
    manager.enablePositionMorphing = isEnabled;
    rebindMorphTargets(this.mesh);
  }
}
