import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Color4 } from "@babylonjs/core/Maths/math.color.js";
import type { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import { LinesMesh } from "@babylonjs/core/Meshes/linesMesh.js";
import "@babylonjs/core/Meshes/thinInstanceMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Outline } from "./outlines.js";

const MATRIX_FLOATS = 16;
const COLOR_FLOATS = 4;

/** The last of Babylon's four rendering groups, which is drawn over the others. */
const RENDERING_GROUP = 3;

/** Any number of copies of one outline, each with its own matrix and colour, in one draw call. */
export class OutlineBatch {
  readonly #mesh: LinesMesh;
  #matrices: Float32Array = new Float32Array(MATRIX_FLOATS);
  #colors: Float32Array = new Float32Array(COLOR_FLOATS);
  #count = 0;
  #hasNewBuffers = true;

  constructor(scene: Scene, name: string, outline: Outline) {
    const mesh = (this.#mesh = new LinesMesh(`debug ${name}`, scene));
    mesh.setVerticesData("position", Float32Array.from(outline));
    mesh.setIndices(Array.from({ length: outline.length / 3 }, (_, i) => i));
    mesh.renderingGroupId = RENDERING_GROUP;
    mesh.alwaysSelectAsActiveMesh = mesh.doNotSyncBoundingInfo = mesh.doNotSerialize = true;
    mesh.isPickable = mesh.isVisible = mesh.applyFog = false;
    mesh.material!.depthFunction = Constants.ALWAYS;
    mesh.material!.disableDepthWrite = true;
  }

  get isEmpty(): boolean {
    return this.#count === 0;
  }

  add(matrix: Matrix, color: Color4): void {
    if (this.#count * MATRIX_FLOATS === this.#matrices.length) {
      this.#matrices = doubled(this.#matrices);
      this.#colors = doubled(this.#colors);
      this.#hasNewBuffers = true;
    }
    matrix.copyToArray(this.#matrices, this.#count * MATRIX_FLOATS);
    color.toArray(this.#colors, this.#count * COLOR_FLOATS);
    this.#count++;
  }

  /** Shows the copies that were added since the last call, in place of those before. */
  flush(): void {
    const mesh = this.#mesh;
    const count = this.#count;
    this.#count = 0;
    // With no instances, Babylon would draw the outline itself.
    mesh.isVisible = count > 0;
    if (count === 0) return;
    if (this.#hasNewBuffers) {
      mesh.thinInstanceSetBuffer("matrix", this.#matrices, MATRIX_FLOATS, false);
      mesh.thinInstanceSetBuffer("color", this.#colors, COLOR_FLOATS, false);
      this.#hasNewBuffers = false;
    }
    mesh.thinInstanceCount = count;
    mesh.thinInstanceBufferUpdated("matrix");
    mesh.thinInstanceBufferUpdated("color");
  }

  dispose(): void {
    this.#mesh.dispose();
  }
}

function doubled(values: Float32Array): Float32Array {
  const result = new Float32Array(2 * values.length);
  result.set(values);
  return result;
}
