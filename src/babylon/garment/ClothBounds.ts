import type { BoundingInfo } from "@babylonjs/core/Culling/boundingInfo.js";
import type { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Box } from "../../core/garment/MeshAdapter.js";

/** Widens the bounds of a mesh or a submesh to hold its cloth. Bounds that the app has locked are left alone. */
export class ClothBounds {
  /** The bounds before there was cloth. */
  readonly #first: Box = new Float64Array(6);
  /** The bounds as they were last set by anyone else. Babylon does so when it begins or ends skinning on the CPU. */
  readonly #base: Box = new Float64Array(6);
  /** The bounds as they were last set here. */
  readonly #written: Box = new Float64Array(6);
  /** Scratch: the corners that are handed to Babylon. */
  readonly #least: Vector3;
  readonly #most: Vector3;

  constructor(info: BoundingInfo) {
    this.#least = info.minimum.clone();
    this.#most = info.maximum.clone();
    for (const box of [this.#first, this.#base, this.#written]) read(info, box);
  }

  /** Sets the bounds to what they would be without cloth, widened to hold a box. */
  enclose(info: BoundingInfo, box: Box, world: Matrix): void {
    if (info.isLocked) return;
    const base = this.#base;
    const written = this.#written;
    if (!equals(info, written)) read(info, base);
    for (let axis = 0; axis < 3; axis++) {
      written[axis] = Math.min(base[axis], box[axis]);
      written[3 + axis] = Math.max(base[3 + axis], box[3 + axis]);
    }
    if (equals(info, written)) return;
    this.#least.set(written[0], written[1], written[2]);
    this.#most.set(written[3], written[4], written[5]);
    info.reConstruct(this.#least, this.#most, world);
  }

  /** Restores the bounds. If others have set them since, perhaps from the cloth, they hold both theirs and the first. */
  restore(info: BoundingInfo, world: Matrix): void {
    this.enclose(info, this.#first, world);
  }
}

function read({ minimum, maximum }: BoundingInfo, box: Box): void {
  box[0] = minimum.x;
  box[1] = minimum.y;
  box[2] = minimum.z;
  box[3] = maximum.x;
  box[4] = maximum.y;
  box[5] = maximum.z;
}

function equals({ minimum, maximum }: BoundingInfo, box: Box): boolean {
  return (
    minimum.x === box[0] &&
    minimum.y === box[1] &&
    minimum.z === box[2] &&
    maximum.x === box[3] &&
    maximum.y === box[4] &&
    maximum.z === box[5]
  );
}
