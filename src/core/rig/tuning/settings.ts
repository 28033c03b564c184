// What can be set on a part, and the values that each setting takes.
import * as is from "../../../support/checks.js";

/** One number for a whole part, or one for the roots of its chains and one for their tips. */
export type PartValue = number | readonly [root: number, tip: number];

/** How a part sways. */
export interface PartSettings {
  /** From 0, the animated pose, to 1, the simulated one, which is the default. Only the picture changes. */
  readonly weight?: PartValue;
  /** From 0, as the part was rigged, to 1, at which it holds its animated shape and still gives way to contacts. */
  readonly stiffness?: PartValue;
  /** From 0, as the part was rigged, to 1, at which it comes to rest without swinging back. */
  readonly damping?: PartValue;
  /** The factor on gravity, from -4 to 4. The default is 1. */
  readonly gravityScale?: PartValue;
  /** The factor on each body's own `windResponse`, from 0 to 10. The default is 1. */
  readonly windResponse?: PartValue;
  /** The share of the root's motion that the part feels, from 0 to 1. The default is 1. */
  readonly rootMotion?: PartValue;
}

export type SettingName = keyof PartSettings;

export const DEFAULTS: Readonly<Record<SettingName, number>> = {
  weight: 1,
  stiffness: 0,
  damping: 0,
  gravityScale: 1,
  windResponse: 1,
  rootMotion: 1,
};

export const SETTING_NAMES = Object.keys(DEFAULTS) as readonly SettingName[];

export const NUMBER_CHECKS: Readonly<Record<SettingName, is.Check<number>>> = {
  weight: is.share,
  stiffness: is.share,
  damping: is.share,
  // Joints stretch under their load, and authors have tuned them for one weight.
  gravityScale: is.between(-4, 4),
  windResponse: is.between(0, 10),
  rootMotion: is.share,
};

/** Accepts a number or a pair for this setting. A pair of equal numbers becomes that number. */
export function valueCheck(setting: SettingName): is.Check<PartValue> {
  const check = NUMBER_CHECKS[setting];
  return (name, value) => {
    if (!Array.isArray(value)) return check(name, value as number);
    if (value.length !== 2)
      throw new RangeError(`${name} must have two numbers, for the root and the tip, not ${value.length}.`);
    const [root, tip] = is.listOf(check)(name, value as number[]);
    return root === tip ? root : Object.freeze([root, tip] as const);
  };
}

export const SETTING_CHECKS = Object.fromEntries(
  SETTING_NAMES.map((setting) => [setting, valueCheck(setting)]),
) as is.Checks<PartSettings>;

/** Returns a value this far along a chain, from 0 at its root to 1 at its tip. Both ends are exact. */
export function valueAlong(value: PartValue, along: number): number {
  if (typeof value === "number") return value;
  const [root, tip] = value;
  const between = along === 1 ? tip : root + (tip - root) * along;
  return Math.min(Math.max(between, Math.min(root, tip)), Math.max(root, tip));
}
