/** How far some bones turn to either side, in radians from 0 to π/2. */
export interface GazeLimit {
  readonly yaw?: number;
  readonly pitch?: number;
}

/** A gaze's options, with a renderer's own types for a target and for a bone or its name. */
export interface GazeDef<Target, BoneChoice> {
  /** What the model looks at. The default is null. */
  readonly target?: Target;
  /** How much of the gaze shows: from 0, the motion alone, to 1, the default. */
  readonly weight?: number;
  /** How far the upper body, the head and the eyes may turn. */
  readonly limits?: {
    /** The upper body's limit, on top of the motion. The default is 30° and 15°. */
    readonly upperBody?: GazeLimit;
    /** The limit of head and neck together, from the chest. The default is 75° and 35°. */
    readonly head?: GazeLimit;
    /**
     * The eyes' limit, before the model's eye ratio. The default is 10° and 8°, and up to three times that for a low
     * ratio.
     */
    readonly eyes?: GazeLimit;
  };
  /**
   * The share of a turn that each bone makes: by default 0, 0.4 and 0.6. A sum above 1 is scaled down, and a sum
   * below 1 leaves the rest to the eyes.
   */
  readonly shares?: { readonly upperBody?: number; readonly neck?: number; readonly head?: number };
  /** The share of the motion's own nods and shakes that shows on top of the gaze, from 0, the default, to 1. */
  readonly keepMotion?: number;
  /** The head's time constant in milliseconds; the eyes are three times as quick. The default is 60. */
  readonly smoothing?: number;
  /** About how many milliseconds it takes to reach a new weight, to let go and to take hold. The default is 500. */
  readonly fadeTime?: number;
  /** A target further than this from the chest's front is let go (radians). The default is 100°; π never lets go. */
  readonly releaseAngle?: number;
  /** Whether the eyes make small darts about the target. The default is true. */
  readonly saccades?: boolean;
  /** True blinks with まばたき if the model has it, and a string names another morph. The default is false. */
  readonly blinks?: boolean | string;
  /** An integer that fixes saccades and blinks. The default is the mesh's `uniqueId` or `id`, so a crowd is out of step. */
  readonly seed?: number;
  /** Bones to use in place of those that are found by their usual names. Null leaves one out. */
  readonly bones?: {
    readonly upperBody?: BoneChoice | null;
    readonly neck?: BoneChoice | null;
    readonly head?: BoneChoice;
    readonly bothEyes?: BoneChoice | null;
    readonly leftEye?: BoneChoice | null;
    readonly rightEye?: BoneChoice | null;
  };
}
