import type { Bone, Camera, Object3D, Vector2, Vector3 } from "three";
import { BaseGaze } from "../../core/api/BaseGaze.js";
import type { GazeDef } from "../../core/gaze/GazeDef.js";
import { ownGeometryOf } from "../garment/standIns.js";
import type { MmdWorkerModel } from "../model/MmdWorkerModel.js";
import { morphedPositionsOf } from "../morphTargets.js";
import { createLocator } from "./createLocator.js";

/** The pointer, as `Raycaster.setFromCamera` takes it: from −1 to 1 across and up the camera's view. */
export interface PointerTarget {
  readonly pointer: Vector2;
  readonly camera: Camera;
}

/** A point in the scene, an object or camera, another model's face, the pointer, or nothing. It is read in every frame. */
export type GazeTarget = Vector3 | Object3D | MmdWorkerModel | PointerTarget | null;

/** One of the model's `runtimeBones`, or its name. */
export type BoneChoice = Bone | string;

/** How a gaze turns a model, and the first values of its properties. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type -- An interface lists its members in the reference.
export interface GazeOptions extends GazeDef<GazeTarget, BoneChoice> {}

/** Makes a model look at a target, on top of its motion. Physics follows the turned pose, so the hair feels it. */
export class Gaze extends BaseGaze<NonNullable<GazeTarget>, GazeOptions> {
  constructor(model: MmdWorkerModel, options: GazeOptions = {}) {
    super("three.js", model, options, () => ({
      defaultSeed: model.mesh.id,
      createLocator: (target, head) => createLocator(target, model, head),
      morphShapes: (morph) => {
        const geometry = ownGeometryOf(model.mesh);
        const moved = morphedPositionsOf(geometry, morph);
        return moved ? [{ base: geometry.attributes.position.array, moved, ratio: 1 }] : [];
      },
    }));
  }
}
