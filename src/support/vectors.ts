// Vectors and rotations as apps give and get them, and their conversion to and from the tuples used inside.
import { NO_ROTATION, ZERO, normalizeQuat } from "./algebra.js";
import type { Quat, Transform, Vec3 } from "./tuples.js";

/** Anything with these three numbers, such as Babylon's `Vector3`. */
export interface Vector {
  x: number;
  y: number;
  z: number;
}

/** A quaternion, such as Babylon's. */
export interface Rotation extends Vector {
  w: number;
}

/** A place and a rotation. What is left out is zero, or no rotation. */
export interface Placement {
  readonly position?: Readonly<Vector>;
  readonly rotation?: Readonly<Rotation>;
}

/** Returns a vector as a tuple. Undefined is zero. */
export function toVec3(value: Readonly<Vector> | undefined): Vec3 {
  return value ? [value.x, value.y, value.z] : ZERO;
}

/** Returns a rotation as a tuple of unit length. Undefined is no rotation. */
export function toQuat(value: Readonly<Rotation> | undefined): Quat {
  return value ? normalizeQuat([value.x, value.y, value.z, value.w]) : NO_ROTATION;
}

export function toTransform({ position, rotation }: Placement): Transform {
  return { position: toVec3(position), rotation: toQuat(rotation) };
}

export function fromVec3([x, y, z]: Vec3): Vector {
  return { x, y, z };
}

export function fromQuat([x, y, z, w]: Quat): Rotation {
  return { x, y, z, w };
}
