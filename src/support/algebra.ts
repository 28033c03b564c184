// Vectors and rotations as tuples. Each call allocates its result, so keep them out of steady frames.
// They index and do not destructure: a model is built by code that is still interpreted, where that costs an iterator.
import type { Quat, Transform, Vec3 } from "./tuples.js";

export const ZERO: Vec3 = [0, 0, 0];
export const NO_ROTATION: Quat = [0, 0, 0, 1];
export const IDENTITY: Transform = { position: ZERO, rotation: NO_ROTATION };

export function copyVec3(v: ArrayLike<number>): Vec3 {
  return [v[0], v[1], v[2]];
}

export function copyQuat(q: ArrayLike<number>): Quat {
  return [q[0], q[1], q[2], q[3]];
}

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

/** Returns the rotation that turns by `b` and then by `a`. */
export function multiply(a: Quat, b: Quat): Quat {
  return [
    a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
    a[3] * b[1] + a[1] * b[3] + a[2] * b[0] - a[0] * b[2],
    a[3] * b[2] + a[2] * b[3] + a[0] * b[1] - a[1] * b[0],
    a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2],
  ];
}

/** Returns the rotation that turns about Z, then X, then Y, by these angles (rad). */
export function fromEulerAngles(angles: Vec3): Quat {
  const sinX = Math.sin(angles[0] / 2);
  const cosX = Math.cos(angles[0] / 2);
  const sinY = Math.sin(angles[1] / 2);
  const cosY = Math.cos(angles[1] / 2);
  const sinZ = Math.sin(angles[2] / 2);
  const cosZ = Math.cos(angles[2] / 2);
  return [
    cosY * sinX * cosZ + sinY * cosX * sinZ,
    sinY * cosX * cosZ - cosY * sinX * sinZ,
    cosY * cosX * sinZ - sinY * sinX * cosZ,
    cosY * cosX * cosZ + sinY * sinX * sinZ,
  ];
}

export function conjugate(q: Quat): Quat {
  return [-q[0], -q[1], -q[2], q[3]];
}

export function normalizeQuat(q: Quat): Quat {
  const size = Math.sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
  return [q[0] / size, q[1] / size, q[2] / size, q[3] / size];
}

export function rotate(q: Quat, v: Vec3): Vec3 {
  const x = 2 * (q[1] * v[2] - q[2] * v[1]);
  const y = 2 * (q[2] * v[0] - q[0] * v[2]);
  const z = 2 * (q[0] * v[1] - q[1] * v[0]);
  return [
    v[0] + x * q[3] + (q[1] * z - q[2] * y),
    v[1] + y * q[3] + (q[2] * x - q[0] * z),
    v[2] + z * q[3] + (q[0] * y - q[1] * x),
  ];
}

export function transformPoint({ position, rotation }: Transform, point: Vec3): Vec3 {
  return add(rotate(rotation, point), position);
}

/** Returns the transform that applies `inner` and then `outer`. */
export function compose(outer: Transform, inner: Transform): Transform {
  return { position: transformPoint(outer, inner.position), rotation: multiply(outer.rotation, inner.rotation) };
}

export function invert({ position, rotation }: Transform): Transform {
  return { position: rotate(conjugate(rotation), scale(position, -1)), rotation: conjugate(rotation) };
}

/** Returns a pose as seen from a frame. */
export function relativeTo(frame: Transform, pose: Transform): Transform {
  const inverse = conjugate(frame.rotation);
  return {
    position: rotate(inverse, subtract(pose.position, frame.position)),
    rotation: multiply(inverse, pose.rotation),
  };
}
