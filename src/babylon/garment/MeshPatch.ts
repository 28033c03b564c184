import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { quote } from "../../support/text.js";
import { copyPoint } from "../../cloth/mesh/points.js";
import { CpuMorphs } from "./CpuMorphs.js";

/** Babylon's names for the vertex buffers that cloth rewrites, and babylon-mmd's for the one that marks SDEF. */
const KINDS = { position: 3, normal: 3, matricesIndices: 4, matricesWeights: 4, matricesSdefRW0: 3 } as const;
type Kind = keyof typeof KINDS;

const patches = new WeakMap<Mesh, MeshPatch>();

/**
 * A mesh some of whose vertices are drawn as cloth. Those are written in model space straight into the mesh's own
 * buffers, and skinned to the identity matrix that follows a skeleton's bones. Materials, outlines and shadows then
 * need to know nothing, and writing the old numbers back restores the mesh exactly.
 */
export class MeshPatch {
  readonly morphs: CpuMorphs;
  readonly #mesh: Mesh;
  readonly #originals = new Map<Kind, Float32Array>();
  readonly #claimed = new Set<number>();
  #claimCount = 0;
  /** Morphs have moved positions since they were last uploaded. */
  #isStale = false;

  private constructor(mesh: Mesh) {
    this.#mesh = mesh;
    for (const kind of Object.keys(KINDS) as Kind[])
      if (mesh.isVerticesDataPresent(kind)) this.#originals.set(kind, liveData(mesh, kind).slice());
    this.morphs = new CpuMorphs(mesh, this.#originals.get("position") ?? new Float32Array(0));
  }

  /** A buffer as it was before any cloth. Empty if the mesh has none of this kind. */
  static original(mesh: Mesh, kind: Kind): Float32Array {
    const patch = patches.get(mesh);
    return (patch && patch.#originals.get(kind)) ?? liveData(mesh, kind);
  }

  static isClaimed(mesh: Mesh, vertex: number): boolean {
    const patch = patches.get(mesh);
    return patch !== undefined && patch.#claimed.has(vertex);
  }

  /** @param identitySlot The number of bones in the mesh's skeleton. */
  static claim(mesh: Mesh, vertices: Int32Array, identitySlot: number): MeshPatch {
    const patch = patches.get(mesh) ?? new MeshPatch(mesh);
    patches.set(mesh, patch);
    patch.#claimCount++;
    for (const vertex of vertices) patch.#claimed.add(vertex);
    patch.#rewrite("matricesIndices", vertices, () => [identitySlot, 0, 0, 0]);
    patch.#rewrite("matricesWeights", vertices, () => [1, 0, 0, 0]);
    patch.#rewrite("matricesSdefRW0", vertices, () => [0, 0, 0]);
    return patch;
  }

  /** Follows the mesh's vertex morphs, on the vertices that are not cloth. */
  updateMorphs(): void {
    if (!this.morphs.update()) return;
    const { positions } = this.morphs;
    const live = liveData(this.#mesh, "position");
    for (let i = 0; i < live.length; i++) if (!this.#claimed.has(Math.floor(i / 3))) live[i] = positions[i];
    this.#isStale = true;
  }

  /** Takes three floats for each of the vertices from `source`, beginning at `start`. */
  write(kind: "position" | "normal", vertices: Int32Array, source: Float32Array, start: number): void {
    const live = liveData(this.#mesh, kind);
    if (live.length === 0 || (vertices.length === 0 && !this.#isStale)) return;
    this.#isStale = false;
    for (let i = 0; i < vertices.length; i++) copyPoint(source, start + 3 * i, live, 3 * vertices[i]);
    this.#upload(kind);
  }

  release(vertices: Int32Array): void {
    for (const vertex of vertices) this.#claimed.delete(vertex);
    const isLast = --this.#claimCount === 0;
    if (isLast) {
      patches.delete(this.#mesh);
      liveData(this.#mesh, "position").set(this.#mesh.isDisposed() ? [] : (this.#originals.get("position") ?? []));
      this.morphs.dispose();
    }
    for (const [kind, original] of this.#originals) {
      const source = kind === "position" && !isLast ? this.morphs.positions : original;
      this.#rewrite(kind, vertices, (vertex) => source.subarray(vertex * KINDS[kind], (vertex + 1) * KINDS[kind]));
    }
  }

  #rewrite(kind: Kind, vertices: Int32Array, valueOf: (vertex: number) => ArrayLike<number>): void {
    const live = liveData(this.#mesh, kind);
    if (live.length === 0) return;
    for (const vertex of vertices) live.set(valueOf(vertex), vertex * KINDS[kind]);
    this.#upload(kind);
  }

  /** The buffer is refilled and not replaced, which would also undo the bounds that the loader has padded. */
  #upload(kind: Kind): void {
    const buffer = this.#mesh.getVertexBuffer(kind)?.getBuffer();
    if (buffer) this.#mesh.getEngine().updateDynamicVertexBuffer(buffer, liveData(this.#mesh, kind));
  }
}

const NO_DATA = new Float32Array(0);

function liveData(mesh: Mesh, kind: Kind): Float32Array {
  const buffer = mesh.getVertexBuffer(kind);
  const data = buffer?.getData();
  if (!buffer || !data) return NO_DATA;
  if (
    data instanceof Float32Array &&
    buffer.byteOffset === 0 &&
    buffer.byteStride === KINDS[kind] * data.BYTES_PER_ELEMENT
  )
    return data;
  throw new TypeError(
    `The ${kind} buffer of the mesh ${quote(mesh.name)} is not a plain Float32Array, as babylon-mmd's loaders make it.`,
  );
}
