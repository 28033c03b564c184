// Where each kind of target is in the scene. Kinds are told by their members, so that no Babylon class is imported.
import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { type Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Node } from "@babylonjs/core/node.js";
import type { MmdWorkerModel } from "../model/MmdWorkerModel.js";
import type { Pose } from "../Pose.js";
import type { RuntimeBone } from "../model/RuntimeBone.js";
import { describe } from "../../support/options.js";
import { findUsualBone, usualNames } from "../../core/gaze/findBones.js";
import { positionOf } from "../../core/gaze/frames.js";
import type { GazeTarget } from "./GazeOptions.js";

/**
 * How far from the camera to the face the pointer is taken to be. At the face's own depth, the model would only ever
 * look sideways.
 */
const POINTER_DEPTH = 0.5;

const point = new Vector3();

/** Fills in a position in the scene, or returns false if there is none now. */
export type Locator = (result: Vector3, pose: Pose) => boolean;

export function createLocator(target: GazeTarget, looker: MmdWorkerModel, head: RuntimeBone): Locator {
  if (target === null) return () => false;
  if (target === "pointer") return pointerLocator(looker, head);
  if (target === looker) throw new RangeError("Gaze's target cannot be the model that looks.");
  if (typeof target === "object") {
    if ("runtimeBones" in target) return faceLocator(target);
    if ("computeWorldMatrix" in target) return nodeLocator(target);
    if ([target.x, target.y, target.z].every((part) => typeof part === "number"))
      return (result) => {
        result.set(target.x, target.y, target.z);
        return true;
      };
  }
  throw new TypeError(
    `Gaze's target must be a Vector3, a node, a camera, a model, "pointer" or null, not ${describe(target)}.`,
  );
}

function nodeLocator(node: Node): Locator {
  if (node.getClassName() === "Bone")
    throw new TypeError("Gaze's target cannot be a Bone, which has no place in the scene. Attach a node to it.");
  return (result) => {
    if (node.isDisposed()) return false;
    freshWorldMatrix(node).getTranslationToRef(result);
    return true;
  };
}

/** Between the eyes, or else the head. */
function faceLocator({ mesh, runtimeBones }: MmdWorkerModel): Locator {
  const leftEye = findUsualBone(runtimeBones, "leftEye");
  const rightEye = findUsualBone(runtimeBones, "rightEye");
  const head = findUsualBone(runtimeBones, "head");
  const [left, right] = leftEye && rightEye ? [leftEye, rightEye] : [head, head];
  if (!left || !right)
    throw new Error(`Gaze's target has no face: no bone is named ${usualNames("head")}. Give a node or a point.`);
  return (result) => {
    if (mesh.isDisposed()) return false;
    positionOf(left, result).addInPlace(positionOf(right, point)).scaleInPlace(0.5);
    Vector3.TransformCoordinatesToRef(result, freshWorldMatrix(mesh), result);
    return true;
  };
}

function pointerLocator({ mesh }: MmdWorkerModel, head: RuntimeBone): Locator {
  const scene = mesh.getScene();
  const engine = scene.getEngine();
  return (result, pose) => {
    const camera = scene.cameraToUseForPointers ?? scene.activeCamera;
    if (!camera) return false;
    const toScene = freshWorldMatrix(camera);
    Vector3.TransformCoordinatesToRef(pose.getWorldPosition(head, point), camera.getViewMatrix(), point);
    const z = Math.abs(point.z) * (scene.useRightHandedSystem ? -POINTER_DEPTH : POINTER_DEPTH);

    // From −1 to 1 across the viewport. Babylon reports the corner until the pointer first moves.
    const { pointerX, pointerY } = scene;
    const { viewport } = camera;
    const scale = engine.getHardwareScalingLevel();
    const isUnknown = pointerX === 0 && pointerY === 0;
    const x = isUnknown
      ? 0
      : (2 * (pointerX / (scale * engine.getRenderWidth(true)) - viewport.x)) / viewport.width - 1;
    const y = isUnknown
      ? 0
      : (2 * (1 - pointerY / (scale * engine.getRenderHeight(true)) - viewport.y)) / viewport.height - 1;

    // The projection undone at a known depth, which serves perspective and orthographic cameras alike.
    const { m } = camera.getProjectionMatrix();
    const w = m[11] * z + m[15];
    result.set((x * w - m[8] * z - m[12]) / m[0], (y * w - m[9] * z - m[13]) / m[5], z);
    Vector3.TransformCoordinatesToRef(result, toScene, result);
    return true;
  };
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
