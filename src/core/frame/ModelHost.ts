import type { BodyStateFilter } from "../rig/ModelPhysics.js";
import type { InputPose } from "../skeleton/InputPose.js";
import type { MorphWeights } from "../skeleton/MorphWeights.js";
import type { SavedBone } from "./savedModel.js";

/**
 * The renderer's side of one model. A frame calls it for the whole model at once, and never for a single bone. Axes
 * are MMD's, so the host of a right-handed renderer converts what it reads and writes.
 */
export interface ModelHost extends BodyStateFilter {
  /**
   * Where the core puts the pose: 16 floats for each bone, in model space, column-major. What the app writes here
   * between `beforePhysics` and `afterPhysics` counts as animated.
   */
  readonly matrices: Float32Array;
  /** Whether the host gets `matrices` only through the model's `PoseEvaluator`, which then fills them only if it does. */
  readonly readsMatricesOnDemand?: boolean;

  /** Returns the world matrix that the model's root has now: 16 floats, column-major. */
  readRoot(): ArrayLike<number>;
  /** Animate phase: copies the local transforms that the app has changed into the model's `InputPose`. */
  readBones(): void;
  /** Animate phase: copies the rest positions that the app has changed, among bones that a clip moves. */
  readRestPositions?(bones: Int32Array): void;
  /** Before composing: copies the after-physics bones again, each followed by `InputPose.applyNow`. */
  readAfterPhysicsBones?(): void;
  /**
   * Shows the model's `MorphWeights` on its meshes and materials. The finish phase calls it, and the animate phase may.
   */
  writeMorphs(): void;
  /** Finish phase: `matrices` hold the frame's final pose, which the renderer is to draw. */
  writePose(): void;

  /** Returns the local transforms of the renderer's bones. Those at rest may be left out. */
  saveBones(): SavedBone[];
  /** Gives the renderer's bones these local transforms, and puts all others at rest. */
  restoreBones(saved: readonly SavedBone[]): void;
  /** Gives the model back to the renderer. The core's model is still usable during the call. */
  dispose(): void;
}

/** Makes a model's host from the two things that it fills and reads. It may throw, and the model is then not made. */
export type ModelHostFactory = (input: InputPose, morphs: MorphWeights) => ModelHost;
