// Vectors and rotations as tuples. Each call allocates its result, so keep them out of steady frames.
import type { Quat, Transform, Vec3 } from "./tuples.js";

export const ZERO: Vec3 = [0, 0, 0];
export const NO_ROTATION: Quat = [0, 0, 0, 1];
export const IDENTITY: Transform = { position: ZERO, rotation: NO_ROTATION };

export function add(a: Vec3, b: Vec3): Vec3 {
  return [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
}

export function subtract(a: Vec3, b: Vec3): Vec3 {
  return [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
}

export function scale(v: Vec3, factor: number): Vec3 {
  return [v[0] * factor, v[1] * factor, v[2] * factor];
}

export function dot(a: Vec3, b: Vec3): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function cross(a: Vec3, b: Vec3): Vec3 {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export function length(v: Vec3): number {
  return Math.sqrt(dot(v, v));
}

/** Turns by `b` first. */
export function multiply([ax, ay, az, aw]: Quat, [bx, by, bz, bw]: Quat): Quat {
  return [
    aw * bx + ax * bw + ay * bz - az * by,
    aw * by + ay * bw + az * bx - ax * bz,
    aw * bz + az * bw + ax * by - ay * bx,
    aw * bw - ax * bx - ay * by - az * bz,
  ];
}

export function conjugate([x, y, z, w]: Quat): Quat {
  return [-x, -y, -z, w];
}

export function normalizeQuat([x, y, z, w]: Quat): Quat {
  const size = Math.sqrt(x * x + y * y + z * z + w * w);
  return [x / size, y / size, z / size, w / size];
}

export function rotate([x, y, z, w]: Quat, v: Vec3): Vec3 {
  const twice = scale(cross([x, y, z], v), 2);
  return add(add(v, scale(twice, w)), cross([x, y, z], twice));
}

export function transformPoint({ position, rotation }: Transform, point: Vec3): Vec3 {
  return add(rotate(rotation, point), position);
}

/** Applies `inner` first. */
export function compose(outer: Transform, inner: Transform): Transform {
  return { position: transformPoint(outer, inner.position), rotation: multiply(outer.rotation, inner.rotation) };
}

export function invert({ position, rotation }: Transform): Transform {
  return { position: rotate(conjugate(rotation), scale(position, -1)), rotation: conjugate(rotation) };
}
