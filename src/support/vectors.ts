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

/**
 * A vector as apps get it. Babylon's methods, such as `copyFrom`, use `_x` in place of `x`, and would take undefined
 * from a plain object in silence. The aliases are on the prototype, so JSON and spreading see only the plain names.
 */
class AliasedVector implements Vector {
  // A field that is not only declared starts as undefined, and then boxes every number that is written to it.
  declare x: number;
  declare y: number;
  declare z: number;

  constructor(x: number, y: number, z: number) {
    this.x = x;
    this.y = y;
    this.z = z;
  }

  get _x(): number {
    return this.x;
  }

  set _x(value: number) {
    this.x = value;
  }

  get _y(): number {
    return this.y;
  }

  set _y(value: number) {
    this.y = value;
  }

  get _z(): number {
    return this.z;
  }

  set _z(value: number) {
    this.z = value;
  }
}

class AliasedRotation extends AliasedVector implements Rotation {
  declare w: number;

  constructor(x: number, y: number, z: number, w: number) {
    super(x, y, z);
    this.w = w;
  }

  get _w(): number {
    return this.w;
  }

  set _w(value: number) {
    this.w = value;
  }
}

/** Makes a vector that an app may be given. */
export function newVector(x = 0, y = 0, z = 0): Vector {
  return new AliasedVector(x, y, z);
}

/** Makes a rotation that an app may be given. */
export function newRotation(x = 0, y = 0, z = 0, w = 1): Rotation {
  return new AliasedRotation(x, y, z, w);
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
  return newVector(x, y, z);
}

export function fromQuat([x, y, z, w]: Quat): Rotation {
  return newRotation(x, y, z, w);
}
