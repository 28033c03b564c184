// `runtime.physics` as a snapshot's durable data.
import { type Wind, checkWind } from "../rigid/wind.js";
import { MAX_ITERATIONS } from "../solver/limits.js";
import { type PhysicsProfile, checkProfile } from "../solver/profiles.js";
import { height, numbers, optional, savedRecord, seconds } from "../solver/snapshot/checks.js";
import type { Vec3 } from "../support/tuples.js";
import * as is from "../support/checks.js";

export interface SavedStep {
  readonly timeStep: number;
  readonly iterations: number;
  readonly gravity: Vec3;
}

export interface SavedPhysics extends SavedStep {
  /** A snapshot that names none was taken under the default. */
  readonly profile?: PhysicsProfile;
  readonly maxSubSteps: number;
  readonly settlingTime: number;
  readonly followsTimeScale?: boolean;
  readonly wind: Wind | null;
  readonly groundHeight: number | null;
}

const STEP: is.Checks<SavedStep> = {
  timeStep: is.between(Number.MIN_VALUE, 1),
  iterations: is.whole(1, MAX_ITERATIONS),
  gravity: numbers(3, Number.MAX_VALUE / 4),
};

export const checkSavedStep = savedRecord(STEP);

export const checkSavedPhysics = savedRecord<SavedPhysics>({
  ...STEP,
  profile: optional(checkProfile),
  maxSubSteps: is.whole(1, Number.MAX_VALUE),
  settlingTime: seconds,
  followsTimeScale: optional(is.flag),
  wind: checkWind,
  groundHeight: height,
});
