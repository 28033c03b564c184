// Real files hold NaN and infinities. Each becomes a harmless value here, before it can reach a bone.
import type { Quat, Vec3 } from "./tuples.js";

/** Returns a number, or the fallback if it is not finite. */
export function finite(value: number, fallback = 0): number {
  return Number.isFinite(value) ? value : fallback;
}

/** Reads a vector, in which a number that is not finite counts as 0. */
export function finiteVec3(values: ArrayLike<number>, start = 0): Vec3 {
  return [finite(values[start]), finite(values[start + 1]), finite(values[start + 2])];
}

/** Multiplies a vector by a factor. A product that is not finite counts as 0. */
export function scaled(values: Vec3, factor: number): Vec3 {
  return [finite(values[0] * factor), finite(values[1] * factor), finite(values[2] * factor)];
}

/** How far a quaternion's squared length may be from 1 and still be left exactly as the file has it. */
const UNIT_TOLERANCE = 0.1;

/** Reads a quaternion. One that is no rotation becomes the identity, and one far from unit length is normalised. */
export function usableQuat(values: ArrayLike<number>, start = 0): Quat {
  const [x, y, z, w] = [values[start], values[start + 1], values[start + 2], values[start + 3]];
  if (isNearlyUnit(values, start)) return [x, y, z, w];
  const length = Math.hypot(x, y, z, w);
  return length > 0 && length < Infinity ? [x / length, y / length, z / length, w / length] : [0, 0, 0, 1];
}

/** Whether the quaternion at `start` is near enough to unit length to be used as it is. */
export function isNearlyUnit(values: ArrayLike<number>, start: number): boolean {
  return (
    Math.abs(values[start] ** 2 + values[start + 1] ** 2 + values[start + 2] ** 2 + values[start + 3] ** 2 - 1) <
    UNIT_TOLERANCE
  );
}
