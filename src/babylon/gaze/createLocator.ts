// Reads each kind of target for the core's locators. Kinds are told by their members, so that no Babylon class is
// imported.
import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { Node } from "@babylonjs/core/node.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { type ReadonlyMat4, mat4 } from "gl-matrix";
import {
  type Locator,
  type PointerView,
  faceLocator,
  isPoint,
  pointLocator,
  pointerLocator,
} from "../../core/gaze/locators.js";
import { TRANSLATION } from "../../core/skeleton/KernelSkeleton.js";
import { describe } from "../../support/checks.js";
import type { MmdWorkerModel } from "../model/MmdWorkerModel.js";
import type { GazeTarget } from "./GazeOptions.js";

/** The pointer's view, which each read fills anew. */
const view: PointerView = {
  x: 0,
  y: 0,
  forward: 1,
  sceneToCamera: mat4.create(),
  cameraToScene: mat4.create(),
  projection: mat4.create(),
};

/** Returns the function that finds a target in each frame, for a model with this head bone. */
export function createLocator(target: NonNullable<GazeTarget>, looker: MmdWorkerModel, head: number): Locator {
  if (target === "pointer") {
    const scene = looker.mesh.getScene();
    return pointerLocator(head, () => readPointerView(scene));
  }
  if (target === looker) throw new RangeError("Gaze's target cannot be the model that looks.");
  if (typeof target === "object") {
    if ("runtimeBones" in target)
      return faceLocator(target.runtimeBones, target.worldTransformMatrices, () => readWorldMatrix(target.mesh));
    if ("computeWorldMatrix" in target) return nodeLocator(target);
    if (isPoint(target)) return pointLocator(target);
  }
  throw new TypeError(
    `Gaze's target must be a Vector3, a node, a camera, a model, "pointer" or null, not ${describe(target)}.`,
  );
}

/** Returns numbers that change whenever the app moves a target. A model of the runtime answers for itself. */
export function describeTarget(target: NonNullable<GazeTarget>, looker: MmdWorkerModel): number[] {
  if (target === "pointer") {
    const view = readPointerView(looker.mesh.getScene());
    return view ? [view.x, view.y, ...Array.from(view.cameraToScene), ...Array.from(view.projection)] : [];
  }
  if ("runtimeBones" in target) return Array.from(readWorldMatrix(target.mesh) ?? []);
  if ("computeWorldMatrix" in target) return Array.from(readWorldMatrix(target) ?? []).slice(TRANSLATION);
  return [target.x, target.y, target.z];
}

function nodeLocator(node: Node): Locator {
  if (node.getClassName() === "Bone")
    throw new TypeError("Gaze's target cannot be a Bone, which has no place in the scene. Attach a node to it.");
  return (result) => {
    const matrix = readWorldMatrix(node);
    if (matrix) mat4.getTranslation(result, matrix);
    return !!matrix;
  };
}

function readPointerView(scene: Scene): PointerView | undefined {
  const camera = scene.cameraToUseForPointers ?? scene.activeCamera;
  if (!camera) return undefined;
  view.cameraToScene = freshWorldMatrix(camera).asArray();
  view.sceneToCamera = camera.getViewMatrix().asArray();
  view.projection = camera.getProjectionMatrix().asArray();
  view.forward = scene.useRightHandedSystem ? -1 : 1;
  view.x = view.y = 0;
  const { pointerX, pointerY } = scene;
  // Babylon reports the corner until the pointer first moves.
  if (pointerX === 0 && pointerY === 0) return view;
  const { viewport } = camera;
  const engine = scene.getEngine();
  const scale = engine.getHardwareScalingLevel();
  view.x = (2 * (pointerX / (scale * engine.getRenderWidth(true)) - viewport.x)) / viewport.width - 1;
  view.y = (2 * (1 - pointerY / (scale * engine.getRenderHeight(true)) - viewport.y)) / viewport.height - 1;
  return view;
}

function readWorldMatrix(node: Node): ReadonlyMat4 | undefined {
  return node.isDisposed() ? undefined : freshWorldMatrix(node).asArray();
}

/** Babylon updates world matrices as it draws, which is after the hooks. Forcing one passes up to the first camera. */
function freshWorldMatrix(node: Node): Matrix {
  let link: Node | null = node;
  while (link && !isCamera(link)) link = link.parent;
  if (link?.parent) freshWorldMatrix(link.parent);
  return node.computeWorldMatrix(true);
}

function isCamera(node: Node): node is Camera {
  return "getViewMatrix" in node && "viewport" in node;
}
