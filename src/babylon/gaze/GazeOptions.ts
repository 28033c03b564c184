import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Node } from "@babylonjs/core/node.js";
import type { DeepImmutable } from "@babylonjs/core/types.js";
import type { IMmdRuntimeBone } from "babylon-mmd/esm/Runtime/IMmdRuntimeBone.js";
import type { MmdWorkerModel } from "../model/MmdWorkerModel.js";

/** A point in the scene, a node or camera, another model's face, the pointer, or nothing. It is read in every frame. */
export type GazeTarget = DeepImmutable<Vector3> | Node | MmdWorkerModel | "pointer" | null;

/** How far a part turns to either side, in radians from 0 to π/2. */
export interface GazeLimit {
  readonly yaw?: number;
  readonly pitch?: number;
}

/** One of the model's `runtimeBones`, or its name. */
export type BoneChoice = IMmdRuntimeBone | string;

export interface GazeOptions {
  /** The default is null. */
  readonly target?: GazeTarget;
  /** From 0, the motion alone, to 1, the default. */
  readonly weight?: number;
  readonly limits?: {
    /** On top of the motion. The default is 30° and 15°. */
    readonly upperBody?: GazeLimit;
    /** Head and neck together, from the chest. The default is 75° and 35°. */
    readonly head?: GazeLimit;
    /** Before the model's own eye ratio. The default is 10° and 8°, and up to three times that for a low ratio. */
    readonly eyes?: GazeLimit;
  };
  /**
   * The part of a turn that each bone makes: by default 0, 0.4 and 0.6. A sum above 1 is scaled down, and a sum
   * below 1 leaves the rest to the eyes.
   */
  readonly shares?: { readonly upperBody?: number; readonly neck?: number; readonly head?: number };
  /** The head's time constant in milliseconds; the eyes are three times as quick. The default is 60. */
  readonly smoothing?: number;
  /** About how many milliseconds it takes to reach a new weight, to let go and to take hold. The default is 500. */
  readonly fadeTime?: number;
  /** A target further than this from the chest's front is let go (radians). The default is 100°; π never lets go. */
  readonly releaseAngle?: number;
  /** Small darts of the eyes about the target. The default is true. */
  readonly saccades?: boolean;
  /** True blinks with まばたき if the model has it, and a string names another morph. The default is false. */
  readonly blinks?: boolean | string;
  /** An integer that fixes saccades and blinks. The default is the mesh's `uniqueId`, so a crowd is out of step. */
  readonly seed?: number;
  /** In place of the bones that are found by their usual names. Null leaves one out. */
  readonly bones?: {
    readonly upperBody?: BoneChoice | null;
    readonly neck?: BoneChoice | null;
    readonly head?: BoneChoice;
    readonly bothEyes?: BoneChoice | null;
    readonly leftEye?: BoneChoice | null;
    readonly rightEye?: BoneChoice | null;
  };
}
