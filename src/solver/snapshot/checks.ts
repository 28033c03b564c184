// Checks of saved data, beside those of an app's options. Each error names the field.
import type { Vec3 } from "../../support/tuples.js";
import * as is from "../../support/checks.js";

const optionalChecks = new WeakSet<object>();

/** A record in which every field is required, but for those whose check is `optional`. */
export function savedRecord<Record extends object>(checks: is.Checks<Record>): is.Check<Record> {
  const needed = (Object.keys(checks) as (keyof Record & string)[]).filter((key) => !optionalChecks.has(checks[key]));
  return is.record(checks, ...needed);
}

/** Marks a field of a `savedRecord` that older snapshots lack. */
export function optional<Value>(check: is.Check<Value>): is.Check<Value> {
  const marked: is.Check<Value> = (name, value) => check(name, value);
  optionalChecks.add(marked);
  return marked;
}

/** Checks only that a value is a record, so that a field can be read ahead of the others. */
export function someRecord<Record>(name: string, value: Record): Record {
  if (typeof value === "object" && value !== null) return value;
  throw new TypeError(`${name} must be an object`);
}

/** A tuple of numbers, each within ±`most`. */
export function numbers<Tuple extends readonly number[]>(length: Tuple["length"], most: number): is.Check<Tuple> {
  return (name, value) => withLength(name, is.listOf(is.between(-most, most))(name, value), length) as Tuple;
}

export const finite = is.between(-Number.MAX_VALUE, Number.MAX_VALUE);
export const finiteVec3 = numbers<Vec3>(3, Number.MAX_VALUE);
export const seconds = is.between(0, Number.MAX_VALUE);
export const count = is.whole(0, Number.MAX_SAFE_INTEGER);
export const height = is.orNull(is.between(-1e9, 1e9));

export function indexBelow(limit: number): is.Check<number> {
  return is.whole(0, limit - 1);
}

/** A kernel's words. Any values pass, since an `Archive` makes sound what it loads. */
export const words: is.Check<Int32Array> = (name, value) => {
  if (value instanceof Int32Array) return value;
  throw new TypeError(`${name} must be a block of integers`);
};

/** A block of indices, each below the limit. */
export function indicesBelow(limit: number): is.Check<Int32Array> {
  return (name, value) => {
    const at = words(name, value).findIndex((index) => index < 0 || index >= limit);
    if (at >= 0) throw new RangeError(`${name}[${at}] must be from 0 to ${limit - 1}, not ${value[at]}`);
    return value;
  };
}

export function withLength<List extends ArrayLike<unknown>>(name: string, list: List, length: number): List {
  if (list.length === length) return list;
  throw new RangeError(`${name} must hold ${length} items, not ${list.length}`);
}

export function checkDistinct(plural: string, ids: readonly number[]): void {
  if (new Set(ids).size < ids.length) throw new RangeError(`two ${plural} have the same id`);
}
