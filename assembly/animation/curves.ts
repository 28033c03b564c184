// A VMD easing curve is a cubic Bézier from (0, 0) to (1, 1), whose two control points are given in 127ths.
import { Floats, one, splat, zero } from "../math/floats";

/** The number of bisections of the curve's parameter, which find it to within 2⁻¹⁶. */
const BISECTIONS = 15;

/**
 * Evaluates four easing curves, each at its own x from 0 to 1.
 *
 * @param curves In each lane, the bytes x1, x2, y1 and y2 of one curve.
 */
export function ease(curves: v128, x: Floats): Floats {
  const x1 = control(curves, 0);
  const x2 = control(curves, 1);
  const y1 = control(curves, 2);
  const y2 = control(curves, 3);
  const isCurved = (x > zero()).unless(x1.equals(y1) & x2.equals(y2));
  if (!isCurved.any()) return x;

  let t = splat(0.5);
  let step = splat(0.25);
  for (let i = 0; i < BISECTIONS; i++) {
    t += step.timesSign(x - bezier(x1, x2, t));
    step *= splat(0.5);
  }
  return isCurved.choose(bezier(y1, y2, t), x);
}

/** Three times one coordinate of a control point, which is its coefficient in the Bézier polynomial. */
function control(curves: v128, byte: i32): Floats {
  return f32x4.convert_i32x4_s(i32x4.shr_u(curves, 8 * byte) & i32x4.splat(0xff)) * splat(3.0 / 127);
}

function bezier(first: Floats, second: Floats, t: Floats): Floats {
  return first * t + t * t * (second - first - first + (one() + first - second) * t);
}
