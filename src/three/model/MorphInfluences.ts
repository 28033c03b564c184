import type { SkinnedMesh } from "three";
import type { MorphWeights } from "../../core/skeleton/MorphWeights.js";

/** An override is shown times this factor. The GPU's 32 bits round it away, and no other writer comes upon it. */
const MARK = 1 + 1.2345e-11;

/**
 * Keeps a model's morph weights and its mesh's `morphTargetInfluences` in step. That one array holds both what mixers
 * and the app write and what is drawn, and a mixer writes only what has changed. So the overrides of hooks are marked:
 * a write is then seen even if it gives the very weight that an override has.
 */
export class MorphInfluences {
  readonly #mesh: SkinnedMesh;
  readonly #weights: MorphWeights;
  /** For each morph, what was last found in the array or put there. */
  readonly #shown: Float64Array;
  /** For each morph, the app's own weight, in all its digits. */
  readonly #given: Float64Array;

  constructor(mesh: SkinnedMesh, weights: MorphWeights) {
    this.#mesh = mesh;
    this.#weights = weights;
    this.#shown = new Float64Array(weights.values.length);
    this.#given = new Float64Array(weights.values.length);
  }

  /** Takes the weights that have been written since the last frame. */
  read(): void {
    const live = this.#mesh.morphTargetInfluences;
    const shown = this.#shown;
    for (let i = 0; live && i < live.length && i < shown.length; i++) {
      if (Object.is(live[i], shown[i])) continue;
      shown[i] = live[i];
      // A mixer keeps the weight that it finds as an action starts, and puts it back at the end. An override was never
      // the morph's own, and must not stay for good.
      this.#given[i] = Object.is(live[i], marked(Math.fround(live[i]))) ? 0 : live[i];
      this.#weights.set(i, this.#given[i]);
    }
  }

  /** Shows the weights. One that the app has written since `read` is left for the next. */
  write(): void {
    const live = this.#mesh.morphTargetInfluences;
    const weights = this.#weights;
    const shown = this.#shown;
    const given = this.#given;
    for (let i = 0; live && i < live.length && i < shown.length; i++) {
      if (!Object.is(live[i], shown[i])) continue;
      const weight = weights.values[i];
      if (weights.isOverridden(i)) shown[i] = marked(weight);
      else shown[i] = weight === Math.fround(given[i]) ? given[i] : weight;
      live[i] = shown[i];
    }
  }

  /** Leaves the mesh with the app's own weights. */
  dispose(): void {
    this.#weights.clearOverrides();
    this.write();
  }
}

function marked(weight: number): number {
  return weight === 0 ? -0 : weight * MARK;
}
