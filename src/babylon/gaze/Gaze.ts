import type { Pose } from "../Pose.js";
import type { MmdWorkerModel } from "../model/MmdWorkerModel.js";
import type { RuntimeBone } from "../model/RuntimeBone.js";
import { describe } from "../../support/options.js";
import type { Angles } from "../../core/gaze/Angles.js";
import { Attention } from "../../core/gaze/Attention.js";
import { Blinks } from "../../core/gaze/Blinks.js";
import { checkNumber } from "../../core/gaze/checks.js";
import { createSegments } from "../../core/gaze/createSegments.js";
import { Eyes, eyeRatioOf } from "../../core/gaze/Eyes.js";
import { findBones } from "../../core/gaze/findBones.js";
import type { GazeOptions, GazeTarget } from "./GazeOptions.js";
import { type Locator, createLocator } from "./locators.js";
import { Saccades } from "../../core/gaze/Saccades.js";
import type { Segment } from "../../core/gaze/Segment.js";
import { readSettings } from "../../core/gaze/settings.js";
import { Sight } from "../../core/gaze/Sight.js";
import { Spring } from "../../core/gaze/Spring.js";

/** A critically damped spring has gone 96% of its way after this many time constants. */
const FADE_TIME_CONSTANTS = 5;
/** A fade this near its end is over, so that at weight 0 the pose is exactly the motion's. */
const FADE_TOLERANCE = 1e-4;
/** A longer frame counts as this long (ms). Everything has settled by then, and timers need not catch up for ever. */
const LONGEST_FRAME = 10_000;

const NO_SACCADE: Readonly<Angles> = { yaw: 0, pitch: 0 };

/** Makes a model look at a target, on top of its motion. Physics follows the turned pose, so the hair feels it. */
export class Gaze {
  readonly #model: MmdWorkerModel;
  readonly #head: RuntimeBone;
  readonly #sight = new Sight();
  readonly #attention: Attention;
  readonly #fade: Spring;
  readonly #segments: readonly Segment[];
  readonly #eyes: Eyes;
  readonly #saccades: Saccades | null;
  readonly #blinks: Blinks | null;
  #target: GazeTarget;
  #locate: Locator;
  #weight: number;
  #removeHook: (() => void) | null;

  constructor(model: MmdWorkerModel, options: GazeOptions = {}) {
    if (typeof model?.addPostSwapHook !== "function")
      throw new TypeError(`Gaze needs a model from MmdWorkerRuntime's createMmdModel, not ${describe(model)}.`);
    const bones = findBones(model.runtimeBones, options?.bones);
    const settings = readSettings(options, model.mesh.uniqueId, eyeRatioOf(bones));
    const { target = null, weight = 1 } = options;
    this.#model = model;
    this.#head = bones.head;
    this.#attention = new Attention(bones, settings);
    this.#fade = new Spring(settings.fadeTime / FADE_TIME_CONSTANTS);
    this.#segments = createSegments(bones, settings);
    this.#eyes = new Eyes(bones, settings.limits.eyes);
    this.#saccades = settings.saccades ? new Saccades(settings.seed) : null;
    this.#blinks = Blinks.create(model, settings.blinks, settings.seed);
    this.#target = target;
    this.#locate = createLocator(target, model, bones.head);
    this.#weight = checkNumber("weight", weight, 1);
    this.#removeHook = model.addPostSwapHook((pose) => this.#update(pose));
  }

  /** While it is null, disposed, not finite or behind the model, the gaze eases back to the motion. */
  get target(): GazeTarget {
    return this.#target;
  }

  set target(target: GazeTarget) {
    this.#checkAlive();
    this.#locate = createLocator(target, this.#model, this.#head);
    this.#target = target;
  }

  /** From 0, the motion alone, to 1. The pose fades to a new value. */
  get weight(): number {
    return this.#weight;
  }

  set weight(weight: number) {
    this.#checkAlive();
    this.#weight = checkNumber("weight", weight, 1);
  }

  get isDisposed(): boolean {
    return !this.#removeHook;
  }

  /** Gives the pose back to the motion at once. To ease out, set `weight` to 0 first. */
  dispose(): void {
    this.#removeHook?.();
    this.#removeHook = null;
  }

  #update(pose: Pose): void {
    const sight = this.#sight;
    sight.deltaTime = pose.deltaTime > 0 ? Math.min(pose.deltaTime, LONGEST_FRAME) : 0;
    sight.wasIdle = sight.strength === 0;
    this.#saccades?.advance(sight.deltaTime);
    this.#watch(pose);
    this.#advanceFade();
    if (sight.strength > 0) this.#turn(pose);
    this.#blinks?.update(pose, sight.deltaTime, this.#weight > 0);
  }

  #watch(pose: Pose): void {
    const sight = this.#sight;
    const isLocated = (this.#weight > 0 || !sight.wasIdle) && this.#locate(sight.target, pose);
    if (isLocated) pose.worldToModel(sight.target, sight.target);
    // Any read in model space brings every `worldMatrix` up to date with the hooks that ran before this one.
    if (isLocated || !sight.wasIdle) pose.getModelPosition(this.#head, sight.origin);
    this.#attention.update(sight, isLocated);
  }

  #advanceFade(): void {
    const sight = this.#sight;
    const fade = this.#fade;
    const goal = sight.hasTarget ? this.#weight : 0;
    if (fade.value !== goal) fade.follow(goal, sight.deltaTime);
    if (Math.abs(fade.value - goal) < FADE_TOLERANCE) fade.rest(goal);
    sight.strength = Math.max(0, Math.min(fade.value, 1));
  }

  /** All reads come before the first write, so the runtime solves the pose only once more. */
  #turn(pose: Pose): void {
    const sight = this.#sight;
    const segments = this.#segments;
    for (let i = 0; i < segments.length; i++) segments[i].plan(sight);
    if (sight.hasTarget) this.#eyes.plan(sight, this.#saccades ?? NO_SACCADE);
    for (let i = 0; i < segments.length; i++) segments[i].write(pose);
    this.#eyes.write(pose, sight.strength);
  }

  #checkAlive(): void {
    if (this.isDisposed) throw new Error("This Gaze has been disposed.");
  }
}
