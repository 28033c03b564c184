import { expect } from "vitest";

const numbers = (value) => Array.from<number>(typeof value === "number" ? [value] : (value.asArray?.() ?? value));

/** Numbers, vectors or arrays agree in every component. NaN agrees with nothing. */
export function expectNear(actual, expected, tolerance, label = "") {
  const [found, wanted] = [numbers(actual), numbers(expected)];
  expect(found.length, label).toBe(wanted.length);
  const at = found.findIndex((value, i) => !(Math.abs(value - wanted[i]) <= tolerance));
  if (at >= 0) expect.fail(`${label} [${at}] is ${found[at]}, not within ${tolerance} of ${wanted[at]}`);
}

/** A quaternion and its negative are the same rotation. */
export function expectSameRotation(actual, expected, tolerance, label = "") {
  expectNear(actual.dot(expected) < 0 ? actual.scale(-1) : actual, expected, tolerance, label);
}
