// The validators of all that apps pass in. Each takes the name of the field, which its error gives.
//
// A `Check`, used as `is.name`, returns the value, or a copy of an object, and composes with others. The functions
// whose names begin with `check` look at a value in place, and copy nothing.
import { quote } from "./text.js";
import { type Placement, type Rotation, type Vector, newRotation, newVector } from "./vectors.js";

/**
 * The largest coordinate or size. The solver multiplies lengths four at a time in 32-bit floats, which this keeps
 * finite.
 */
const MAX_LENGTH = 1e9;
/** The smallest size or mass, whose square and inverse still fit 32-bit floats. */
const MIN_SIZE = 1e-6;
/** The largest setting. It is far outside any use, and its inverse still fits a 32-bit float. */
const MAX_SETTING = 1e12;
/** The smallest setting that counts as more than zero. */
const MIN_SETTING = 1e-12;

/** A validator: it returns the value that it accepts, or a copy, and otherwise throws an error that gives the name. */
export type Check<Value> = (name: string, value: Value) => Value;

/** A validator for each field of an object. */
export type Checks<Options> = { readonly [Key in keyof Options]-?: Check<Exclude<Options[Key], undefined>> };

/** Spells a refused value for an error. */
export function describe(value: unknown): string {
  if (typeof value === "string") return quote(value);
  if (typeof value === "function") return "a function";
  return typeof value === "object" && value !== null ? "this object" : String(value);
}

// Objects and lists

/** Refuses a misspelt option, which would otherwise do nothing in silence. */
export function checkOptionNames(subject: string, value: unknown, known: readonly string[]): void {
  if (typeof value !== "object" || value === null)
    throw new TypeError(`${subject} must be an object, not ${describe(value)}.`);
  const unknown = Object.keys(value).find((key) => !known.includes(key));
  if (unknown !== undefined)
    throw new TypeError(`${subject} cannot hold ${quote(unknown)}. The choices are ${known.join(", ")}.`);
}

/** Returns a checked copy of the fields that are set, and refuses those that are unknown. */
export function checked<Options extends object>(name: string, options: Options, checks: Checks<Options>): Options {
  checkOptionNames(name, options, Object.keys(checks));
  const copy: Partial<Options> = {};
  for (const key of Object.keys(options) as (keyof Options & string)[]) {
    const value = options[key];
    if (value !== undefined) copy[key] = checks[key](`${name}.${key}`, value as never);
  }
  return copy as Options;
}

/** Refuses undefined. */
export function required<Value>(name: string, value: Value | undefined): Value {
  if (value === undefined) throw new TypeError(`${name} is required.`);
  return value;
}

/** Accepts an object with these fields, of which the `needed` ones must be set. */
export function record<Options extends object>(
  checks: Checks<Options>,
  ...needed: (keyof Options & string)[]
): Check<Options> {
  return (name, value) => {
    const copy = checked(name, value, checks);
    for (const key of needed) required(`${name}.${key}`, copy[key]);
    return copy;
  };
}

/** Accepts an array whose items all pass a check. */
export function listOf<Item>(check: Check<Item>): Check<readonly Item[]> {
  return (name, items) => {
    if (!Array.isArray(items)) throw new TypeError(`${name} must be an array, not ${describe(items)}.`);
    return Array.from(items as Item[], (item, i) => check(`${name}[${i}]`, item));
  };
}

/** Accepts only these values. */
export function oneOf<const Choice>(...choices: Choice[]): Check<Choice> {
  return (name, value) => {
    if (choices.includes(value)) return value;
    throw new TypeError(`${name} must be one of ${choices.map(describe).join(", ")}, not ${describe(value)}.`);
  };
}

/** Accepts null as well as what a check accepts. */
export function orNull<Value>(check: Check<Value>): Check<Value | null> {
  return (name, value) => (value === null ? null : check(name, value));
}

/** Accepts any value, for a field that is checked elsewhere. */
export const anything = <Value>(_name: string, value: Value): Value => value;

/** Accepts true or false. */
export const flag: Check<boolean> = (name, value) => {
  if (typeof value === "boolean") return value;
  throw new TypeError(`${name} must be true or false, not ${describe(value)}.`);
};

/** Accepts a string. */
export const text: Check<string> = (name, value) => {
  if (typeof value === "string") return value;
  throw new TypeError(`${name} must be a string, not ${describe(value)}.`);
};

// Numbers

/** Accepts a number from `least` to `most`. */
export function between(least: number, most: number): Check<number> {
  return (name, value) => {
    if (typeof value === "number" && value >= least && value <= most) return value;
    const upper = most === Infinity ? "up" : `to ${most >= MAX_LENGTH ? most.toExponential() : most}`;
    throw new RangeError(`${name} must be a number from ${least} ${upper}, not ${describe(value)}.`);
  };
}

/** Accepts a whole number from `least` to `most`. */
export function whole(least: number, most: number): Check<number> {
  return (name, value) => {
    if (Number.isInteger(value) && value >= least && value <= most) return value;
    const upper = most === Infinity ? "up" : `to ${most}`;
    throw new RangeError(`${name} must be a whole number from ${least} ${upper}, not ${describe(value)}.`);
  };
}

/** Accepts a finite number from 0 to `most`. The error names the unit, since the wrong unit is the likeliest slip. */
export function quantity(most = Infinity, unit = ""): Check<number> {
  return (name, value) => {
    if (Number.isFinite(value) && value >= 0 && value <= most) return value;
    const range = most === Infinity ? "of 0 or more" : `from 0 to ${Number(most.toFixed(4))}`;
    const Refusal = typeof value === "number" ? RangeError : TypeError;
    throw new Refusal(`${name} must be a finite number ${range}${unit && ` (${unit})`}, not ${describe(value)}.`);
  };
}

/** Accepts a setting of either sign. */
export const signed = between(-MAX_SETTING, MAX_SETTING);
/** Accepts a setting of 0 or more. */
export const notNegative = between(0, MAX_SETTING);
/** Accepts a setting above 0. */
export const positive = between(MIN_SETTING, MAX_SETTING);
/** Accepts a limit of 0 or more, where `Infinity` is none. */
export const upToInfinity = between(0, Infinity);
/** Accepts a number from 0 to 1. */
export const share = between(0, 1);
/** Accepts a size or a mass. */
export const size = between(MIN_SIZE, MAX_LENGTH);
/** Accepts thirty-two bits, read as signed or not. */
export const bits = whole(-(2 ** 31), 2 ** 32 - 1);

/** Accepts the height of a floor, or null for none. */
export const height: Check<number | null> = (name, value) => {
  if (value === null || isCoordinate(value)) return value;
  throw new RangeError(`${name} must be null or a finite number within ±1e9, not ${value}.`);
};

function isCoordinate(value: unknown): boolean {
  return typeof value === "number" && Math.abs(value) <= MAX_LENGTH;
}

// Vectors and rotations

/** Whether a vector's three numbers are coordinates that the solver can hold. */
export function isFiniteVector(vector: Readonly<Vector> | undefined): boolean {
  // A number that is read through `?.` or passed to a function is boxed, which would make garbage in every frame.
  if (!vector) return false;
  const { x, y, z } = vector;
  const areNumbers = typeof x === "number" && typeof y === "number" && typeof z === "number";
  return areNumbers && Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) <= MAX_LENGTH;
}

/** Refuses a vector that fails `isFiniteVector`. */
export function checkVector(name: string, vector: Readonly<Vector>): void {
  if (isFiniteVector(vector)) return;
  throw new RangeError(
    `${name} must have a finite x, y and z within ±1e9, not (${vector?.x}, ${vector?.y}, ${vector?.z}).`,
  );
}

/** Refuses a quaternion that is zero or not finite. It need not be of unit length. */
export function checkRotation(name: string, rotation: Readonly<Rotation>): void {
  const isFinite = isFiniteVector(rotation) && typeof rotation.w === "number" && Math.abs(rotation.w) <= MAX_LENGTH;
  if (
    isFinite &&
    Math.abs(rotation.x) + Math.abs(rotation.y) + Math.abs(rotation.z) + Math.abs(rotation.w) > MIN_SETTING
  )
    return;
  const given = `(${rotation?.x}, ${rotation?.y}, ${rotation?.z}, ${rotation?.w})`;
  throw new RangeError(`${name} must be a quaternion with a finite x, y, z and w that are not all zero, not ${given}.`);
}

/** Accepts what `checkVector` does, and returns a copy. */
export const vector: Check<Readonly<Vector>> = (name, value) => {
  checkVector(name, value);
  return newVector(value.x, value.y, value.z);
};

/** Accepts a vector that is not zero, and returns a copy. */
export const direction: Check<Readonly<Vector>> = (name, value) => {
  const copy = vector(name, value);
  if (Math.abs(copy.x) + Math.abs(copy.y) + Math.abs(copy.z) > MIN_SETTING) return copy;
  throw new RangeError(`${name} must not be zero.`);
};

/** Accepts what `checkRotation` does, and returns a copy. */
export const rotation: Check<Readonly<Rotation>> = (name, value) => {
  checkRotation(name, value);
  return newRotation(value.x, value.y, value.z, value.w);
};

/** The checks of a `Placement`'s fields. */
export const PLACEMENT: Checks<Placement> = { position: vector, rotation };

// Meshes

/** Refuses a list that does not hold three coordinates for each vertex. */
export function checkPositions(name: string, positions: ArrayLike<number>): void {
  if (!(positions?.length % 3 === 0)) throw new RangeError(`${name} must hold three numbers for each vertex.`);
  for (let i = 0; i < positions.length; i++) {
    if (!isCoordinate(positions[i]))
      throw new RangeError(`${name} has ${positions[i]} in vertex ${Math.floor(i / 3)}.`);
  }
}

/** Refuses a list that names a vertex which the mesh does not have. */
export function checkIndices(name: string, indices: ArrayLike<number>, vertexCount: number): void {
  if (typeof indices?.length !== "number") throw new RangeError(`${name} must be a list of vertex numbers.`);
  for (let i = 0; i < indices.length; i++) {
    if (Number.isInteger(indices[i]) && indices[i] >= 0 && indices[i] < vertexCount) continue;
    throw new RangeError(`${name}[${i}] is ${indices[i]}, and the vertices are numbered from 0 to ${vertexCount - 1}.`);
  }
}
