import { mat3, quat } from "gl-matrix";

const basis = new Float64Array(9);

/**
 * Returns the rotation of the 4 × 4 matrix that begins at `start`, whatever its scales; gl-matrix's `getRotation` is
 * right only where they are equal. A mirrored matrix counts as mirrored along Y, and a flat one has no rotation.
 */
export function rotationOf(matrices: Float32Array | Float64Array, start: number, result: quat): quat {
  for (let axis = 0; axis < 3; axis++) {
    const x = matrices[start + 4 * axis];
    const y = matrices[start + 4 * axis + 1];
    const z = matrices[start + 4 * axis + 2];
    const length = Math.sqrt(x * x + y * y + z * z);
    if (length === 0) return quat.identity(result);
    basis[3 * axis] = x / length;
    basis[3 * axis + 1] = y / length;
    basis[3 * axis + 2] = z / length;
  }
  if (mat3.determinant(basis) <= 0) for (let i = 3; i < 6; i++) basis[i] = -basis[i];
  return quat.fromMat3(result, basis);
}
