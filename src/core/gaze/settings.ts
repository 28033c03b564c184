import { type Angles, DEGREE } from "./Angles.js";
import { describe } from "../../support/options.js";
import { checkKeys, checkNumber } from "./checks.js";
import type { GazeOptions } from "../../babylon/gaze/GazeOptions.js";

const OPTIONS: readonly (keyof GazeOptions)[] = [
  "target",
  "weight",
  "limits",
  "shares",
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
/** Eyes that take little of 両目 barely move within those limits, so theirs widen by 1 / √ratio, up to this factor. */
const WIDEST_EYES = 3;
const SHARES = { upperBody: 0, neck: 0.4, head: 0.6 };

type Part = keyof typeof LIMITS;
type Shares = Readonly<typeof SHARES>;

/** The options that are fixed for a gaze's life, checked and complete. */
export interface Settings {
  readonly limits: Readonly<Record<Part, Readonly<Angles>>>;
  /** Their sum is at most 1. */
  readonly shares: Shares;
  readonly smoothing: number;
  readonly fadeTime: number;
  readonly releaseAngle: number;
  readonly saccades: boolean;
  readonly blinks: boolean | string;
  readonly seed: number;
}

export function readSettings(options: GazeOptions, defaultSeed: number, eyeRatio: number): Settings {
  checkKeys("options", options, OPTIONS);
  const { limits = {}, shares = {}, smoothing = 60, fadeTime = 500, releaseAngle = 100 * DEGREE } = options;
  const { saccades = true, blinks = false, seed = defaultSeed } = options;
  checkKeys("limits", limits, Object.keys(LIMITS));
  if (typeof saccades !== "boolean")
    throw new TypeError(`Gaze's saccades must be true or false, not ${describe(saccades)}.`);
  if (typeof blinks !== "boolean" && typeof blinks !== "string")
    throw new TypeError(`Gaze's blinks must be true, false or the name of a morph, not ${describe(blinks)}.`);
  if (!Number.isInteger(seed)) throw new TypeError(`Gaze's seed must be an integer, not ${describe(seed)}.`);
  return {
    limits: {
      upperBody: readLimit("upperBody", limits.upperBody),
      head: readLimit("head", limits.head),
      eyes: readLimit("eyes", limits.eyes, Math.min(Math.max(1, Math.abs(eyeRatio) ** -0.5), WIDEST_EYES)),
    },
    shares: readShares(shares),
    smoothing: checkNumber("smoothing", smoothing, Infinity, "milliseconds"),
    fadeTime: checkNumber("fadeTime", fadeTime, Infinity, "milliseconds"),
    releaseAngle: checkNumber("releaseAngle", releaseAngle, Math.PI, "radians"),
    saccades,
    blinks,
    seed,
  };
}

function readLimit(part: Part, given: Partial<Angles> = {}, widening = 1): Angles {
  checkKeys(`limits.${part}`, given, ["yaw", "pitch"]);
  const { yaw = LIMITS[part].yaw * widening, pitch = LIMITS[part].pitch * widening } = given;
  return {
    yaw: checkNumber(`limits.${part}.yaw`, yaw, Math.PI / 2, "radians"),
    pitch: checkNumber(`limits.${part}.pitch`, pitch, Math.PI / 2, "radians"),
  };
}

function readShares(given: Partial<Shares>): Shares {
  checkKeys("shares", given, Object.keys(SHARES));
  const [upperBody, neck, head] = (["upperBody", "neck", "head"] as const).map((bone) =>
    checkNumber(`shares.${bone}`, given[bone] === undefined ? SHARES[bone] : given[bone]),
  );
  const sum = Math.max(1, upperBody + neck + head);
  return { upperBody: upperBody / sum, neck: neck / sum, head: head / sum };
}
