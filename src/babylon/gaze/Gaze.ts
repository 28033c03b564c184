import { BaseGaze } from "../../core/api/BaseGaze.js";
import type { MmdWorkerModel } from "../model/MmdWorkerModel.js";
import type { MorphController } from "../model/MorphController.js";
import { createLocator, describeTarget } from "./createLocator.js";
import type { GazeOptions, GazeTarget } from "./GazeOptions.js";

/** Makes a model look at a target, on top of its motion. Physics follows the turned pose, so the hair feels it. */
export class Gaze extends BaseGaze<NonNullable<GazeTarget>, GazeOptions> {
  constructor(model: MmdWorkerModel, options: GazeOptions = {}) {
    super("Babylon.js", model, options, () => ({
      defaultSeed: model.mesh.uniqueId,
      createLocator: (target, head) => createLocator(target, model, head),
      describeTarget: (target) => describeTarget(target, model),
      morphShapes: (morph) => (model.morph as MorphController).shapesOf(morph),
    }));
  }
}
