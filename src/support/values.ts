// Checks that return a copy of what they accept. Each error names the field.
import { NO_ROTATION, ZERO, normalizeQuat } from "./algebra.js";
import { type Rotation, type Vector, checkRange, checkRotation, checkVector } from "./checks.js";
import { checkOptionNames, describe } from "./options.js";
import type { Quat, Transform, Vec3 } from "./tuples.js";

/** A place and a rotation. What is left out is zero, or no rotation. */
export interface Placement {
  readonly position?: Readonly<Vector>;
  readonly rotation?: Readonly<Rotation>;
}

export type Check<Value> = (name: string, value: Value) => Value;

export type Checks<Options> = { readonly [Key in keyof Options]-?: Check<Exclude<Options[Key], undefined>> };

/** Checks the fields that are set, and refuses those that are unknown. */
export function checked<Options extends object>(name: string, options: Options, checks: Checks<Options>): Options {
  checkOptionNames(name, options, Object.keys(checks));
  const copy: Partial<Options> = {};
  for (const key of Object.keys(options) as (keyof Options & string)[]) {
    const value = options[key];
    if (value !== undefined) copy[key] = checks[key](`${name}.${key}`, value as never);
  }
  return copy as Options;
}

export function required<Value>(name: string, value: Value | undefined): Value {
  if (value === undefined) throw new TypeError(`${name} is required.`);
  return value;
}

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

export function listOf<Item>(check: Check<Item>): Check<readonly Item[]> {
  return (name, items) => {
    if (!Array.isArray(items)) throw new TypeError(`${name} must be an array, not ${describe(items)}.`);
    return Array.from(items as Item[], (item, i) => check(`${name}[${i}]`, item));
  };
}

export function oneOf<const Choice>(...choices: Choice[]): Check<Choice> {
  return (name, value) => {
    if (choices.includes(value)) return value;
    throw new TypeError(`${name} must be one of ${choices.map(describe).join(", ")}, not ${describe(value)}.`);
  };
}

export function orNull<Value>(check: Check<Value>): Check<Value | null> {
  return (name, value) => (value === null ? null : check(name, value));
}

export function between(least: number, most: number): Check<number> {
  return (name, value) => checkRange(name, value, least, most);
}

/** A finite number from 0 to `most`. The error names the unit, since a value in the wrong one is the likeliest slip. */
export function quantity(most = Infinity, unit = ""): Check<number> {
  return (name, value) => {
    if (Number.isFinite(value) && value >= 0 && value <= most) return value;
    const range = most === Infinity ? "of 0 or more" : `from 0 to ${Number(most.toFixed(4))}`;
    const Refusal = typeof value === "number" ? RangeError : TypeError;
    throw new Refusal(`${name} must be a finite number ${range}${unit && ` (${unit})`}, not ${describe(value)}.`);
  };
}

export function whole(least: number, most: number): Check<number> {
  return (name, value) => {
    if (Number.isInteger(value) && value >= least && value <= most) return value;
    throw new RangeError(`${name} must be a whole number from ${least} to ${most}, not ${describe(value)}.`);
  };
}

export const flag: Check<boolean> = oneOf(true, false);
export const signed = between(-1e12, 1e12);
export const notNegative = between(0, 1e12);
export const upToInfinity = between(0, Infinity);
/** Sizes and masses, whose squares and inverses must fit 32-bit floats. */
export const size = between(1e-6, 1e9);
/** Thirty-two bits, read as signed or not. */
export const bits = whole(-(2 ** 31), 2 ** 32 - 1);

export const text: Check<string> = (name, value) => {
  if (typeof value === "string") return value;
  throw new TypeError(`${name} must be a string, not ${describe(value)}.`);
};

export const anything = <Value>(_name: string, value: Value): Value => value;

export const vector: Check<Readonly<Vector>> = (name, value) => {
  checkVector(name, value);
  return { x: value.x, y: value.y, z: value.z };
};

export const direction: Check<Readonly<Vector>> = (name, value) => {
  const copy = vector(name, value);
  if (Math.abs(copy.x) + Math.abs(copy.y) + Math.abs(copy.z) > 1e-12) return copy;
  throw new RangeError(`${name} must not be zero.`);
};

export const rotation: Check<Readonly<Rotation>> = (name, value) => {
  checkRotation(name, value);
  return { x: value.x, y: value.y, z: value.z, w: value.w };
};

export const PLACEMENT: Checks<Placement> = { position: vector, rotation };

export function toVec3(value: Readonly<Vector> | undefined): Vec3 {
  return value ? [value.x, value.y, value.z] : ZERO;
}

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
