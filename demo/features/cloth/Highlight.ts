import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Cover } from "./Wardrobe.js";

/** An orange that few clothes have, and that shows on black and on white. */
const COLOR = new Color3(1, 0.45, 0);
const OPACITY = 0.7;
/** A finger leaves a control as soon as it has tapped, so the paint stays long enough (ms) to be looked at. */
const FADE_TIME = 1500;
/** Draws the paint in front of the surface that it lies on, in steps of the depth buffer. */
const DEPTH_BIAS = -4;

/** Paints some of a model's triangles, wherever they are drawn. While it shows nothing, it has nothing in the scene. */
export class Highlight {
  readonly #scene: Scene;
  readonly #meshes: readonly Mesh[];
  #remove: (() => void) | undefined;
  #isFading = false;

  constructor(scene: Scene, meshes: readonly Mesh[]) {
    this.#scene = scene;
    this.#meshes = meshes;
  }

  show(cover: Cover): void {
    this.clear();
    this.#isFading = false;
    const material = Object.assign(new StandardMaterial("highlight", this.#scene), {
      disableLighting: true,
      emissiveColor: COLOR,
      alpha: OPACITY,
      backFaceCulling: false,
      zOffset: DEPTH_BIAS,
      zOffsetUnits: DEPTH_BIAS,
    });
    const coats = this.#meshes.flatMap((source, i) =>
      cover[i].length > 0 ? [{ source, coat: createCoat(source, cover[i], material) }] : [],
    );
    const observer = this.#scene.onBeforeRenderObservable.add(() => {
      if (this.#isFading) material.alpha -= (OPACITY * this.#scene.getEngine().getDeltaTime()) / FADE_TIME;
      if (material.alpha <= 0) return this.clear();
      for (const { source, coat } of coats) {
        source.skeleton?.prepare(true);
        coat.updateVerticesData("position", source.getPositionData(true, true) ?? []);
      }
    });
    this.#remove = () => {
      observer.remove();
      for (const { coat } of coats) coat.dispose();
      material.dispose();
    };
  }

  fade(): void {
    this.#isFading = true;
  }

  clear(): void {
    this.#remove?.();
    this.#remove = undefined;
  }
}

/** Makes a mesh of some of another's triangles, whose positions are to be copied in every frame. */
function createCoat(source: Mesh, corners: readonly number[], material: StandardMaterial): Mesh {
  const coat = new Mesh("highlight", source.getScene());
  coat.setVerticesData("position", new Float32Array(3 * source.getTotalVertices()), true);
  coat.setIndices([...corners]);
  const { parent, renderingGroupId } = source;
  return Object.assign(coat, { parent, renderingGroupId, material, isPickable: false, alwaysSelectAsActiveMesh: true });
}
