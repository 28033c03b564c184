// Poses and vectors in bulk, as rows of a block of floats. Packing mends what a runaway has left unsound, so that
// whatever was saved can be restored, and a check that fails means damage.
import { NO_ROTATION } from "../../support/algebra.js";
import type { Quat, Transform, Vec3 } from "../../support/tuples.js";
import * as is from "../../support/checks.js";
import type { Velocity } from "../../wasm/records.generated.js";
import { withLength } from "./checks.js";

/** No sound position, velocity or force comes near this, and its square still fits a float. */
const LARGEST = Math.fround(1e12);

/** How far from 1 rounding may take a rotation's squared length. */
const UNIT_TOLERANCE = 1e-3;

/** Floats in a row: x, y, z; a position and a quaternion (x, y, z, w); a linear and an angular vector. */
const VECTOR = 3;
const POSE = 7;
const VELOCITY = 6;

export function packNumbers(values: ArrayLike<number>): Float32Array {
  return mend(Float32Array.from(values));
}

export function packPoses(poses: readonly Transform[]): Float32Array {
  const rows = new Float32Array(POSE * poses.length);
  poses.forEach(({ position, rotation }, i) => {
    rows.set(position, POSE * i);
    rows.set(isUnit(rotation) ? rotation : NO_ROTATION, POSE * i + VECTOR);
  });
  return mend(rows);
}

/** Velocities, or forces with their torques. */
export function packVelocities(velocities: readonly Velocity[]): Float32Array {
  const rows = new Float32Array(VELOCITY * velocities.length);
  velocities.forEach(({ linear, angular }, i) => {
    rows.set(linear, VELOCITY * i);
    rows.set(angular, VELOCITY * i + VECTOR);
  });
  return mend(rows);
}

export function vectorAt(rows: Float32Array, row: number): Vec3 {
  return vectorFrom(rows, VECTOR * row);
}

export function poseAt(rows: Float32Array, row: number): Transform {
  const at = POSE * row + VECTOR;
  return { position: vectorFrom(rows, POSE * row), rotation: [rows[at], rows[at + 1], rows[at + 2], rows[at + 3]] };
}

export function velocityAt(rows: Float32Array, row: number): Velocity {
  return { linear: vectorFrom(rows, VELOCITY * row), angular: vectorFrom(rows, VELOCITY * row + VECTOR) };
}

/** Checks a block of this many floats, each within ±`most`. */
export function numberRows(count: number, most = LARGEST): is.Check<Float32Array> {
  return (name, rows) => {
    if (!(rows instanceof Float32Array)) throw new TypeError(`${name} must be a block of floats`);
    const at = withLength(name, rows, count).findIndex((value) => !(Math.abs(value) <= most));
    if (at >= 0) throw new RangeError(`${name}[${at}] cannot be ${rows[at]}`);
    return rows;
  };
}

export function vectorRows(count: number): is.Check<Float32Array> {
  return numberRows(VECTOR * count);
}

export function velocityRows(count: number): is.Check<Float32Array> {
  return numberRows(VELOCITY * count);
}

export function poseRows(count: number): is.Check<Float32Array> {
  return (name, rows) => {
    numberRows(POSE * count)(name, rows);
    for (let row = 0; row < count; row++)
      if (!isUnit(poseAt(rows, row).rotation)) throw new RangeError(`pose ${row} of ${name} has no rotation`);
    return rows;
  };
}

function vectorFrom(rows: Float32Array, at: number): Vec3 {
  return [rows[at], rows[at + 1], rows[at + 2]];
}

function isUnit(q: Quat): boolean {
  return Math.abs(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3] - 1) < UNIT_TOLERANCE;
}

function mend(rows: Float32Array): Float32Array {
  for (let i = 0; i < rows.length; i++) if (!(Math.abs(rows[i]) <= LARGEST)) rows[i] = 0;
  return rows;
}
