// Where a gaze's target is in the scene. A renderer's adapter reads its own objects, and these do the rest.
import { type ReadonlyMat4, vec3 } from "gl-matrix";
import type { Vector } from "../../support/vectors.js";
import type { PoseEditor } from "../hooks/PoseEditor.js";
import { NO_BONE } from "../skeleton/SkeletonDef.js";
import { BoneFrames } from "./BoneFrames.js";
import { type NamedBone, findUsualBone, usualNames } from "./findBones.js";

/**
 * How far along the way from the camera to the face the pointer is taken to be. At the face's own depth, the model
 * would only ever look sideways.
 */
const POINTER_DEPTH = 0.5;

const point = new Float64Array(3);

/** Fills in the target's position in the scene, or returns false if it has none in this frame. */
export type Locator = (result: vec3, editor: PoseEditor) => boolean;

/** The pointer, and the camera through which it points. Matrices are column-major. */
export interface PointerView {
  /** The pointer's place across the viewport, from −1 at the left to 1 at the right. */
  x: number;
  /** The pointer's place up the viewport, from −1 at the bottom to 1 at the top. */
  y: number;
  /** The sign of Z in front of the camera: 1 in a left-handed scene, and −1 in a right-handed one. */
  forward: number;
  sceneToCamera: ReadonlyMat4;
  cameraToScene: ReadonlyMat4;
  projection: ReadonlyMat4;
}

/** Whether a target is a vector. */
export function isPoint(target: object): target is Readonly<Vector> {
  const { x, y, z } = target as Partial<Vector>;
  return [x, y, z].every((part) => typeof part === "number");
}

/** Locates a point of the scene, which is read anew in each frame. */
export function pointLocator(point: Readonly<Vector>): Locator {
  return (result) => {
    result[0] = point.x;
    result[1] = point.y;
    result[2] = point.z;
    return true;
  };
}

/**
 * Locates the point between a model's eyes, or else its head.
 *
 * @param matrices The model's matrices, in model space, which are read anew in each frame.
 * @param readRoot Returns the world matrix that the model's root has now, or undefined once the root is gone.
 */
export function faceLocator(
  bones: readonly NamedBone[],
  matrices: Float32Array,
  readRoot: () => ReadonlyMat4 | undefined,
): Locator {
  const frames = new BoneFrames(matrices);
  const eyes = [findUsualBone(bones, "leftEye"), findUsualBone(bones, "rightEye")];
  const [left, right] = eyes.includes(NO_BONE) ? eyes.fill(findUsualBone(bones, "head")) : eyes;
  if (left === NO_BONE)
    throw new Error(`Gaze's target has no face: no bone is named ${usualNames("head")}. Give a node or a point.`);
  return (result) => {
    const root = readRoot();
    if (!root) return false;
    vec3.lerp(result, frames.positionOf(left, result), frames.positionOf(right, point), 0.5);
    vec3.transformMat4(result, result, root);
    return true;
  };
}

/**
 * Locates the point under the pointer, between the camera and the head.
 *
 * @param readView Returns the pointer and its camera as they are now, or undefined if there is no camera.
 */
export function pointerLocator(head: number, readView: () => Readonly<PointerView> | undefined): Locator {
  return (result, editor) => {
    const view = readView();
    if (!view) return false;
    vec3.transformMat4(point, editor.getWorldPosition(head, point), view.sceneToCamera);
    const z = Math.abs(point[2]) * view.forward * POINTER_DEPTH;
    // This undoes the projection at a known depth, which serves perspective and orthographic cameras alike.
    const m = view.projection;
    const w = m[11] * z + m[15];
    result[0] = (view.x * w - m[8] * z - m[12]) / m[0];
    result[1] = (view.y * w - m[9] * z - m[13]) / m[5];
    result[2] = z;
    vec3.transformMat4(result, result, view.cameraToScene);
    return true;
  };
}
