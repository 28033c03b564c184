import { copyPoint } from "../../cloth/mesh/points.js";
import { CpuMorphs } from "./CpuMorphs.js";
import { ATTRIBUTE_SIZES, type Attribute, type MeshAdapter } from "./MeshAdapter.js";

/** By the renderer's mesh, since each garment has adapters of its own. */
const patches = new WeakMap<object, MeshPatch>();

/**
 * A mesh some of whose vertices are drawn as cloth. Those are written in model space straight into the mesh's own
 * attributes, and skinned to an identity matrix. Materials, outlines and shadows then need to know nothing, and writing
 * the old numbers back restores the mesh exactly.
 */
export class MeshPatch {
  readonly morphs: CpuMorphs;
  readonly #adapter: MeshAdapter;
  readonly #originals = new Map<Attribute, Float32Array>();
  readonly #claimed = new Set<number>();
  #claimCount = 0;
  /** Morphs have moved positions since they were last uploaded. */
  #isStale = false;

  private constructor(adapter: MeshAdapter) {
    this.#adapter = adapter;
    for (const name of Object.keys(ATTRIBUTE_SIZES) as Attribute[])
      this.#originals.set(name, adapter.attribute(name).slice());
    this.morphs = new CpuMorphs(adapter.takeMorphs(), this.#originals.get("position") as Float32Array);
  }

  /** Returns an attribute as it was before any garment changed it. It is empty if the mesh has none. */
  static original(adapter: MeshAdapter, name: Attribute): Float32Array {
    const patch = patches.get(adapter.mesh);
    return (patch && patch.#originals.get(name)) ?? adapter.attribute(name);
  }

  static isClaimed(adapter: MeshAdapter, vertex: number): boolean {
    const patch = patches.get(adapter.mesh);
    return patch !== undefined && patch.#claimed.has(vertex);
  }

  /** Takes vertices away from the renderer's skinning, until they are released. */
  static claim(adapter: MeshAdapter, vertices: Int32Array): MeshPatch {
    const patch = patches.get(adapter.mesh) ?? new MeshPatch(adapter);
    patches.set(adapter.mesh, patch);
    patch.#claimCount++;
    for (const vertex of vertices) patch.#claimed.add(vertex);
    patch.#rewrite("boneIndices", vertices, () => [adapter.identityBone, 0, 0, 0]);
    patch.#rewrite("boneWeights", vertices, () => [1, 0, 0, 0]);
    patch.#rewrite("sdefSwitch", vertices, () => [0, 0, 0]);
    return patch;
  }

  /** Follows the mesh's vertex morphs, on the vertices that are not cloth. */
  updateMorphs(): void {
    if (!this.morphs.update()) return;
    const { positions } = this.morphs;
    const live = this.#adapter.attribute("position");
    for (let i = 0; i < live.length; i++) if (!this.#claimed.has(Math.floor(i / 3))) live[i] = positions[i];
    this.#isStale = true;
  }

  /** Takes three floats for each of the vertices from `source`, beginning at `start`. */
  write(name: "position" | "normal", vertices: Int32Array, source: Float32Array, start: number): void {
    const live = this.#adapter.attribute(name);
    if (live.length === 0 || (vertices.length === 0 && !this.#isStale)) return;
    this.#isStale = false;
    for (let i = 0; i < vertices.length; i++) copyPoint(source, start + 3 * i, live, 3 * vertices[i]);
    this.#adapter.upload(name);
  }

  /** Gives the vertices of one claim back to the renderer. The last release also gives back the morphs. */
  release(vertices: Int32Array): void {
    for (const vertex of vertices) this.#claimed.delete(vertex);
    const isLast = --this.#claimCount === 0;
    if (isLast) {
      patches.delete(this.#adapter.mesh);
      const live = this.#adapter.attribute("position");
      if (live.length > 0) live.set(this.#originals.get("position") as Float32Array);
      this.#adapter.releaseMorphs();
    }
    for (const [name, original] of this.#originals) {
      const source = name === "position" && !isLast ? this.morphs.positions : original;
      const size = ATTRIBUTE_SIZES[name];
      this.#rewrite(name, vertices, (vertex) => source.subarray(vertex * size, (vertex + 1) * size));
    }
  }

  #rewrite(name: Attribute, vertices: Int32Array, valueOf: (vertex: number) => ArrayLike<number>): void {
    const live = this.#adapter.attribute(name);
    if (live.length === 0) return;
    for (const vertex of vertices) live.set(valueOf(vertex), vertex * ATTRIBUTE_SIZES[name]);
    this.#adapter.upload(name);
  }
}
