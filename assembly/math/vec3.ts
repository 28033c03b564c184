// @inline-all
import { Floats, TINY, splat } from "./floats";

/** x, y and z in one vector. The fourth lane means nothing. */
export type Vec3 = v128;

export type Vec4 = v128;

export function vec3(x: f32, y: f32, z: f32): Vec3 {
  return f32x4(x, y, z, 0);
}

export function vec4(x: f32, y: f32, z: f32, w: f32): Vec4 {
  return f32x4(x, y, z, w);
}

/** The unit vector along axis 0, 1 or 2. */
export function unit(axis: i32): Vec3 {
  return splat(0).withLane(axis, 1);
}

/** The three components, with a fourth lane that is never the highest. */
export function xyzOnly(v: Vec3): Floats {
  return v.withW(splat(-Infinity));
}

/** The dot product in all four lanes, ready to scale a vector. */
export function dot(a: Vec3, b: Vec3): Floats {
  const products = a * b;
  return products.xxxx() + products.yyyy() + products.zzzz();
}

export function cross(a: Vec3, b: Vec3): Vec3 {
  return (a * b.yzx() - a.yzx() * b).yzx();
}

export function lengthSquared(v: Vec3): f32 {
  return dot(v, v).x();
}

/** The vector scaled to unit length. The zero vector stays zero. */
export function normalize(v: Vec3): Vec3 {
  return v / dot(v, v).max(splat(TINY)).sqrt();
}

export function largestAxis(v: Vec3): i32 {
  if (v.x() > max(v.y(), v.z())) return 0;
  return v.y() > v.z() ? 1 : 2;
}

export function lerp(from: Vec3, to: Vec3, fraction: Floats): Vec3 {
  return from + (to - from) * fraction;
}

/** The squared lengths of four vectors, one to a lane. */
export function lengthsSquared(a: Vec3, b: Vec3, c: Vec3, d: Vec3): Floats {
  const lowAB = f32x4.shuffle(a * a, b * b, 0, 4, 1, 5);
  const lowCD = f32x4.shuffle(c * c, d * d, 0, 4, 1, 5);
  const highs = f32x4.shuffle(
    f32x4.shuffle(a * a, b * b, 2, 6, 3, 7),
    f32x4.shuffle(c * c, d * d, 2, 6, 3, 7),
    0,
    1,
    4,
    5,
  );
  return f32x4.shuffle(lowAB, lowCD, 0, 1, 4, 5) + f32x4.shuffle(lowAB, lowCD, 2, 3, 6, 7) + highs;
}
