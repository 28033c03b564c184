import type { BufferGeometry, SkinnedMesh } from "three";
import type { Attribute, Attributes, MaterialRange, MeshAdapter, MeshEditor } from "../../core/garment/MeshAdapter.js";
import type { LoadedModel } from "../loaders/LoadedModel.js";
import { readAttribute } from "./attributes.js";
import { ownGeometryOf } from "./standIns.js";
import { ThreeMeshEditor } from "./ThreeMeshEditor.js";

/** Shows a model's three.js mesh to a garment, in MMD's axes. */
export class ThreeMeshAdapter implements MeshAdapter<SkinnedMesh> {
  readonly mesh: SkinnedMesh;
  readonly name: string;
  readonly mirrorsZ = true;
  readonly vertexCount: number;
  readonly indices: Int32Array;
  readonly materials: readonly MaterialRange[];
  readonly identityBone: number;
  readonly #geometry: BufferGeometry;
  readonly #attributes: Partial<Record<Attribute, Float32Array>> = {};

  constructor({ name, mesh, cornerOrder }: LoadedModel) {
    const geometry = (this.#geometry = ownGeometryOf(mesh));
    const corners = geometry.index?.array ?? [];
    const materials = [mesh.material].flat();
    this.mesh = mesh;
    this.name = name;
    this.vertexCount = geometry.attributes.position.count;
    this.indices = new Int32Array(corners.length).map((_, i) => corners[i - (i % 3) + cornerOrder[i % 3]]);
    this.materials = geometry.groups.map(({ start, count, materialIndex = 0 }) => ({
      name: materials[materialIndex]?.name ?? "",
      start,
      end: start + count,
    }));
    // An editor adds that bone at the end of the skeleton.
    this.identityBone = mesh.skeleton.bones.length - (geometry === mesh.geometry ? 0 : 1);
  }

  attribute(name: Attribute): Float32Array {
    return (this.#attributes[name] ??= readAttribute(this.#geometry, name));
  }

  edit(originals: Attributes): MeshEditor {
    return new ThreeMeshEditor(this.mesh, originals);
  }
}
