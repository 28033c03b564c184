import * as is from "../../support/checks.js";
import type { Model } from "../frame/Model.js";
import type { PoseEditor } from "../hooks/PoseEditor.js";
import { type HookState, type StatefulHook, assignState, copyOf } from "../hooks/StatefulHook.js";
import type { Angles } from "./Angles.js";
import { Blinks } from "./Blinks.js";
import { BoneFrames } from "./BoneFrames.js";
import { chestOf, createTurnGroups } from "./createTurnGroups.js";
import { DampedSpring } from "./DampedSpring.js";
import { Eyes, eyeRatioOf } from "./Eyes.js";
import { findBones } from "./findBones.js";
import type { GazeDef } from "./GazeDef.js";
import type { Locator } from "./locators.js";
import { Saccades } from "./Saccades.js";
import { readSettings } from "./settings.js";
import { Sight } from "./Sight.js";
import { TargetTracker } from "./TargetTracker.js";
import type { TurnGroup } from "./TurnGroup.js";

/** A critically damped spring has gone 96% of its way after this many time constants. */
const FADE_TIME_CONSTANTS = 5;
/** A fade this near its end is over, so that at weight 0 the pose is exactly the motion's. */
const FADE_TOLERANCE = 1e-4;
/** A longer frame counts as this long (ms). Every spring is at rest by then, and timers need not catch up for ever. */
const MAX_DELTA_TIME = 10_000;

const NO_SACCADE: Readonly<Angles> = { yaw: 0, pitch: 0 };
const NOWHERE: Locator = () => false;

const checkWeight = is.quantity(1);

/** The renderer's side of one gaze, which knows the renderer's own targets and bones. */
export interface GazeHost<Target> {
  /** The seed of saccades and blinks if the options give none. It should differ from model to model. */
  readonly defaultSeed: number;
  /** Returns the index of one of the renderer's bones, or `NO_BONE` for anything that is not a bone of this model. */
  indexOf(bone: unknown): number;
  /** Returns the function that finds a target in each frame. It throws for a value that is no target. */
  createLocator(target: Target, head: number): Locator;
  /** Returns numbers that change whenever the app moves a target. */
  describeTarget(target: Target): readonly number[];
}

/** A gaze without a renderer: a post-swap hook that turns a model's upper body, head and eyes to a target. */
export class GazeController<Target> implements StatefulHook {
  readonly #host: GazeHost<Target>;
  readonly #head: number;
  readonly #sight = new Sight();
  readonly #tracker: TargetTracker;
  readonly #fade: DampedSpring;
  readonly #groups: readonly TurnGroup[];
  readonly #eyes: Eyes;
  readonly #saccades: Saccades | null;
  readonly #blinks: Blinks | null;
  /** All that the gaze carries from frame to frame, as the live objects of its parts. */
  readonly #state: object;
  /** That state as a restart leaves it, and a place to keep it through a frame of no length. */
  readonly #firstState: HookState;
  readonly #keptState: HookState;
  /** Whether the next frame starts at full strength, since nothing has been shown to fade from. */
  readonly #start = { isAtOnce: true };
  #target: Target | null = null;
  #locate = NOWHERE;
  #weight: number;
  #removeHook: (() => void) | null;

  /** Checks the options and adds the hook. If it throws, the model is as it was. */
  constructor(model: Model, options: GazeDef<Target | null, unknown>, host: GazeHost<Target>) {
    const { skeleton } = model;
    const frames = new BoneFrames(model.evaluator.matrices);
    const bones = findBones(skeleton.def.bones, options?.bones, (bone) => host.indexOf(bone));
    const settings = readSettings(options, host.defaultSeed, eyeRatioOf(skeleton, bones));
    const { target = null, weight = 1 } = options;
    this.#host = host;
    this.#head = bones.head;
    this.#tracker = new TargetTracker(frames, bones, chestOf(skeleton, bones), settings);
    this.#fade = new DampedSpring(settings.fadeTime / FADE_TIME_CONSTANTS);
    this.#groups = createTurnGroups(skeleton, frames, bones, settings);
    this.#eyes = new Eyes(skeleton, frames, bones, settings.limits.eyes);
    this.#saccades = settings.saccades ? new Saccades(settings.seed) : null;
    this.#blinks = Blinks.create(model.morphs, settings.blinks, settings.seed);
    this.#setTarget(target);
    this.#weight = checkWeight("Gaze's weight", weight);
    this.#state = {
      start: this.#start,
      fade: this.#fade,
      tracker: this.#tracker.state,
      groups: Object.fromEntries(this.#groups.map(({ name, state }) => [name, state])),
      eyes: this.#eyes.state,
      saccades: this.#saccades?.state ?? {},
      blinks: this.#blinks?.state ?? {},
    };
    this.#firstState = copyOf(this.#state);
    this.#keptState = copyOf(this.#state);
    this.#start.isAtOnce = !model.frame.hasBeenDrawn;
    model.checkAlive();
    const remove = model.postSwapHooks.add((editor) => this.#run(editor), model.editor);
    model.gazes.push(this);
    this.#removeHook = () => {
      remove();
      model.gazes.splice(model.gazes.indexOf(this), 1);
    };
  }

  /** What the model looks at, or null for nothing. */
  get target(): Target | null {
    return this.#target;
  }

  set target(target: Target | null) {
    this.#checkAlive();
    this.#setTarget(target);
  }

  /** How much of the gaze shows, from 0 to 1. The pose fades to a new value. */
  get weight(): number {
    return this.#weight;
  }

  set weight(weight: number) {
    this.#checkAlive();
    this.#weight = checkWeight("Gaze's weight", weight);
  }

  get isDisposed(): boolean {
    return !this.#removeHook;
  }

  /** Removes the hook, which gives the pose back to the motion at once. */
  dispose(): void {
    this.#removeHook?.();
    this.#removeHook = null;
  }

  get settings(): readonly unknown[] {
    return [this.#target, this.#weight, ...(this.#target === null ? [] : this.#host.describeTarget(this.#target))];
  }

  restart(): void {
    assignState(this.#state, this.#firstState);
  }

  save(): HookState {
    return { ...copyOf(this.#state), weight: this.#weight };
  }

  restore(saved: HookState): void {
    assignState(this.#state, saved);
    if (typeof saved.weight === "number") this.#weight = Math.max(0, Math.min(saved.weight, 1));
  }

  #setTarget(target: Target | null): void {
    this.#locate = target === null ? NOWHERE : this.#host.createLocator(target, this.#head);
    this.#target = target;
  }

  /** A frame of no length shows the gaze, and leaves its state as it was. */
  #run(editor: PoseEditor): void {
    if (editor.deltaTime > 0) return this.#update(editor);
    assignState(this.#keptState, this.#state);
    this.#update(editor);
    assignState(this.#state, this.#keptState);
  }

  #update(editor: PoseEditor): void {
    const sight = this.#sight;
    sight.deltaTime = editor.deltaTime > 0 ? Math.min(editor.deltaTime, MAX_DELTA_TIME) : 0;
    sight.wasIdle = this.#fade.value <= 0;
    this.#saccades?.advance(sight);
    this.#trackTarget(editor);
    this.#advanceFade();
    if (sight.strength > 0) this.#turn(editor);
    this.#blinks?.update(editor, sight, this.#weight > 0);
  }

  #trackTarget(editor: PoseEditor): void {
    const sight = this.#sight;
    const isLocated = (this.#weight > 0 || !sight.wasIdle) && this.#locate(sight.target, editor);
    if (isLocated) editor.worldToModel(sight.target, sight.target);
    // Any read in model space brings the model's matrices up to date with the hooks that ran before this one.
    if (isLocated || !sight.wasIdle) editor.getModelPosition(this.#head, sight.origin);
    this.#tracker.update(sight, isLocated);
  }

  #advanceFade(): void {
    const sight = this.#sight;
    const fade = this.#fade;
    fade.goal = sight.hasTarget ? this.#weight : 0;
    if (fade.value !== fade.goal) fade.advance(sight);
    if (this.#start.isAtOnce || Math.abs(fade.value - fade.goal) < FADE_TOLERANCE) fade.snapToGoal();
    this.#start.isAtOnce = false;
    sight.strength = Math.max(0, Math.min(fade.value, 1));
  }

  /** Turns the bones. All reads come before the first write, so the pose is evaluated only once more. */
  #turn(editor: PoseEditor): void {
    const sight = this.#sight;
    const groups = this.#groups;
    for (let i = 0; i < groups.length; i++) groups[i].plan(sight);
    if (sight.hasTarget) this.#eyes.plan(sight, this.#saccades ?? NO_SACCADE);
    for (let i = 0; i < groups.length; i++) groups[i].write(editor);
    this.#eyes.write(editor, sight);
  }

  #checkAlive(): void {
    if (this.isDisposed) throw new Error("This Gaze has been disposed.");
  }
}
