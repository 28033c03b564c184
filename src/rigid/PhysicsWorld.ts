import * as is from "../support/checks.js";
import { checkOptionNames } from "../support/checks.js";
import { type Vector, toVec3, newVector } from "../support/vectors.js";
import { EARTH_GRAVITY } from "../support/units.js";
import type { StepSettings } from "../wasm/records.generated.js";
import { ActorWorld } from "./ActorWorld.js";
import { resumeActors } from "./resumeActors.js";
import { SolverSpace } from "./SolverSpace.js";
import { type Wind, checkWind, describeWind } from "./wind.js";
import type { Channel } from "../solver/Channel.js";
import { MAX_ITERATIONS } from "../solver/limits.js";
import { SOLVER_OPTION_NAMES, type SolverOptions, openChannel } from "../solver/openChannel.js";
import { savedRecord, words } from "../solver/snapshot/checks.js";
import { unpackSnapshot } from "../solver/snapshot/container.js";
import { migrated, orDamaged } from "../solver/snapshot/errors.js";
import { packParts, partsOf } from "../solver/snapshot/parts.js";
import { migrateWorld } from "./format1/migrateActors.js";
import { planActors } from "./restoreActors.js";
import { saveActors } from "./savedActors.js";
import { loadSolverState, saveSolverState } from "../solver/snapshot/solverState.js";
import type { Threading } from "../solver/transport/Transport.js";
import { DEFAULT_PROFILE, PROFILES } from "../solver/profiles.js";
import { World } from "../solver/World.js";

/** What can be changed after a world is made. */
export interface WorldSettings {
  /** The acceleration of gravity. The default is the Earth's, along −Y. */
  readonly gravity?: Readonly<Vector>;
  /** The wind. The default is none. */
  readonly wind?: Wind | null;
  /** The length of a step, in seconds. The default is 1/60. */
  readonly timeStep?: number;
  /** The solver divides each step into this many parts. More make stacks and chains stiffer. The default is 6. */
  readonly iterations?: number;
  /** The most steps that `update` takes in a frame, or lets wait for a busy worker. The default is 5. */
  readonly maxSubSteps?: number;
}

export interface CompartmentOptions extends WorldSettings {
  /** The unit of all lengths, which the solver's tolerances follow. The default is 1: metres. */
  readonly unitsPerMeter?: number;
}

export interface PhysicsWorldOptions extends CompartmentOptions, SolverOptions {}

/** A solver, and the worlds that share it. */
interface Solver {
  readonly channel: Channel;
  readonly worlds: Set<PhysicsWorld>;
}

/** The durable part of a world's snapshot. */
interface SavedWorld {
  readonly settings: Required<CompartmentOptions>;
  readonly time: number;
  /** Seconds that `update` had been given and had not stepped. */
  readonly owed: number;
  readonly actorWorld: unknown;
}

interface ExactWorld {
  readonly actorIds: unknown;
  readonly solver: Int32Array;
}

/** Times this near (s) are the same. Without it, frames of 1/60 s would now and then fall just short of a step. */
const SLACK = 1e-6;

/** One call of `step` may take this many, so that a slip cannot fill the memory with commands. */
const MAX_STEPS = 1_000_000;

const SETTINGS: is.Checks<WorldSettings> = {
  gravity: is.vector,
  wind: checkWind,
  timeStep: is.between(1e-6, 1),
  iterations: is.whole(1, MAX_ITERATIONS),
  maxSubSteps: is.whole(1, 1000),
};
const OPTIONS: is.Checks<CompartmentOptions> = { ...SETTINGS, unitsPerMeter: is.between(1e-6, 1e6) };

const checkSaved = savedRecord<SavedWorld>({
  settings: savedRecord(OPTIONS as is.Checks<Required<CompartmentOptions>>),
  time: is.notNegative,
  owed: is.between(-1, 1),
  actorWorld: is.anything,
});
const checkExact = savedRecord<ExactWorld>({ actorIds: is.anything, solver: words });

/** A rigid-body world of its own, which needs neither a model nor a renderer. */
export class PhysicsWorld extends ActorWorld {
  readonly #solver: Solver;
  readonly #world: World;
  #settings: Required<CompartmentOptions>;
  #time = 0;
  /** Seconds that `update` has been given and has not stepped. */
  #accumulator = 0;
  /** Steps that wait in the queue for the worker, and the batch that they will leave in. */
  #waitingSteps = 0;
  #waitingBatch = 0;
  /** The batch of the last step to be queued. */
  #stepBatch = 0;
  #isInFrame = false;

  private constructor(solver: Solver, options: CompartmentOptions) {
    const { unitsPerMeter = 1 } = options;
    const gravity = newVector(0, -EARTH_GRAVITY * unitsPerMeter, 0);
    const settings = {
      gravity,
      wind: null,
      timeStep: 1 / 60,
      iterations: 6,
      maxSubSteps: 5,
      unitsPerMeter,
      ...options,
    };
    const world = new World(solver.channel, stepSettingsOf(settings));
    super(world, SolverSpace.PLAIN, (error) => console.error(error));
    this.#solver = solver;
    this.#world = world;
    this.#settings = settings;
    world.setWind(describeWind(settings.wind, SolverSpace.PLAIN));
    world.onRecover = () => resumeActors(this._registry);
    solver.worlds.add(this);
  }

  static async create(options: PhysicsWorldOptions = {}): Promise<PhysicsWorld> {
    checkOptionNames("options", options, [...SOLVER_OPTION_NAMES, ...Object.keys(OPTIONS)]);
    const { threading, wasmUrl, workerUrl, ...others } = options;
    const given = is.checked("options", others, OPTIONS);
    const worlds = new Set<PhysicsWorld>();
    const channel = await openChannel({ threading, wasmUrl, workerUrl }, (error) => {
      for (const world of worlds) world._events.fault(error);
    });
    return new PhysicsWorld({ channel, worlds }, given);
  }

  /** The threading mode in use. It turns to `inline` if the worker fails. */
  get threading(): Threading {
    return this.#solver.channel.transport.threading;
  }

  /** Why the mode is not the one asked for, which for `auto` is `shared`; or null. */
  get fallbackReason(): string | null {
    return this.#solver.channel.fallbackReason;
  }

  get settings(): Required<CompartmentOptions> {
    return this.#settings;
  }

  /** The seconds of all the steps that have been asked for. */
  get time(): number {
    return this.#time;
  }

  /** The milliseconds that the solver spent on the results last swapped in, those of all compartments together. */
  get solverTime(): number {
    return this.#solver.channel.solverTime;
  }

  /** Changes the settings that are given. New gravity or wind wakes every actor. */
  set(changes: WorldSettings): void {
    this._registry.checkAlive();
    const given = is.checked("settings", changes, SETTINGS);
    this.#settings = { ...this.#settings, ...given };
    this.#world.configure(stepSettingsOf(this.#settings));
    if (given.wind !== undefined) this.#world.setWind(describeWind(given.wind, SolverSpace.PLAIN));
  }

  /** Creates another world on the same solver, and so in the same worker. The two share nothing else. */
  createCompartment(options: CompartmentOptions = {}): PhysicsWorld {
    this._registry.checkAlive();
    return new PhysicsWorld(this.#solver, is.checked("options", options, OPTIONS));
  }

  /** Takes steps, and resolves when reads show them. Calls that overlap run in the order asked. */
  async step(count = 1): Promise<void> {
    this.#checkMayStep();
    const { forces } = this._registry;
    if (is.whole(0, MAX_STEPS)("count", count) > 0) {
      forces.release(1);
      forces.endFrame();
    }
    this.#queueSteps(count);
    await this.#catchUp();
    this.#showFront();
    this.#emitFrame();
  }

  /**
   * One frame of a render loop, which never waits: swaps in the results that are ready, and queues the steps that are due.
   * Reads then show the steps of the frame before.
   *
   * @param seconds Since the last frame.
   */
  update(seconds: number): void {
    const { channel } = this.#solver;
    const registry = this._registry;
    const { forces } = registry;
    this.#checkMayStep();
    is.upToInfinity("seconds", seconds);
    channel.swap();
    // Drawn a step behind the clock, a frame lies between the last two steps. If the worker is late, it is past them.
    registry.lead = channel.frontBatch < this.#stepBatch ? 0 : Math.min(0, this.#accumulator - this.#settings.timeStep);
    registry.leadExpiry = Infinity;
    registry.hasFrames = true;
    this.#emitFrame();
    if (this.isDisposed) return;
    const { timeStep, maxSubSteps } = this.#settings;
    if (channel.openBatch !== this.#waitingBatch) this.#waitingSteps = 0;
    this.#waitingBatch = channel.openBatch;
    const standsStill = seconds === 0 || this.#waitingSteps >= maxSubSteps;
    const covered = this.#accumulator / timeStep;
    const owed = this.#accumulator + Math.min(seconds, maxSubSteps * timeStep);
    const due = Math.floor((owed + SLACK) / timeStep);
    const count = Math.max(0, Math.min(due, maxSubSteps - this.#waitingSteps));
    this.#accumulator = owed - due * timeStep;
    this.#waitingSteps += count;
    if (count > 0 && forces.isHolding) forces.spend(1 - covered);
    this.#queueSteps(count);
    if (count > 0) registry.leadExpiry = this.#stepBatch;
    if (this.isDisposed) return;
    if (standsStill) {
      forces.dropFrame();
      this.#world.dropFrame();
    } else {
      if (forces.isHolding) forces.release(this.#accumulator / timeStep - (count > 0 ? 0 : covered));
      forces.endFrame();
    }
    channel.submit();
  }

  /** Saves the world as it is after all that has been asked of it: its settings, its things and their state, less `userData`. */
  snapshot(): Promise<Uint8Array<ArrayBuffer>> {
    this._registry.checkAlive();
    const known = { settings: this.#settings, time: this.#time, owed: this.#accumulator };
    const actors = saveActors(this._registry, []);
    return saveSolverState(this.#world, actors.durable).then(({ durable: actorWorld, exact: solver }) =>
      packParts("world", { durable: { ...known, actorWorld }, exact: { actorIds: actors.exact, solver } }),
    );
  }

  /**
   * Makes this world the one in a snapshot, which then has the same future. Things that are in both keep their handles
   * and `userData`. It resolves when reads show it; if it rejects, the world is as it was.
   */
  async restore(snapshot: Uint8Array | ArrayBuffer): Promise<void> {
    this._registry.checkAlive();
    const opened = unpackSnapshot("world", snapshot);
    const { saved, exact, restoreActors } = orDamaged(() => {
      const parts =
        opened.version === 1
          ? { durable: migrated(() => migrateWorld(opened)), exact: undefined }
          : partsOf(opened.content);
      const saved = checkSaved("world", parts.durable as SavedWorld);
      const exact = parts.exact === undefined ? undefined : checkExact("exact", parts.exact as ExactWorld);
      const actors = { durable: saved.actorWorld, exact: exact?.actorIds };
      return { saved, exact, restoreActors: planActors(this._registry, actors, saved.settings.unitsPerMeter) };
    });
    this.#settings = saved.settings;
    this.#time = saved.time;
    this.#accumulator = saved.owed;
    this.#world.configure(stepSettingsOf(saved.settings));
    this.#world.setWind(describeWind(saved.settings.wind, SolverSpace.PLAIN));
    const durableState = restoreActors();
    loadSolverState(this.#world, exact?.solver ?? durableState());
    await this.#catchUp();
    this.#showFront();
  }

  /** Ends the world, and its worker if no other uses that. Steps in flight resolve without showing. It may be called again. */
  dispose(): void {
    if (this.isDisposed) return;
    const { channel, worlds } = this.#solver;
    this._registry.isDisposed = true;
    worlds.delete(this);
    this.#world.dispose();
    if (worlds.size === 0) channel.dispose();
  }

  /** Throws within a listener for `frame` or `beforeStep`, which its own steps would call again without end. */
  #checkMayStep(): void {
    this._registry.checkAlive();
    if (this.#isInFrame || this._registry.isBeforeStep)
      throw new Error('A listener for "frame" or "beforeStep" cannot step its own world.');
  }

  #emitFrame(): void {
    this.#isInFrame = true;
    this._events.emit("frame", undefined);
    this.#isInFrame = false;
  }

  /** Draws the last step as it is. */
  #showFront(): void {
    const registry = this._registry;
    registry.lead = 0;
    registry.leadExpiry = Infinity;
    registry.hasFrames = false;
  }

  /** Queues steps. The caller has given the first its share of the held forces. */
  #queueSteps(count: number): void {
    for (let left = count; left > 0; left--) {
      if (left < count) this._registry.forces.spend(1);
      this._events.emit("beforeStep", undefined);
      if (this.isDisposed) return;
      this.#stepBatch = this.#solver.channel.openBatch;
      this.#world.beginStep(left);
      this.#world.finishStep((this.#time += this.#settings.timeStep));
    }
  }

  async #catchUp(): Promise<void> {
    const { channel } = this.#solver;
    if (this.isDisposed) return;
    try {
      channel.submit();
      await channel.catchUp();
    } catch (error) {
      if (!this.isDisposed) throw error;
    }
  }
}

function stepSettingsOf({ gravity, timeStep, iterations, unitsPerMeter }: Required<CompartmentOptions>): StepSettings {
  return { gravity: toVec3(gravity), timeStep, iterations, meter: unitsPerMeter, profile: PROFILES[DEFAULT_PROFILE] };
}
