import * as is from "../../support/checks.js";

/** Named numbers and flags, in groups. A snapshot's durable part holds it, so the names belong to the format. */
export interface HookState {
  readonly [name: string]: number | boolean | HookState;
}

/** A hook of the library's own that carries state from frame to frame, as a gaze does. */
export interface StatefulHook {
  /** All that the app has set, as values to compare one by one. */
  readonly settings: readonly unknown[];
  /** Forgets the past. */
  restart(): void;
  save(): HookState;
  /** What the saved state lacks, as that of a gaze with other options may, stays as it is. */
  restore(saved: HookState): void;
}

/** No state nests deeper than this. */
const MAX_DEPTH = 8;

/** Returns a plain copy of the public fields of some objects. A number that is not finite becomes 0. */
export function copyOf(state: object): HookState {
  const entries = Object.entries(state).map(([name, value]: [string, unknown]) => {
    if (typeof value === "object") return [name, copyOf(value as object)];
    return [name, typeof value === "number" && !Number.isFinite(value) ? 0 : value];
  });
  return Object.fromEntries(entries) as HookState;
}

/** Gives each field of a state the value of the same name and type in another. */
export function assignState(state: object, source: object): void {
  const to = state as Record<string, unknown>;
  const from = source as Record<string, unknown>;
  for (const name in to) {
    if (typeof to[name] !== typeof from[name]) continue;
    if (typeof to[name] === "object") assignState(to[name] as object, from[name] as object);
    else to[name] = from[name];
  }
}

export function checkHookState(name: string, state: HookState, depth = 0): HookState {
  if (typeof state !== "object" || state === null || depth > MAX_DEPTH)
    throw new TypeError(`${name} must be an object`);
  for (const [key, value] of Object.entries(state)) {
    if (typeof value === "number") is.between(-Number.MAX_VALUE, Number.MAX_VALUE)(`${name}.${key}`, value);
    else if (typeof value !== "boolean") checkHookState(`${name}.${key}`, value, depth + 1);
  }
  return state;
}
