// Checks of what apps pass in. Each error names the field.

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

/** The solver multiplies lengths four at a time in 32-bit floats, which this keeps finite. */
const LARGEST_LENGTH = 1e9;

/** Bounds on settings, far outside any use, that keep them and their inverses within 32-bit floats. */
const LARGEST_SETTING = 1e12;
const SMALLEST_SETTING = 1e-12;

export function checkRange(name: string, value: number, least: number, most: number): number {
  if (typeof value === "number" && value >= least && value <= most) return value;
  const upper = most === Infinity ? "up" : `to ${most >= LARGEST_LENGTH ? most.toExponential() : most}`;
  throw new RangeError(`${name} must be a number from ${least} ${upper}, not ${value}.`);
}

export function checkNotNegative(name: string, value: number): number {
  return checkRange(name, value, 0, LARGEST_SETTING);
}

export function checkPositive(name: string, value: number): number {
  return checkRange(name, value, SMALLEST_SETTING, LARGEST_SETTING);
}

/** Of a floor, where null is none. */
export function checkHeight(name: string, height: number | null): number | null {
  if (height === null || isCoordinate(height)) return height;
  throw new RangeError(`${name} must be null or a finite number within ±1e9, not ${height}.`);
}

export function checkVector(name: string, vector: Readonly<Vector>): void {
  if (isFiniteVector(vector)) return;
  throw new RangeError(
    `${name} must have a finite x, y and z within ±1e9, not (${vector?.x}, ${vector?.y}, ${vector?.z}).`,
  );
}

/** It need not be of unit length. */
export function checkRotation(name: string, rotation: Readonly<Rotation>): void {
  const isFinite = isFiniteVector(rotation) && typeof rotation.w === "number" && Math.abs(rotation.w) <= LARGEST_LENGTH;
  if (
    isFinite &&
    Math.abs(rotation.x) + Math.abs(rotation.y) + Math.abs(rotation.z) + Math.abs(rotation.w) > SMALLEST_SETTING
  )
    return;
  const given = `(${rotation?.x}, ${rotation?.y}, ${rotation?.z}, ${rotation?.w})`;
  throw new RangeError(`${name} must be a quaternion with a finite x, y, z and w that are not all zero, not ${given}.`);
}

export function isFiniteVector(vector: Readonly<Vector> | undefined): boolean {
  // A number that is read through `?.` or passed to a function is boxed, which would make garbage in every frame.
  if (!vector) return false;
  const { x, y, z } = vector;
  const areNumbers = typeof x === "number" && typeof y === "number" && typeof z === "number";
  return areNumbers && Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) <= LARGEST_LENGTH;
}

function isCoordinate(value: unknown): boolean {
  return typeof value === "number" && Math.abs(value) <= LARGEST_LENGTH;
}

export function checkPositions(name: string, positions: ArrayLike<number>): void {
  if (!(positions?.length % 3 === 0)) throw new RangeError(`${name} must hold three numbers for each vertex.`);
  for (let i = 0; i < positions.length; i++) {
    if (!isCoordinate(positions[i]))
      throw new RangeError(`${name} has ${positions[i]} in vertex ${Math.floor(i / 3)}.`);
  }
}

export function checkIndices(name: string, indices: ArrayLike<number>, vertexCount: number): void {
  if (typeof indices?.length !== "number") throw new RangeError(`${name} must be a list of vertex numbers.`);
  for (let i = 0; i < indices.length; i++) {
    if (Number.isInteger(indices[i]) && indices[i] >= 0 && indices[i] < vertexCount) continue;
    throw new RangeError(`${name}[${i}] is ${indices[i]}, and the vertices are numbered from 0 to ${vertexCount - 1}.`);
  }
}
