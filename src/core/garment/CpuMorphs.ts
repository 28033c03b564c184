import type { VertexMorph } from "./MeshAdapter.js";

/**
 * Applies a mesh's vertex morphs here instead of on the GPU. There, a morph pulls each vertex towards an absolute rest
 * position, which would drag cloth back to where it was modelled.
 */
export class CpuMorphs {
  /** The rest pose with the morphs applied. */
  readonly positions: Float32Array;
  /** Rises whenever `positions` changes. */
  version = 0;
  readonly #rest: Float32Array;
  readonly #morphs: readonly VertexMorph[];
  readonly #influences: Float64Array;

  constructor(morphs: readonly VertexMorph[], rest: Float32Array) {
    this.#rest = rest;
    this.#morphs = morphs;
    this.#influences = new Float64Array(morphs.length);
    this.positions = rest.slice();
  }

  /** Follows the morphs' weights, and returns whether any has changed. */
  update(): boolean {
    const morphs = this.#morphs;
    let isSame = true;
    for (let i = 0; i < morphs.length && isSame; i++) isSame = morphs[i].influence === this.#influences[i];
    if (isSame) return false;

    const { positions } = this;
    const rest = this.#rest;
    positions.set(rest);
    for (let i = 0; i < morphs.length; i++) {
      const influence = (this.#influences[i] = morphs[i].influence);
      const morphed = influence === 0 ? null : morphs[i].getPositions();
      for (let k = 0; morphed && k < positions.length; k++) positions[k] += (morphed[k] - rest[k]) * influence;
    }
    this.version++;
    return true;
  }
}
