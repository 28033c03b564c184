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
  /** The vertices that any morph has moved so far lie from `start` up to `end`. */
  start: number;
  end = 0;
  readonly #rest: Float32Array;
  readonly #morphs: readonly VertexMorph[];
  readonly #influences: Float64Array;

  constructor(morphs: readonly VertexMorph[], rest: Float32Array) {
    this.#rest = rest;
    this.#morphs = morphs;
    this.#influences = new Float64Array(morphs.length);
    this.positions = rest.slice();
    this.start = rest.length / 3;
  }

  /** Follows the morphs' weights, and returns whether any has changed. */
  update(): boolean {
    const morphs = this.#morphs;
    let isSame = true;
    for (let i = 0; i < morphs.length && isSame; i++) isSame = morphs[i].influence === this.#influences[i];
    if (isSame) return false;

    const { positions } = this;
    const rest = this.#rest;
    if (3 * (this.end - this.start) === rest.length) positions.set(rest);
    else for (let k = 3 * this.start; k < 3 * this.end; k++) positions[k] = rest[k];
    for (let i = 0; i < morphs.length; i++) {
      const influence = (this.#influences[i] = morphs[i].influence);
      const morphed = influence === 0 ? null : morphs[i].getPositions();
      if (!morphed?.length) continue;
      const first = 3 * (morphs[i].firstVertex ?? 0);
      const last = Math.min(first + morphed.length, rest.length);
      for (let k = first; k < last; k++) positions[k] += (morphed[k - first] - rest[k]) * influence;
      this.start = Math.min(this.start, first / 3);
      this.end = Math.max(this.end, last / 3);
    }
    this.version++;
    return true;
  }
}
