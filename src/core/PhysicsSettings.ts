import * as is from "../support/checks.js";
import { neverProxy } from "../support/reactivity.js";
import type { Vector } from "../support/vectors.js";
import { type Wind, checkWind } from "../rigid/wind.js";
import { MAX_ITERATIONS } from "../solver/limits.js";
import { DEFAULT_PROFILE, PROFILES, type PhysicsProfile } from "../solver/profiles.js";
import { MMD_GRAVITY, MODEL_UNITS_PER_METER } from "../support/units.js";
import type { StepSettings } from "../wasm/records.generated.js";
import type { SavedPhysics } from "./savedPhysics.js";

/** @internal Accepts the length of a runtime's step. */
export const checkTimeStep: is.Check<number> = (name, seconds) => {
  if (seconds > 0 && seconds <= 1) return seconds;
  throw new RangeError(`${name} must be above 0 and at most 1 second, not ${seconds}.`);
};

/** The settings that all of a runtime's worlds share. */
export class PhysicsSettings {
  static {
    neverProxy(this);
  }

  /** The `worldId` of the next model that is created without one. */
  nextWorldId = 0;
  #maxSubSteps = 5;
  #settlingTime = 1.5;
  /** The step, the passes and the gravity. They start as MMD's, since authors tune their models to these. */
  #world: StepSettings = {
    timeStep: 1 / 60,
    iterations: 10,
    gravity: [0, -MMD_GRAVITY, 0],
    meter: MODEL_UNITS_PER_METER,
    profile: PROFILES[DEFAULT_PROFILE],
  };
  #profile = DEFAULT_PROFILE;
  #wind: Wind | null = null;
  #groundHeight: number | null = null;
  #followsTimeScale = false;

  /** @internal The settings of a step, as a new object whenever one changes. */
  get world(): StepSettings {
    return this.#world;
  }

  /** The equations by which rigs move. It is chosen when the runtime is created. */
  get profile(): PhysicsProfile {
    return this.#profile;
  }

  /** @internal Sets the profile. No world may exist yet. */
  chooseProfile(profile: PhysicsProfile): void {
    this.#profile = profile;
    this.#world = { ...this.#world, profile: PROFILES[profile] };
  }

  /** The most steps that a frame may take, or that may wait for a busy worker. Time beyond them is dropped. */
  get maxSubSteps(): number {
    return this.#maxSubSteps;
  }

  set maxSubSteps(steps: number) {
    this.#maxSubSteps = is.whole(1, Infinity)("maxSubSteps", steps);
  }

  /** The length of a step, in seconds. */
  get timeStep(): number {
    return this.#world.timeStep;
  }

  set timeStep(seconds: number) {
    this.#world = { ...this.#world, timeStep: checkTimeStep("timeStep", seconds) };
  }

  /**
   * The seconds that hair is given, unseen, to fall into place after a reset. At 0 it starts from the animated pose.
   */
  get settlingTime(): number {
    return this.#settlingTime;
  }

  set settlingTime(seconds: number) {
    if (!(seconds >= 0 && seconds < Infinity))
      throw new RangeError(`settlingTime must be 0 seconds or more, not ${seconds}.`);
    this.#settlingTime = seconds;
  }

  /**
   * The solver's passes in a step. Models are tuned to 10: more make their joints stiffer, and their springs brake
   * less.
   */
  get iterations(): number {
    return this.#world.iterations;
  }

  set iterations(iterations: number) {
    this.#world = { ...this.#world, iterations: is.whole(1, MAX_ITERATIONS)("iterations", iterations) };
  }

  /** Whether physics runs at the runtime's `timeScale`, for slow motion. By default it keeps to real time. */
  get followsTimeScale(): boolean {
    return this.#followsTimeScale;
  }

  set followsTimeScale(follows: boolean) {
    this.#followsTimeScale = is.flag("followsTimeScale", follows);
  }

  /** The wind on hair, cloth and props alike, in scene units per second. Null is still air. */
  get wind(): Wind | null {
    return this.#wind;
  }

  set wind(wind: Wind | null) {
    this.#wind = checkWind("wind", wind);
  }

  /** The height in the scene of a level floor for hair, cloth and props, or null for none. */
  get groundHeight(): number | null {
    return this.#groundHeight;
  }

  set groundHeight(height: number | null) {
    this.#groundHeight = is.height("groundHeight", height);
  }

  /** Sets the gravity, in model units per second squared, whatever the scale of a model's root. */
  setGravity({ x, y, z }: Readonly<Vector>): void {
    if (!Number.isFinite(x + y + z)) throw new RangeError(`gravity must be finite, not (${x}, ${y}, ${z}).`);
    this.#world = { ...this.#world, gravity: [x, y, z] };
  }

  /** @internal Returns the settings as a snapshot holds them. */
  save(): SavedPhysics {
    const { timeStep, iterations, gravity } = this.#world;
    const { profile, maxSubSteps, settlingTime, followsTimeScale, wind, groundHeight } = this;
    return { profile, timeStep, iterations, gravity, maxSubSteps, settlingTime, followsTimeScale, wind, groundHeight };
  }

  /** @internal Takes a snapshot's settings, but for its profile. */
  restore(saved: SavedPhysics): void {
    const {
      timeStep,
      iterations,
      gravity,
      maxSubSteps,
      settlingTime,
      followsTimeScale = false,
      wind,
      groundHeight,
    } = saved;
    this.#world = { ...this.#world, timeStep, iterations, gravity };
    Object.assign(this, { maxSubSteps, settlingTime, followsTimeScale, wind, groundHeight });
  }
}
