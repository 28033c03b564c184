import { quote } from "../../support/text.js";
import type { Claim } from "./Claim.js";
import { CpuMorphs } from "./CpuMorphs.js";
import {
  ATTRIBUTES,
  ATTRIBUTE_SIZES,
  type Attribute,
  type Attributes,
  type Box,
  type MeshAdapter,
  type MeshEditor,
} from "./MeshAdapter.js";
import { Span } from "./Span.js";

/** By the renderer's mesh, since each garment has adapters of its own. */
const patches = new WeakMap<object, MeshPatch>();

const NO_CLAIMS = new Uint8Array(0);

const SKIN: readonly Attribute[] = ["boneIndices", "boneWeights", "sdefSwitch"];

/**
 * A mesh some of whose vertices are drawn as cloth. Those are written in model space straight into the mesh's own
 * attributes, and skinned to an identity matrix. Materials, outlines and shadows then need to know nothing, and writing
 * the old numbers back restores the mesh exactly.
 */
export class MeshPatch {
  readonly morphs: CpuMorphs;
  readonly #mesh: object;
  readonly #editor: MeshEditor;
  readonly #originals: Attributes;
  readonly #claims: Claim[] = [];
  /** For each vertex, 1 if a claim has it. */
  readonly #isClaimed: Uint8Array;
  readonly #box: Box = new Float64Array(6);
  /** Holds every vertex that a morph has moved so far. It only grows, so that it soon stops being made anew. */
  #morphed: Span | undefined;

  private constructor(adapter: MeshAdapter) {
    this.#mesh = adapter.mesh;
    this.#originals = Object.fromEntries(
      ATTRIBUTES.map((name) => [name, adapter.attribute(name).slice()]),
    ) as Attributes;
    this.#isClaimed = new Uint8Array(this.#originals.position.length / 3);
    this.#editor = adapter.edit(this.#originals);
    this.morphs = new CpuMorphs(this.#editor.morphs, this.#originals.position);
  }

  /** Returns an attribute as it was before any garment changed it. It is empty if the mesh has none. */
  static original(adapter: MeshAdapter, name: Attribute): Float32Array {
    const patch = patches.get(adapter.mesh);
    return patch ? patch.#originals[name] : adapter.attribute(name);
  }

  /** Returns for each vertex 1 if a garment has it. The array is empty if none has any. */
  static claimsOn(adapter: MeshAdapter): Uint8Array {
    const patch = patches.get(adapter.mesh);
    return patch ? patch.#isClaimed : NO_CLAIMS;
  }

  /** Throws if a garment has any of these vertices. */
  static checkFree(adapter: MeshAdapter, vertices: Int32Array): void {
    const isClaimed = MeshPatch.claimsOn(adapter);
    if (isClaimed.length > 0 && vertices.some((vertex) => isClaimed[vertex]))
      throw new Error(`Part of the mesh ${quote(adapter.name)} is cloth already. Dispose that garment first.`);
  }

  /** Takes vertices away from the renderer's skinning, until they are released. If it throws, the mesh is as it was. */
  static claim(adapter: MeshAdapter, claim: Claim): MeshPatch {
    MeshPatch.checkFree(adapter, claim.vertices);
    const patch = patches.get(adapter.mesh) ?? new MeshPatch(adapter);
    patches.set(adapter.mesh, patch);
    patch.#editor.isolate();
    patch.#claims.push(claim);
    patch.#unskin(claim.vertices, adapter.identityBone);
    return patch;
  }

  /** Follows the mesh's vertex morphs, on the vertices that are not cloth. Call it first in each frame. */
  updateMorphs(): void {
    this.#editor.isolate();
    if (!this.morphs.update()) return;
    const { positions } = this.morphs;
    const live = this.#editor.attribute("position");
    let start = Infinity;
    let end = 0;
    for (let vertex = this.morphs.start; vertex < this.morphs.end && 3 * vertex < live.length; vertex++) {
      if (this.#isClaimed[vertex]) continue;
      for (let i = 3 * vertex; i < 3 * vertex + 3; i++) {
        if (live[i] === positions[i]) continue;
        live[i] = positions[i];
        start = Math.min(start, vertex);
        end = vertex + 1;
      }
    }
    if (end === 0) return;
    let span = this.#morphed ?? new Span(start, end);
    if (start < span.start || end > span.end) span = new Span(Math.min(start, span.start), Math.max(end, span.end));
    this.#morphed = span;
    span.upload(this.#editor, "position", live);
  }

  /** Draws a claim's vertices. `source` has three floats for each of them from `positions` on, and from `normals` on. */
  write(claim: Claim, source: Float32Array, positions: number, normals: number): void {
    if (claim.vertices.length === 0) return;
    claim.write(this.#editor, "position", source, positions);
    claim.write(this.#editor, "normal", source, normals);
    claim.measure(source, positions);
    this.#encloseClaims();
  }

  /** Gives the vertices of one claim back to the renderer. The last release also gives back the morphs and the bounds. */
  release(claim: Claim): void {
    const { vertices } = claim;
    this.#editor.isolate();
    this.#claims.splice(this.#claims.indexOf(claim), 1);
    for (const vertex of vertices) this.#isClaimed[vertex] = 0;
    const isLast = this.#claims.length === 0;
    for (const name of ATTRIBUTES) {
      const source = name === "position" && !isLast ? this.morphs.positions : this.#originals[name];
      // Morphs may have moved any vertex.
      this.#restore(name, source, name === "position" && isLast ? this.#isClaimed.keys() : vertices);
    }
    if (!isLast) return this.#encloseClaims();
    patches.delete(this.#mesh);
    this.#editor.close();
  }

  #encloseClaims(): void {
    const box = this.#box;
    box.set(this.#claims[0].box);
    for (let i = 1; i < this.#claims.length; i++) {
      const other = this.#claims[i].box;
      for (let axis = 0; axis < 3; axis++) {
        box[axis] = Math.min(box[axis], other[axis]);
        box[3 + axis] = Math.max(box[3 + axis], other[3 + axis]);
      }
    }
    this.#editor.enclose(box);
  }

  /** Marks vertices as claimed, and skins them to the identity alone. */
  #unskin(vertices: Int32Array, identityBone: number): void {
    const editor = this.#editor;
    const [bones, weights, sdefSwitch] = SKIN.map((name) => editor.attribute(name));
    const isClaimed = this.#isClaimed;
    for (let i = 0; i < vertices.length; i++) {
      const vertex = vertices[i];
      const slot = 4 * vertex;
      isClaimed[vertex] = weights[slot] = 1;
      bones[slot] = identityBone;
      bones[slot + 1] = bones[slot + 2] = bones[slot + 3] = 0;
      weights[slot + 1] = weights[slot + 2] = weights[slot + 3] = 0;
      if (sdefSwitch.length > 0) sdefSwitch[3 * vertex] = sdefSwitch[3 * vertex + 1] = sdefSwitch[3 * vertex + 2] = 0;
    }
    for (const name of SKIN) if (editor.attribute(name).length > 0) editor.upload(name, editor.attribute(name));
  }

  #restore(name: Attribute, source: Float32Array, vertices: Iterable<number>): void {
    const live = this.#editor.attribute(name);
    if (live.length === 0) return;
    const size = ATTRIBUTE_SIZES[name];
    for (const vertex of vertices) for (let i = vertex * size; i < (vertex + 1) * size; i++) live[i] = source[i];
    this.#editor.upload(name, live);
  }
}
