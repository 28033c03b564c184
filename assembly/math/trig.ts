// @inline-all
// Trigonometry on four lanes, accurate to f32 rounding. Only exactly rounded operations are used, so every
// machine gets the same bits.
import { Floats, PI, TINY, one, splat, zero } from "./floats";

/** The angle of (x, y), by Abramowitz and Stegun 4.4.49 on the first octant, evaluated by Estrin's scheme. */
export function atan2(y: Floats, x: Floats): Floats {
  const t = y.abs().min(x.abs()) / y.abs().max(x.abs()).max(splat(TINY));
  const t2 = t * t;
  const t4 = t2 * t2;
  const low = splat(-0.3333314528) + splat(0.1999355085) * t2 + (splat(-0.1420889944) + splat(0.1065626393) * t2) * t4;
  const high = splat(-0.07528964) + splat(0.0429096138) * t2 + (splat(-0.0161657367) + splat(0.0028662257) * t2) * t4;
  const octant = t + t * t2 * (low + high * (t4 * t4));
  const quadrant = (y.abs() > x.abs()).choose(splat(PI / 2) - octant, octant);
  return (x < zero()).choose(splat(PI) - quadrant, quadrant).timesSign(y);
}

/** The cosine that goes with a sine, or the reverse, in the first quadrant. */
export function complement(value: Floats): Floats {
  return ((one() - value) * (one() + value)).max(zero()).sqrt();
}

/** sin(x) / x from x², for |x| ≤ π/2. */
export function sinc(x2: Floats): Floats {
  const x4 = x2 * x2;
  const high = splat(1.0 / 362880) - splat(1.0 / 39916800) * x2;
  return one() - splat(1.0 / 6) * x2 + (splat(1.0 / 120) - splat(1.0 / 5040) * x2) * x4 + high * (x4 * x4);
}

/** cos(x) from x², for |x| ≤ π/2. */
export function cosOfRoot(x2: Floats): Floats {
  const x4 = x2 * x2;
  const high = splat(1.0 / 40320) - splat(1.0 / 3628800) * x2 + splat(1.0 / 479001600) * x4;
  return one() - splat(0.5) * x2 + (splat(1.0 / 24) - splat(1.0 / 720) * x2) * x4 + high * (x4 * x4);
}

/** The same angle within [−π, π]. */
export function wrapAngle(angle: Floats): Floats {
  return angle - (angle * splat(0.5 / PI)).round() * splat(2 * PI);
}

export function sin(angle: Floats): Floats {
  const wrapped = wrapAngle(angle);
  const size = wrapped.abs();
  const folded = size.min(splat(PI) - size);
  return (folded * sinc(folded * folded)).timesSign(wrapped);
}

export function cos(angle: Floats): Floats {
  return sin(splat(PI / 2) - angle.abs());
}
