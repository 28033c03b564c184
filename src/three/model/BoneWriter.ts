import { mat4 } from "gl-matrix";
import type { Bone } from "three";
import { MATRIX_WORDS } from "../../core/skeleton/KernelSkeleton.js";

const IDENTITY = mat4.identity(new Float32Array(MATRIX_WORDS)) as Float32Array;

/**
 * Shows a pose in the bones' `matrix`, which three.js then stops composing itself. World matrices, skinning, ray casts
 * and whatever hangs from a bone follow as they do for any other, also if the mesh is moved after the frame.
 */
export class BoneWriter {
  readonly #bones: readonly Bone[];
  readonly #matrices: Float32Array;
  /** For each bone, the one that it hangs from in the scene graph, or −1 for the mesh. */
  readonly #parents: Int32Array;

  /** @param matrices The pose to show, in model space and MMD's axes. */
  constructor(bones: readonly Bone[], matrices: Float32Array) {
    const indices = new Map<unknown, number>(bones.map((bone, index) => [bone, index]));
    this.#bones = bones;
    this.#matrices = matrices;
    this.#parents = Int32Array.from(bones, ({ parent }) => indices.get(parent) ?? -1);
    for (const bone of bones) bone.matrixAutoUpdate = false;
  }

  write(): void {
    const bones = this.#bones;
    const matrices = this.#matrices;
    for (let i = 0; i < bones.length; i++) {
      const parent = this.#parents[i];
      const { elements } = bones[i].matrix;
      if (parent < 0) writeLocal(elements, IDENTITY, 0, matrices, i * MATRIX_WORDS);
      else writeLocal(elements, matrices, parent * MATRIX_WORDS, matrices, i * MATRIX_WORDS);
      bones[i].matrixWorldNeedsUpdate = true;
    }
  }

  /** Lets three.js compose the bones' matrices again. */
  dispose(): void {
    for (const bone of this.#bones) {
      bone.matrixAutoUpdate = true;
      bone.updateMatrix();
    }
  }
}

/**
 * Writes parent⁻¹ · child, mirrored along Z, for the affine matrices that begin at `p` and at `c`. A parent that is
 * scaled to nothing has no inverse, and flattens its children with it.
 */
// prettier-ignore
function writeLocal(result: number[], parents: Float32Array, p: number, children: Float32Array, c: number): void {
  const ax = parents[p], ay = parents[p + 1], az = parents[p + 2];
  const bx = parents[p + 4], by = parents[p + 5], bz = parents[p + 6];
  const cx = parents[p + 8], cy = parents[p + 9], cz = parents[p + 10];
  // The rows of the inverse are the cross products of the columns, over the determinant.
  const ux = by * cz - bz * cy, uy = bz * cx - bx * cz, uz = bx * cy - by * cx;
  const vx = cy * az - cz * ay, vy = cz * ax - cx * az, vz = cx * ay - cy * ax;
  const wx = ay * bz - az * by, wy = az * bx - ax * bz, wz = ax * by - ay * bx;
  const determinant = ax * ux + ay * uy + az * uz;
  const inverse = determinant === 0 ? 0 : 1 / determinant;
  for (let at = 0; at < MATRIX_WORDS; at += 4) {
    let x = children[c + at], y = children[c + at + 1], z = children[c + at + 2];
    if (at === 12) {
      x -= parents[p + 12];
      y -= parents[p + 13];
      z -= parents[p + 14];
    }
    // The mirror changes the sign of the third column, and of the third row.
    const factor = at === 8 ? -inverse : inverse;
    result[at] = (ux * x + uy * y + uz * z) * factor;
    result[at + 1] = (vx * x + vy * y + vz * z) * factor;
    result[at + 2] = -(wx * x + wy * y + wz * z) * factor;
  }
}
