import { GazeController } from "../../core/gaze/GazeController.js";
import { describe } from "../../support/checks.js";
import { neverProxy } from "../../support/reactivity.js";
import type { MmdWorkerModel } from "../model/MmdWorkerModel.js";
import type { MorphController } from "../model/MorphController.js";
import type { RuntimeBone } from "../model/RuntimeBone.js";
import { createLocator, describeTarget } from "./createLocator.js";
import type { GazeOptions, GazeTarget } from "./GazeOptions.js";

/** Makes a model look at a target, on top of its motion. Physics follows the turned pose, so the hair feels it. */
export class Gaze {
  static {
    neverProxy(this);
  }

  readonly #controller: GazeController<NonNullable<GazeTarget>>;

  constructor(model: MmdWorkerModel, options: GazeOptions = {}) {
    if (typeof model?.addPostSwapHook !== "function")
      throw new TypeError(`Gaze needs a model from MmdWorkerRuntime's createMmdModel, not ${describe(model)}.`);
    this.#controller = new GazeController(model.core, options, {
      defaultSeed: model.mesh.uniqueId,
      indexOf: (bone) => model.runtimeBones.indexOf(bone as RuntimeBone),
      createLocator: (target, head) => createLocator(target, model, head),
      describeTarget: (target) => describeTarget(target, model),
      morphShapes: (morph) => (model.morph as MorphController).shapesOf(morph),
    });
  }

  /**
   * What the model looks at. While it is null, disposed, not finite or behind the model, the gaze eases back to the
   * motion.
   */
  get target(): GazeTarget {
    return this.#controller.target;
  }

  set target(target: GazeTarget) {
    this.#controller.target = target;
  }

  /** How much of the gaze shows: from 0, the motion alone, to 1. The pose fades to a new value. */
  get weight(): number {
    return this.#controller.weight;
  }

  set weight(weight: number) {
    this.#controller.weight = weight;
  }

  get isDisposed(): boolean {
    return this.#controller.isDisposed;
  }

  /**
   * Changes the options that are given, and keeps the others. `target`, `weight` and `keepMotion` fade to their new
   * values; the rest apply at once. If it throws, nothing has changed.
   */
  set(options: GazeOptions): void {
    this.#controller.set(options);
  }

  /** Gives the pose back to the motion at once. To ease out, set `weight` to 0 first. */
  dispose(): void {
    this.#controller.dispose();
  }
}
