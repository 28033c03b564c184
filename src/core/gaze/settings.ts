import * as is from "../../support/checks.js";
import { checkOptionNames, describe } from "../../support/checks.js";
import { type Angles, DEGREE } from "./Angles.js";
import type { GazeDef } from "./GazeDef.js";

const OPTIONS: readonly (keyof GazeDef<unknown, unknown>)[] = [
  "target",
  "weight",
  "limits",
  "shares",
  "keepMotion",
  "smoothing",
  "fadeTime",
  "releaseAngle",
  "saccades",
  "blinks",
  "seed",
  "bones",
];

const LIMITS = {
  upperBody: { yaw: 30 * DEGREE, pitch: 15 * DEGREE },
  head: { yaw: 75 * DEGREE, pitch: 35 * DEGREE },
  eyes: { yaw: 10 * DEGREE, pitch: 8 * DEGREE },
};
/**
 * Eyes that take little of the both-eyes bone's turn barely move within those limits, so theirs widen by 1 / √ratio, up
 * to this factor.
 */
const MAX_EYE_WIDENING = 3;
const SHARES = { upperBody: 0, neck: 0.4, head: 0.6 };

const checkDuration = is.quantity(Infinity, "milliseconds");
const checkLimit = is.quantity(Math.PI / 2, "radians");

type LimitName = keyof typeof LIMITS;
type Shares = Readonly<typeof SHARES>;

/** A gaze's options but for its target, weight and bones, checked and complete. */
export interface GazeSettings {
  readonly limits: Readonly<Record<LimitName, Readonly<Angles>>>;
  /** The shares of a turn, whose sum is at most 1. */
  readonly shares: Shares;
  readonly keepMotion: number;
  readonly smoothing: number;
  readonly fadeTime: number;
  readonly releaseAngle: number;
  readonly saccades: boolean;
  readonly blinks: boolean | string;
  readonly seed: number;
}

/** Lays changes over a gaze's options. Those that are groups, such as `limits`, are merged member by member. */
export function mergeOptions(
  present: GazeDef<unknown, unknown>,
  changes: GazeDef<unknown, unknown>,
): GazeDef<unknown, unknown> {
  checkOptionNames("Gaze's options", changes, OPTIONS);
  return overlay(present, { ...changes, target: undefined }) as GazeDef<unknown, unknown>;
}

/** Copies plain objects, so that the app may reuse its own. A member that is undefined changes nothing. */
function overlay(present: unknown, change: unknown): unknown {
  if (change === undefined) return present;
  if (!isPlain(change)) return change;
  const merged = isPlain(present) ? { ...present } : {};
  for (const [name, value] of Object.entries(change)) merged[name] = overlay(merged[name], value);
  return merged;
}

function isPlain(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

/** Checks a gaze's options and fills in the defaults, of which the eyes' limit depends on `eyeRatioOf` the model. */
export function readSettings(options: GazeDef<unknown, unknown>, defaultSeed: number, eyeRatio: number): GazeSettings {
  const { limits = {}, shares = {}, smoothing = 60, fadeTime = 500, releaseAngle = 100 * DEGREE } = options;
  const { keepMotion = 0, saccades = true, blinks = false, seed = defaultSeed } = options;
  checkOptionNames("Gaze's limits", limits, Object.keys(LIMITS));
  if (typeof blinks !== "boolean" && typeof blinks !== "string")
    throw new TypeError(`Gaze's blinks must be true, false or the name of a morph, not ${describe(blinks)}.`);
  if (!Number.isInteger(seed)) throw new TypeError(`Gaze's seed must be an integer, not ${describe(seed)}.`);
  return {
    limits: {
      upperBody: readLimit("upperBody", limits.upperBody),
      head: readLimit("head", limits.head),
      eyes: readLimit("eyes", limits.eyes, Math.min(Math.max(1, Math.abs(eyeRatio) ** -0.5), MAX_EYE_WIDENING)),
    },
    shares: readShares(shares),
    keepMotion: is.quantity(1)("Gaze's keepMotion", keepMotion),
    smoothing: checkDuration("Gaze's smoothing", smoothing),
    fadeTime: checkDuration("Gaze's fadeTime", fadeTime),
    releaseAngle: is.quantity(Math.PI, "radians")("Gaze's releaseAngle", releaseAngle),
    saccades: is.flag("Gaze's saccades", saccades),
    blinks,
    seed,
  };
}

function readLimit(name: LimitName, given: Partial<Angles> = {}, widening = 1): Angles {
  checkOptionNames(`Gaze's limits.${name}`, given, ["yaw", "pitch"]);
  const { yaw = LIMITS[name].yaw * widening, pitch = LIMITS[name].pitch * widening } = given;
  return {
    yaw: checkLimit(`Gaze's limits.${name}.yaw`, yaw),
    pitch: checkLimit(`Gaze's limits.${name}.pitch`, pitch),
  };
}

function readShares(given: Partial<Shares>): Shares {
  checkOptionNames("Gaze's shares", given, Object.keys(SHARES));
  const [upperBody, neck, head] = (["upperBody", "neck", "head"] as const).map((bone) =>
    is.quantity()(`Gaze's shares.${bone}`, given[bone] === undefined ? SHARES[bone] : given[bone]),
  );
  const sum = Math.max(1, upperBody + neck + head);
  return { upperBody: upperBody / sum, neck: neck / sum, head: head / sum };
}
