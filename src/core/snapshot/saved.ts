// What a runtime's snapshot holds beside the kernels' words. Users keep it, so each name here is part of the format.
import { RIG_BODY_SETTINGS, type RigBodySettings } from "../../rigid/RigBody.js";
import * as is from "../../support/values.js";
import { type Wind, checkWind } from "../../rigid/wind.js";
import { MAX_BODIES, MAX_CLOTHS, MAX_ITERATIONS, MAX_JOINTS, MAX_SHAPES } from "../../solver/limits.js";
import { crc32 } from "../../solver/snapshot/container.js";
import { numbers, savedRecord } from "../../rigid/savedActors.js";
import type { BulletParts } from "../../solver/bulletBodies.js";
import type { Vector } from "../../support/checks.js";
import type { Quat, Vec3 } from "../../support/tuples.js";
import type { Role } from "../rig/roles.js";

export interface SavedRuntime {
  readonly physics: SavedPhysics;
  readonly frameTime: number;
  readonly timeScale: number;
  readonly isPlaying: boolean;
  readonly pace: SavedPace;
  readonly models: readonly SavedModel[];
  /** In the order in which the models first name them. Each has two blocks: the solver's words, then its rigs'. */
  readonly stages: readonly SavedRigWorld[];
}

/** As of the last frame, which a seek may have followed. */
export interface SavedPace {
  readonly frameTime: number;
  readonly speed: number;
}

export interface SavedStep {
  readonly timeStep: number;
  readonly iterations: number;
  readonly gravity: Vec3;
}

export interface SavedPhysics extends SavedStep {
  readonly maxSubSteps: number;
  readonly settlingTime: number;
  readonly wind: Wind | null;
  readonly groundHeight: number | null;
}

export interface SavedModel {
  /** Of its bones' names. */
  readonly fingerprint: number;
  /** The stage of its own rig, and those of its copies. Empty without physics. */
  readonly stages: readonly number[];
  /** Any other is at rest. */
  readonly bones: readonly SavedBone[];
  readonly morphWeights: readonly number[];
  readonly ikSolverStates: readonly number[];
  readonly rigidBodyStates: readonly number[];
  /** Those that its rig last took. */
  readonly takenStates: readonly number[];
}

export interface SavedBone {
  readonly index: number;
  readonly position: Vec3;
  readonly rotation: Quat;
  readonly scaling: Vec3;
}

export interface SavedRigWorld {
  /** That of its last frame, which may lag the runtime's. */
  readonly step: SavedStep;
  readonly clock: SavedClock;
  readonly origin: SavedOrigin;
  readonly scenery: SavedEnvironment;
  readonly rigs: readonly SavedRig[];
}

export interface SavedClock {
  readonly now: number;
  readonly nextStep: number;
  readonly horizon: number;
  readonly lengths: readonly [number, number, number, number];
}

export interface SavedOrigin {
  readonly position: Vec3;
  readonly scale: number;
  readonly isMirrored: boolean;
  readonly firstX: number;
}

export interface SavedEnvironment {
  readonly windEpoch: number;
  /** The runtime's wind has been set since the last frame. */
  readonly isWindDue: boolean;
  readonly ground: { readonly height: number; readonly body: number; readonly collider: number } | null;
  /** Checked as a world's are. */
  readonly contents: unknown;
}

export interface SavedRig {
  /** Of its bodies and joints. */
  readonly fingerprint: number;
  readonly parts: BulletParts;
  readonly responses: readonly RigBodySettings[];
  readonly roles: readonly Role[];
  readonly nextRoles: readonly Role[] | null;
  readonly awaitsReset: boolean;
  readonly hasLeapt: boolean;
  readonly garments: readonly SavedGarment[];
}

export interface SavedGarment {
  /** Of its particles and obstacles. */
  readonly fingerprint: number;
  readonly cloth: number;
  readonly weight: number;
  readonly rootMotion: number;
  readonly wind: Vector;
  readonly groundHeight: number | null;
  readonly awaitsReset: boolean;
  readonly framesSinceSample: number;
  readonly hasLeapt: boolean;
}

/** Tells things apart by a description, which must be the same on every machine and in every later version. */
export function fingerprintOf(description: unknown): number {
  return crc32(new TextEncoder().encode(JSON.stringify(description)));
}

const LARGEST = Number.MAX_VALUE;
const finite = is.between(-LARGEST, LARGEST);
const seconds = is.between(0, LARGEST);
const count = is.whole(0, Number.MAX_SAFE_INTEGER);
const vec3 = numbers<Vec3>(3, LARGEST);
const lengths = numbers<Vec3>(3, 1e9);
const switches = is.listOf(is.whole(0, 255));
const roles = is.listOf(is.oneOf<Role>("anchor", "held", "steered", "free"));
const idBelow = (most: number): is.Check<number> => is.whole(0, most - 1);

const STEP: is.Checks<SavedStep> = {
  timeStep: is.between(Number.MIN_VALUE, 1),
  iterations: is.whole(1, MAX_ITERATIONS),
  gravity: numbers(3, LARGEST / 4),
};

const garment = savedRecord<SavedGarment>({
  fingerprint: count,
  cloth: idBelow(MAX_CLOTHS),
  weight: is.between(0, 1),
  rootMotion: is.between(0, 1),
  wind: is.vector,
  groundHeight: is.orNull(is.between(-1e9, 1e9)),
  awaitsReset: is.flag,
  framesSinceSample: count,
  hasLeapt: is.flag,
});

const rig = savedRecord<SavedRig>({
  fingerprint: count,
  parts: savedRecord<BulletParts>({
    bodies: is.listOf(idBelow(MAX_BODIES)),
    colliders: is.listOf(idBelow(MAX_SHAPES)),
    joints: is.listOf(idBelow(MAX_JOINTS)),
  }),
  responses: is.listOf(savedRecord(RIG_BODY_SETTINGS)),
  roles,
  nextRoles: is.orNull(roles),
  awaitsReset: is.flag,
  hasLeapt: is.flag,
  garments: is.listOf(garment),
});

/** Seconds. A clock looks a few steps ahead, and a step is at most one. */
const LONGEST_LOOKAHEAD = 10;

const times = savedRecord<SavedClock>({
  now: seconds,
  nextStep: seconds,
  horizon: seconds,
  lengths: numbers(4, LARGEST),
});

/** Between frames no step is due. A clock that said otherwise could ask for any number of them. */
const clock: is.Check<SavedClock> = (name, value) => {
  const saved = times(name, value);
  const { now, horizon, nextStep } = saved;
  if (now <= horizon && horizon < nextStep && nextStep < now + LONGEST_LOOKAHEAD) return saved;
  throw new RangeError(`${name} has its times out of order`);
};

const stage = savedRecord<SavedRigWorld>({
  step: savedRecord(STEP),
  clock,
  origin: savedRecord<SavedOrigin>({
    position: vec3,
    scale: is.between(Number.MIN_VALUE, LARGEST),
    isMirrored: is.flag,
    firstX: finite,
  }),
  scenery: savedRecord<SavedEnvironment>({
    windEpoch: seconds,
    isWindDue: is.flag,
    ground: is.orNull(savedRecord({ height: finite, body: idBelow(MAX_BODIES), collider: idBelow(MAX_SHAPES) })),
    contents: is.anything,
  }),
  rigs: is.listOf(rig),
});

const model = savedRecord<SavedModel>({
  fingerprint: count,
  stages: is.listOf(count),
  bones: is.listOf(
    savedRecord<SavedBone>({ index: count, position: lengths, rotation: numbers(4, LARGEST), scaling: lengths }),
  ),
  morphWeights: is.listOf(is.between(-Infinity, Infinity)),
  ikSolverStates: switches,
  rigidBodyStates: switches,
  takenStates: switches,
});

export const checkSavedRuntime = savedRecord<SavedRuntime>({
  physics: savedRecord<SavedPhysics>({
    ...STEP,
    maxSubSteps: is.whole(1, LARGEST),
    settlingTime: seconds,
    wind: checkWind,
    groundHeight: is.orNull(is.between(-1e9, 1e9)),
  }),
  frameTime: finite,
  timeScale: finite,
  isPlaying: is.flag,
  pace: savedRecord<SavedPace>({ frameTime: finite, speed: finite }),
  models: is.listOf(model),
  stages: is.listOf(stage),
});
