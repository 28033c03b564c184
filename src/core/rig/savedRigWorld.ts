// One world of a runtime as a snapshot holds it, and its way out and back in.
import type { GroundIds } from "../../rigid/Ground.js";
import type { SceneryIds } from "../../rigid/SceneryBody.js";
import { MAX_BODIES, MAX_SHAPES } from "../../solver/limits.js";
import { loadWords, saveWords } from "../../solver/snapshot/archives.js";
import {
  checkDistinct,
  finite,
  finiteVec3,
  height,
  indexBelow,
  optional,
  savedRecord,
  seconds,
  withLength,
  words,
} from "../../solver/snapshot/checks.js";
import type { Parts } from "../../solver/snapshot/parts.js";
import { loadSolverState, saveSolverState } from "../../solver/snapshot/solverState.js";
import type { Four, Vec3 } from "../../support/tuples.js";
import * as is from "../../support/checks.js";
import { type SavedStep, checkSavedStep } from "../savedPhysics.js";
import { type SavedScenery, checkSavedScenery, checkSceneryIds } from "../scenery/savedScenery.js";
import type { Rig } from "./Rig.js";
import type { RigWorld } from "./RigWorld.js";
import { type ExactRig, type SavedRig, checkExactRig, checkSavedRig } from "./savedRig.js";

export interface SavedRigWorld {
  /** The settings of the world's last frame, which may lag the runtime's. */
  readonly step: SavedStep;
  readonly clock: SavedClock;
  readonly origin: SavedOrigin;
  readonly environment: SavedEnvironment;
  readonly rigs: readonly SavedRig[];
}

/** A `StepClock`. All are in seconds. */
export interface SavedClock {
  readonly now: number;
  readonly nextStep: number;
  readonly horizon: number;
  readonly lengths: Four;
}

/** A `WorldOrigin`. Every other length in a saved world is in the coordinates that it defines, but for those of props. */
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
  readonly groundHeight: number | null;
  readonly scenery?: readonly SavedScenery[];
  /** The props, and the motion of all bodies. `src/rigid` saves and checks it. */
  readonly actorWorld: unknown;
}

/** The solver's ids of all that is in a world, which fix the order of solving. */
export interface RigWorldIds {
  readonly rigs: readonly ExactRig[];
  readonly ground: GroundIds | null;
  readonly scenery?: readonly SceneryIds[];
  readonly actorIds: unknown;
}

interface ExactRigWorld extends RigWorldIds {
  /** The archives of the solver's kernel, and of the main thread's. */
  readonly solver: Int32Array;
  readonly mainThread: Int32Array;
}

/** A clock looks a few steps ahead, and a step is at most a second, so no next step is this far off (s). */
const MAX_LOOKAHEAD = 10;

/** A step that starts less than this (s) after a frame starts with it, but for rounding. */
const ROUNDING = 1e-6;

export async function saveRigWorld(rigWorld: RigWorld): Promise<Parts<SavedRigWorld, ExactRigWorld>> {
  const { world } = rigWorld;
  const pending = rigWorld.save();
  const mainThread = saveWords(world.channel.kernel, (archive) => rigWorld.serialize(archive));
  const { durable, exact: solver } = await saveSolverState(world, pending.durable);
  return { durable, exact: { ...pending.exact, solver, mainThread } };
}

/**
 * Checks the parts against a world, and returns the function that restores it. That one cannot fail.
 *
 * @param nameOf Returns the name of a rig's model, for messages.
 */
export function planRigWorld(
  rigWorld: RigWorld,
  parts: Parts<unknown, unknown>,
  nameOf: (rig: Rig) => string,
): () => void {
  const { rigs, world } = rigWorld;
  const saved = savedRecord<SavedRigWorld>({
    step: checkSavedStep,
    clock: checkClock,
    origin: checkOrigin,
    environment: checkEnvironment,
    rigs: oneForEach(rigs, (rig) => checkSavedRig(rig, nameOf(rig))),
  })("world", parts.durable as SavedRigWorld);
  const isExact = parts.exact !== undefined && rigWorld.environment.scenery.holds(saved.environment.scenery ?? []);
  const exact = isExact ? checkExact(rigs, saved, parts.exact) : undefined;
  const restoreDefinitions = rigWorld.planRestore(saved, exact);

  return () => {
    const durableState = restoreDefinitions();
    if (exact) {
      loadWords(world.channel.kernel, exact.mainThread, (archive) => rigWorld.serialize(archive));
      return loadSolverState(world, exact.solver);
    }
    const state = durableState();
    const { now, nextStep, lengths } = saved.clock;
    const lastFrame = { length: lengths[0], wasPredicted: nextStep - saved.step.timeStep > now + ROUNDING };
    const poses = new Map(state.bodies.map((body) => [body.id, body.state.pose]));
    const cloths = rigs.flatMap((rig, i) => rig.resumeSaved(saved.rigs[i], lastFrame, poses));
    loadSolverState(world, { ...state, cloths });
  };
}

function checkExact(rigs: readonly Rig[], saved: SavedRigWorld, given: unknown): ExactRigWorld {
  const exact = savedRecord<ExactRigWorld>({
    rigs: oneForEach(rigs, checkExactRig),
    ground: is.orNull(savedRecord<GroundIds>({ body: indexBelow(MAX_BODIES), collider: indexBelow(MAX_SHAPES) })),
    scenery: optional(checkSceneryIds),
    actorIds: is.anything,
    solver: words,
    mainThread: words,
  })("exact", given as ExactRigWorld);
  if ((exact.ground === null) !== (saved.environment.groundHeight === null))
    throw new RangeError("its two parts disagree about the ground");
  checkDistinct(
    "joints",
    exact.rigs.flatMap(({ parts }) => parts.joints),
  );
  checkDistinct(
    "cloths",
    exact.rigs.flatMap(({ garments }) => garments.map(({ cloth }) => cloth)),
  );
  return exact;
}

function oneForEach<Saved>(rigs: readonly Rig[], checkOf: (rig: Rig) => is.Check<Saved>): is.Check<readonly Saved[]> {
  return (name, list) =>
    withLength(name, is.listOf<Saved>(is.anything)(name, list), rigs.length).map((saved, i) =>
      checkOf(rigs[i])(`${name}[${i}]`, saved),
    );
}

const checkTimes = savedRecord<SavedClock>({
  now: seconds,
  nextStep: seconds,
  horizon: seconds,
  lengths: (name, list) => withLength(name, is.listOf(seconds)(name, list), 4) as Four,
});

/** Between frames no step is due. A clock that said otherwise could ask for any number of them. */
const checkClock: is.Check<SavedClock> = (name, value) => {
  const clock = checkTimes(name, value);
  const { now, horizon, nextStep } = clock;
  if (now <= horizon && horizon < nextStep && nextStep < now + MAX_LOOKAHEAD) return clock;
  throw new RangeError(`${name} has its times out of order`);
};

const checkOrigin = savedRecord<SavedOrigin>({
  position: finiteVec3,
  scale: is.between(Number.MIN_VALUE, Number.MAX_VALUE),
  isMirrored: is.flag,
  firstX: finite,
});

const checkEnvironment = savedRecord<SavedEnvironment>({
  windEpoch: seconds,
  isWindDue: is.flag,
  groundHeight: height,
  scenery: optional(checkSavedScenery),
  actorWorld: is.anything,
});
