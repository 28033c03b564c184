import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { IMmdAnimation } from "babylon-mmd/esm/Loader/Animation/IMmdAnimation.js";
import type { MmdAnimationBase } from "babylon-mmd/esm/Loader/Animation/mmdAnimationBase.js";
import type { MmdModelAnimationContainer } from "babylon-mmd/esm/Loader/Animation/mmdModelAnimationContainer.js";

/** Shows a model that one motion hid, once no motion has keys for that. A visibility that the app has set stays. */
export class MotionVisibility {
  readonly #meshes: readonly Mesh[];
  #isKeyed = false;
  /** What a motion last set. */
  #visibility = 1;

  constructor(meshes: readonly Mesh[]) {
    this.#meshes = meshes;
  }

  /** Call it as the model's motion is replaced. */
  follow(motion: IMmdAnimation | undefined): void {
    this.#isKeyed = !!motion && setsVisibility(motion);
    if (this.#isKeyed) return;
    for (const mesh of this.#meshes) if (mesh.visibility === this.#visibility) mesh.visibility = 1;
    this.#visibility = 1;
  }

  /** Call it after the motion is sampled. */
  note(): void {
    if (this.#isKeyed && this.#meshes.length > 0) this.#visibility = this.#meshes[0].visibility;
  }
}

/** A composite always does, since it blends its spans' visibilities. */
function setsVisibility(motion: IMmdAnimation): boolean {
  if ("propertyTrack" in motion) return (motion as MmdAnimationBase).propertyTrack.frameNumbers.length > 0;
  if ("visibilityAnimation" in motion) return !!(motion as MmdModelAnimationContainer).visibilityAnimation;
  return "spans" in motion;
}
