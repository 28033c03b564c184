import { mat4, quat, type vec3 } from "gl-matrix";
import { rotationOf } from "./rotationOf.js";

const MIRROR_X = mat4.fromScaling(new Float64Array(16), [-1, 1, 1]);

const candidate = new Float64Array(16);
const scaling = new Float64Array(3);

/** Where a model's root is in the scene, as a matrix, and as a rigid pose with one scale. */
export class Root {
  /** The matrix from model space to the scene: column-major, with the translation last. */
  readonly matrix = mat4.identity(new Float64Array(16));
  /** The matrix from the scene to model space. */
  readonly inverse = mat4.identity(new Float64Array(16));
  readonly position: vec3 = new Float64Array(3);
  readonly rotation = quat.identity(new Float64Array(4));
  /** The largest of the scales along the root's three axes. */
  scale = 1;
  /**
   * Whether the root is mirrored, and so has no rigid pose. `position` and `rotation` are then those in a scene
   * mirrored along X.
   */
  isMirrored = false;
  /** A count that rises with each change of the matrix. */
  version = 0;

  /** Takes the root's world matrix, as 16 floats. One that is flat or not finite is ignored, and the last one stays. */
  update(matrix: ArrayLike<number>): void {
    const known = this.matrix;
    let same = 0;
    while (same < 16 && matrix[same] === known[same]) same++;
    if (same === 16) return;
    candidate.set(matrix);
    const determinant = mat4.determinant(candidate);
    if (determinant === 0 || !Number.isFinite(determinant + mat4.frob(candidate))) return;
    mat4.invert(this.inverse, mat4.copy(this.matrix, candidate));
    this.isMirrored = determinant < 0;
    if (this.isMirrored) mat4.multiply(candidate, MIRROR_X, candidate);
    mat4.getTranslation(this.position, candidate);
    mat4.getScaling(scaling, candidate);
    quat.normalize(this.rotation, rotationOf(candidate, 0, this.rotation));
    this.scale = Math.max(scaling[0], scaling[1], scaling[2]);
    this.version++;
  }
}
