import { quote } from "./text.js";

/** How a value that was refused appears in the error. */
export function describe(value: unknown): string {
  if (typeof value === "string") return quote(value);
  if (typeof value === "function") return "a function";
  return typeof value === "object" && value !== null ? "this object" : String(value);
}

/** Refuses a misspelt option, which would otherwise do nothing in silence. */
export function checkOptionNames(subject: string, value: unknown, known: readonly string[]): void {
  if (typeof value !== "object" || value === null)
    throw new TypeError(`${subject} must be an object, not ${describe(value)}.`);
  const unknown = Object.keys(value).find((key) => !known.includes(key));
  if (unknown !== undefined)
    throw new TypeError(`${subject} cannot hold ${quote(unknown)}. The choices are ${known.join(", ")}.`);
}
