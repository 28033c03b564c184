import { quote } from "../support/text.js";

/** How a value that was refused appears in the error. */
export function describe(value: unknown): string {
  if (typeof value === "string") return quote(value);
  if (typeof value === "function") return "a function";
  return typeof value === "object" && value !== null ? "this object" : String(value);
}

export function checkNumber(name: string, value: unknown, largest = Infinity, unit = ""): number {
  if (typeof value === "number" && Number.isFinite(value) && value >= 0 && value <= largest) return value;
  const range = largest === Infinity ? "of 0 or more" : `from 0 to ${Number(largest.toFixed(4))}`;
  const Refusal = typeof value === "number" ? RangeError : TypeError;
  throw new Refusal(`Gaze's ${name} must be a finite number ${range}${unit && ` (${unit})`}, not ${describe(value)}.`);
}

/** Refuses a misspelt option, which would otherwise do nothing in silence. */
export function checkKeys(name: string, value: unknown, known: readonly string[]): void {
  if (typeof value !== "object" || value === null)
    throw new TypeError(`Gaze's ${name} must be an object, not ${describe(value)}.`);
  const unknown = Object.keys(value).find((key) => !known.includes(key));
  if (unknown !== undefined)
    throw new TypeError(`Gaze's ${name} cannot hold ${quote(unknown)}. The choices are ${known.join(", ")}.`);
}
