import { checkOptionNames, describe } from "../../support/options.js";

export function checkNumber(name: string, value: unknown, largest = Infinity, unit = ""): number {
  if (typeof value === "number" && Number.isFinite(value) && value >= 0 && value <= largest) return value;
  const range = largest === Infinity ? "of 0 or more" : `from 0 to ${Number(largest.toFixed(4))}`;
  const Refusal = typeof value === "number" ? RangeError : TypeError;
  throw new Refusal(`Gaze's ${name} must be a finite number ${range}${unit && ` (${unit})`}, not ${describe(value)}.`);
}

export function checkKeys(name: string, value: unknown, known: readonly string[]): void {
  checkOptionNames(`Gaze's ${name}`, value, known);
}
