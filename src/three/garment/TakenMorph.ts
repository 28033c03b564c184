import type { BufferGeometry, SkinnedMesh } from "three";
import type { VertexMorph } from "../../core/garment/MeshAdapter.js";
import { mirroredPoints } from "./attributes.js";
import { morphedPositionsOf } from "../morphTargets.js";

/**
 * A morph target that a garment applies in place of the GPU. Its positions are copied into MMD's axes when it first has
 * a weight, and only for the vertices from the first to the last that it moves: a model is one mesh, face and all.
 */
export class TakenMorph implements VertexMorph {
  firstVertex = 0;
  readonly #mesh: SkinnedMesh;
  readonly #geometry: BufferGeometry;
  readonly #index: number;
  #positions: Float32Array | undefined;

  /** @param geometry The mesh's own, which has the target. */
  constructor(mesh: SkinnedMesh, geometry: BufferGeometry, index: number) {
    this.#mesh = mesh;
    this.#geometry = geometry;
    this.#index = index;
  }

  get influence(): number {
    const influences = this.#mesh.morphTargetInfluences;
    return influences && this.#index < influences.length ? influences[this.#index] : 0;
  }

  getPositions(): Float32Array {
    return (this.#positions ??= this.#copyMoved());
  }

  #copyMoved(): Float32Array {
    const rest = this.#geometry.attributes.position.array;
    const moved = morphedPositionsOf(this.#geometry, this.#index) ?? rest;
    let [start, end] = [0, rest.length];
    while (start < end && moved[start] === rest[start]) start++;
    while (start < end && moved[end - 1] === rest[end - 1]) end--;
    this.firstVertex = Math.floor(start / 3);
    return mirroredPoints(moved.subarray(3 * this.firstVertex, 3 * Math.ceil(end / 3)));
  }
}
