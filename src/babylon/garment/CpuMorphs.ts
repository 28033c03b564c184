import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { MorphTarget } from "@babylonjs/core/Morph/morphTarget.js";

/**
 * Applies a mesh's vertex morphs here instead of on the GPU. There, a morph pulls each vertex towards an absolute rest
 * position, which would drag cloth back to where it was modelled.
 */
export class CpuMorphs {
  /** The rest pose with the morphs applied. */
  readonly positions: Float32Array;
  /** Rises whenever `positions` changes. */
  version = 0;
  readonly #mesh: Mesh;
  readonly #rest: Float32Array;
  readonly #targets: readonly MorphTarget[];
  readonly #influences: Float64Array;

  constructor(mesh: Mesh, rest: Float32Array) {
    const manager = mesh.morphTargetManager;
    const all = manager?.supportsPositions
      ? Array.from({ length: manager.numTargets }, (_, i) => manager.getTarget(i))
      : [];
    this.#mesh = mesh;
    this.#rest = rest;
    this.#targets = all.filter((target) => target.hasPositions);
    this.#influences = new Float64Array(this.#targets.length);
    this.positions = rest.slice();
    this.#enableOnGpu(false);
  }

  /** Returns whether anything changed. */
  update(): boolean {
    const targets = this.#targets;
    let isSame = true;
    for (let i = 0; i < targets.length && isSame; i++) isSame = targets[i].influence === this.#influences[i];
    if (isSame) return false;

    const { positions } = this;
    const rest = this.#rest;
    positions.set(rest);
    for (let i = 0; i < targets.length; i++) {
      const influence = (this.#influences[i] = targets[i].influence);
      const morphed = influence === 0 ? null : targets[i].getPositions();
      for (let k = 0; morphed && k < positions.length; k++) positions[k] += (morphed[k] - rest[k]) * influence;
    }
    this.version++;
    return true;
  }

  dispose(): void {
    this.#enableOnGpu(true);
  }

  #enableOnGpu(enabled: boolean): void {
    const manager = this.#mesh.morphTargetManager;
    if (!manager || this.#targets.length === 0) return;
    manager.enablePositionMorphing = enabled;
    this.#mesh._syncGeometryWithMorphTargetManager();
  }
}
