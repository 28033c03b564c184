// Each correction earns its place: its fault is there without it, though all the others are on, and gone with it.
import { describe, expect, it } from "vitest";
import { CORRECTION_NAMES } from "../../src/core/rig/Corrections.js";
import { FAULTS } from "./faults.js";
import { without } from "./support.js";

describe.each(CORRECTION_NAMES)("without %s", (name) => {
  it(FAULTS[name].fault, async () => {
    const { measure, bound } = FAULTS[name];
    const allowed = await bound();
    expect(await measure()).toBeLessThan(allowed);
    expect(await without([name], measure)).toBeGreaterThan(allowed);
  });
});
