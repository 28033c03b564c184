import { EPSILON, Floats, one, splat } from "../math/floats";
import { Mat3x4 } from "../math/Mat3x4";
import { Vec3x4 } from "../math/Vec3x4";

/**
 * One Newton step of the implicit gyroscopic equation in body axes (Catto, Numerical Methods, GDC 2015):
 * Δω = −h J⁻¹ (ω × Iω), with J = I + h ([ω] I − [Iω]). It is zero where J is nearly singular, as for light bodies.
 */
export function gyroscopicChange(spin: Vec3x4, inertia: Vec3x4, step: Floats): Vec3x4 {
  const differences = Vec3x4.of(inertia.z - inertia.y, inertia.x - inertia.z, inertia.y - inertia.x) * step;
  const jacobian = Mat3x4.of(
    Vec3x4.of(inertia.x, differences.y * spin.z, differences.z * spin.y),
    Vec3x4.of(differences.x * spin.z, inertia.y, differences.z * spin.x),
    Vec3x4.of(differences.x * spin.y, differences.y * spin.x, inertia.z),
  );
  const residual = differences.times(Vec3x4.of(spin.y * spin.z, spin.z * spin.x, spin.x * spin.y));
  const adjugateRows = Mat3x4.of(
    jacobian.y.cross(jacobian.z),
    jacobian.z.cross(jacobian.x),
    jacobian.x.cross(jacobian.y),
  );
  const determinant = jacobian.x.dot(adjugateRows.x);
  return adjugateRows.transposedTimes(residual) * ((-one() / determinant) & (determinant.abs() > splat(EPSILON)));
}
