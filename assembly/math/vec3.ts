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

/** The zero vector stays zero. */
export function normalize(v: Vec3): Vec3 {
  return v / dot(v, v).max(splat(TINY)).sqrt();
}

export function lerp(from: Vec3, to: Vec3, fraction: Floats): Vec3 {
  return from + (to - from) * fraction;
}
