import * as is from "../../support/checks.js";
import type { Model } from "../frame/Model.js";
import { type HookState, type StatefulHook, copyOf } from "../hooks/StatefulHook.js";
import type { MorphShapes } from "./eyeClosure.js";
import { eyeRatioOf } from "./Eyes.js";
import { findBones } from "./findBones.js";
import type { GazeDef } from "./GazeDef.js";
import { GazeSolver } from "./GazeSolver.js";
import type { Locator } from "./locators.js";
import { mergeOptions, readSettings } from "./settings.js";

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
  /** Returns numbers that change whenever the app moves a target. Only a renderer with replays needs it. */
  describeTarget?(target: Target): readonly number[];
  readonly morphShapes: MorphShapes;
}

/** What a gaze's options come to. */
interface Setup {
  readonly options: GazeDef<unknown, unknown>;
  readonly head: number;
  readonly solver: GazeSolver;
}

/** A gaze without a renderer: a post-swap hook that turns a model's upper body, head and eyes to a target. */
export class GazeController<Target> implements StatefulHook {
  readonly #model: Model;
  readonly #host: GazeHost<Target>;
  #setup: Setup;
  #target: Target | null = null;
  #locate = NOWHERE;
  #weight = 1;
  #removeHook: (() => void) | null;

  /** Checks the options and adds the hook. If it throws, the model is as it was. */
  constructor(model: Model, options: GazeDef<Target | null, unknown>, host: GazeHost<Target>) {
    this.#model = model;
    this.#host = host;
    this.#setup = this.#apply({}, options);
    model.checkAlive();
    const remove = model.postSwapHooks.add(
      (editor) => this.#setup.solver.run(editor, this.#locate, this.#weight),
      model.editor,
      {},
      true,
    );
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
    this.#setTarget(target, this.#setup.head);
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

  /** Changes the options that are given, and keeps the others. If it throws, nothing has changed. */
  set(changes: GazeDef<Target | null, unknown>): void {
    this.#checkAlive();
    this.#model.checkAlive();
    const { options, solver } = this.#setup;
    this.#setup = this.#apply(options, changes);
    this.#setup.solver.takeOver(solver);
  }

  /** Removes the hook, which gives the pose back to the motion at once. */
  dispose(): void {
    this.#removeHook?.();
    this.#removeHook = null;
  }

  get settings(): readonly unknown[] {
    const target = this.#target;
    return [this.#setup, target, this.#weight, ...(target === null ? [] : (this.#host.describeTarget?.(target) ?? []))];
  }

  restart(): void {
    this.#setup.solver.restart();
  }

  save(): HookState {
    return { ...copyOf(this.#setup.solver.state), weight: this.#weight };
  }

  restore(saved: HookState): void {
    this.#setup.solver.restore(saved);
    if (typeof saved.weight === "number") this.#weight = Math.max(0, Math.min(saved.weight, 1));
  }

  /** Checks everything, then takes the target and the weight, and returns what the other options come to. */
  #apply(present: Setup["options"], changes: GazeDef<Target | null, unknown>): Setup {
    const [model, host] = [this.#model, this.#host];
    const options = mergeOptions(present, changes);
    const bones = findBones(model.skeleton.def.bones, options.bones, (bone) => host.indexOf(bone));
    const settings = readSettings(options, host.defaultSeed, eyeRatioOf(model.skeleton, bones));
    const solver = new GazeSolver(model, bones, settings, host.morphShapes);
    const { target = this.#target, weight = this.#weight } = changes;
    checkWeight("Gaze's weight", weight);
    this.#setTarget(target, bones.head);
    this.#weight = weight;
    return { options, head: bones.head, solver };
  }

  #setTarget(target: Target | null, head: number): void {
    this.#locate = target === null ? NOWHERE : this.#host.createLocator(target, head);
    this.#target = target;
  }

  #checkAlive(): void {
    if (this.isDisposed) throw new Error("This Gaze has been disposed.");
  }
}
