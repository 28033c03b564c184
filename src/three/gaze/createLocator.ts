// Reads each kind of target for the core's locators.
import { mat4 } from "gl-matrix";
import type { Camera, Object3D } from "three";
import {
  type Locator,
  type PointerView,
  faceLocator,
  isPoint,
  pointLocator,
  pointerLocator,
} from "../../core/gaze/locators.js";
import { describe } from "../../support/checks.js";
import { MmdWorkerModel } from "../model/MmdWorkerModel.js";
import type { SkinnedMeshHost } from "../model/SkinnedMeshHost.js";
import type { GazeTarget, PointerTarget } from "./Gaze.js";

/** Returns the function that finds a target in each frame, for a model with this head bone. */
export function createLocator(target: NonNullable<GazeTarget>, looker: MmdWorkerModel, head: number): Locator {
  if (target === looker) throw new RangeError("Gaze's target cannot be the model that looks.");
  if (target instanceof MmdWorkerModel) {
    const { core } = target;
    const host = core.host as SkinnedMeshHost;
    return faceLocator(core.skeleton.def.bones, host.matrices, () => (core.isDisposed ? undefined : host.readRoot()));
  }
  if (typeof target === "object") {
    if ("isObject3D" in target) return objectLocator(target);
    if (isPointer(target)) return pointerLocator(head, viewReader(target));
    if (isPoint(target)) return pointLocator(target);
  }
  throw new TypeError(
    `Gaze's target must be a Vector3, an Object3D, a model, { pointer, camera } or null, not ${describe(target)}.`,
  );
}

function isPointer(target: object): target is PointerTarget {
  const { pointer, camera } = target as Partial<PointerTarget>;
  return typeof pointer?.x === "number" && !!(camera as Partial<Camera> | undefined)?.isCamera;
}

function objectLocator(object: Object3D): Locator {
  return (result) => {
    // three.js updates world matrices as it draws, which is after the hooks.
    object.updateWorldMatrix(true, false);
    mat4.getTranslation(result, object.matrixWorld.elements);
    return true;
  };
}

function viewReader(target: PointerTarget): () => PointerView {
  const none = mat4.create();
  const view: PointerView = { x: 0, y: 0, forward: -1, sceneToCamera: none, cameraToScene: none, projection: none };
  return () => {
    const { pointer, camera } = target;
    camera.updateWorldMatrix(true, false);
    view.x = pointer.x;
    view.y = pointer.y;
    view.sceneToCamera = camera.matrixWorldInverse.elements;
    view.cameraToScene = camera.matrixWorld.elements;
    view.projection = camera.projectionMatrix.elements;
    return view;
  };
}
