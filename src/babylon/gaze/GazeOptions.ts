import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Node } from "@babylonjs/core/node.js";
import type { DeepImmutable } from "@babylonjs/core/types.js";
import type { IMmdRuntimeBone } from "babylon-mmd/esm/Runtime/IMmdRuntimeBone.js";
import type { GazeDef } from "../../core/gaze/GazeDef.js";
import type { MmdWorkerModel } from "../model/MmdWorkerModel.js";

/** A point in the scene, a node or camera, another model's face, the pointer, or nothing. It is read in every frame. */
export type GazeTarget = DeepImmutable<Vector3> | Node | MmdWorkerModel | "pointer" | null;

/** One of the model's `runtimeBones`, or its name. */
export type BoneChoice = IMmdRuntimeBone | string;

/** How a gaze turns a model, and the first values of its properties. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type -- An interface lists its members in the reference.
export interface GazeOptions extends GazeDef<GazeTarget, BoneChoice> {}
