import type { Bone, SkinnedMesh } from "three";
import { BaseGarment, type BaseGarmentOptions, createAll } from "../../core/garment/BaseGarment.js";
import type { Part } from "../../core/parts/Part.js";
import type { PartKind } from "../../core/parts/PartKind.js";
import { type ParsedPmx, describeSoftBodies } from "../../mmd/softBodies.js";
import { MmdWorkerModel } from "../model/MmdWorkerModel.js";
import { ThreeMeshAdapter } from "./ThreeMeshAdapter.js";

/** What a garment is made from, and the first values of its properties. Lengths are in model units. */
export interface GarmentOptions extends BaseGarmentOptions<SkinnedMesh> {
  readonly part?: PartKind | Part<Bone>;
}

/** Part of a model, simulated as cloth in the model's own physics world. It goes when the model does. */
export class Garment extends BaseGarment {
  /** Makes a garment. If it throws, the model is as it was. */
  constructor(model: MmdWorkerModel, options: GarmentOptions) {
    if (!(model instanceof MmdWorkerModel))
      throw new TypeError("A garment needs a model of the MmdWorkerRuntime of yuremono/three.");
    const { rigWorld, rig } = model.core.requirePhysics();
    const meshes = [new ThreeMeshAdapter(model.loaded)];
    super({ rigWorld, rig, parts: model.partList, meshes }, (options ?? {}) as BaseGarmentOptions<object>);
  }

  /**
   * Makes a garment of each soft body in a PMX 2.1 file. If one cannot be made, none is.
   *
   * @param pmx The `pmx` of @moeru/three-mmd's `MMD`. three-stdlib does not read soft bodies.
   * @param options Overrides what the file says, for all of them.
   */
  static fromSoftBodies(model: MmdWorkerModel, pmx: ParsedPmx, options: GarmentOptions = {}): Garment[] {
    return createAll(describeSoftBodies<SkinnedMesh>(pmx), (shape) => new Garment(model, { ...shape, ...options }));
  }
}
