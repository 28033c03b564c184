// @inline-all
import { Floats, PI, TINY, one, splat } from "./floats";
import { atan2, complement, cosOfRoot, sin, sinc } from "./trig";
import { Vec3, cross, dot, vec4 } from "./vec3";

/** A rotation as (x, y, z, w). `multiply(a, b)` turns by b, then by a. */
export type Quat = v128;

/** Bullet's bound on the turn of one step, as the square of half that angle (rad²). */
export const LARGEST_HALF_TURN_SQUARED: f32 = (PI / 8) * (PI / 8);

/** Below this square of a half angle's tangent, which is a turn of 16°, four terms of its series are exact in f32. */
const SMALL_TURN_TANGENT_SQUARED: f32 = 0.02;

export function identityQuat(): Quat {
  return vec4(0, 0, 0, 1);
}

export function conjugate(q: Quat): Quat {
  return q.timesSign(vec4(-1, -1, -1, 1));
}

export function multiply(a: Quat, b: Quat): Quat {
  const byX = f32x4.shuffle(b, b, 3, 2, 1, 0).timesSign(vec4(1, -1, 1, -1));
  const byY = f32x4.shuffle(b, b, 2, 3, 0, 1).timesSign(vec4(1, 1, -1, -1));
  const byZ = f32x4.shuffle(b, b, 1, 0, 3, 2).timesSign(vec4(-1, 1, 1, -1));
  return a.wwww() * b + a.xxxx() * byX + (a.yyyy() * byY + a.zzzz() * byZ);
}

export function rotate(q: Quat, v: Vec3): Vec3 {
  const twice = cross(q + q, v);
  return v + q.wwww() * twice + cross(q, twice);
}

export function unrotate(q: Quat, v: Vec3): Vec3 {
  return rotate(conjugate(q), v);
}

export function dotQuat(a: Quat, b: Quat): Floats {
  return dot(a, b) + (a * b).wwww();
}

export function normalizeQuat(q: Quat): Quat {
  return q / dotQuat(q, q).sqrt();
}

/** A rotation that takes +Z to this unit vector. */
export function fromZTo(v: Vec3): Quat {
  return normalizeQuat(v.z() < 0 ? vec4(1 - v.z(), 0, v.x(), -v.y()) : vec4(-v.y(), v.x(), 0, 1 + v.z()));
}

/** A rotation's axis times its angle, taken the short way round. @noinline */
export function toRotationVector(q: Quat): Vec3 {
  const sineSquared = dot(q, q);
  // Most turns are one frame's, for which the series of atan(t) / t needs no root, and one division for two.
  if (sineSquared.x() < SMALL_TURN_TANGENT_SQUARED * q.w() * q.w()) {
    const secant = one() / q.wwww();
    const t2 = sineSquared * secant * secant;
    const series = splat(2) - splat(2.0 / 3) * t2 + (splat(2.0 / 5) - splat(2.0 / 7) * t2) * (t2 * t2);
    return q * secant * series;
  }
  const sine = sineSquared.sqrt();
  const angle = splat(2) * atan2(sine, q.wwww().abs());
  return (q * (angle / sine.max(splat(TINY)))).timesSign(q.wwww());
}

/** The weight that spherical interpolation gives to an end that lies `1 - share` of the way off. */
export function slerpWeight(cosine: Floats, share: Floats): Floats {
  const sine = complement(cosine);
  const parallel = cosine > splat(0.999999);
  return parallel.choose(share, sin(share * atan2(sine, cosine)) / sine);
}

/** Spherical linear interpolation, the short way round. `fraction` may lie outside [0, 1]. @noinline */
export function slerp(from: Quat, to: Quat, fraction: f32): Quat {
  const cosine = dotQuat(from, to);
  const weights = slerpWeight(cosine.abs(), vec4(1 - fraction, fraction, 0, 0));
  return from * weights.xxxx() + to.timesSign(cosine) * weights.yyyy();
}

/** `q` after turning at `angularVelocity` for `time`, with Bullet's bound on fast turns. @noinline */
export function spin(q: Quat, angularVelocity: Vec3, time: Floats): Quat {
  const half = angularVelocity * (time * splat(0.5));
  const squared = dot(half, half).min(splat(LARGEST_HALF_TURN_SQUARED));
  return normalizeQuat(multiply((half * sinc(squared)).withW(cosOfRoot(squared)), q));
}

/** The rotation whose matrix has these orthonormal columns, by Shepperd's method; all-zero columns give none. @noinline */
export function fromAxes(x: Vec3, y: Vec3, z: Vec3): Quat {
  const xx = x.x();
  const yy = y.y();
  const zz = z.z();
  let q: Quat;
  if (xx + yy + zz >= 0) q = vec4(y.z() - z.y(), z.x() - x.z(), x.y() - y.x(), 1 + xx + yy + zz);
  else if (xx > yy && xx > zz) q = vec4(1 + xx - yy - zz, y.x() + x.y(), z.x() + x.z(), y.z() - z.y());
  else if (yy > zz) q = vec4(y.x() + x.y(), 1 + yy - xx - zz, z.y() + y.z(), z.x() - x.z());
  else q = vec4(z.x() + x.z(), z.y() + y.z(), 1 + zz - xx - yy, x.y() - y.x());
  return q * (one() / dotQuat(q, q).sqrt());
}
