// A hand that holds one particle and leads it to a place. Its speed and its strength are limited, and the tethers and the
// body act after it, so that no pull tears the cloth or takes it through a leg.
import { splat } from "../../math/floats";
import { Vec3, lengthSquared } from "../../math/vec3";

/** The hand's top speed (m/s). At the default substeps it moves less than a wrist's radius in each. */
const MAX_SPEED = <f32>5;

/** The most that the hand accelerates its particle (m/s²). It can lift 500 more of the same mass. */
const MAX_ACCELERATION = <f32>5000;

/** Where a held particle ends a substep that would have taken it from `previous` to `predicted`. */
export function leadParticle(
  previous: Vec3,
  predicted: Vec3,
  goal: Vec3,
  substepsLeft: i32,
  substep: f32,
  meter: f32,
): Vec3 {
  const wanted = previous + shortened((goal - previous) / splat(<f32>substepsLeft), MAX_SPEED * meter * substep);
  return predicted + shortened(wanted - predicted, MAX_ACCELERATION * meter * substep * substep).xyz();
}

function shortened(v: Vec3, longest: f32): Vec3 {
  const length = sqrt(lengthSquared(v));
  return length > longest ? v * splat(longest / length) : v;
}
