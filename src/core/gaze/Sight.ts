import type { vec3 } from "gl-matrix";

/**
 * What one frame knows of the target, in model space. It passes from the upper body to the head to the eyes, and each
 * takes its own turn out of the points. So all of them work on the motion's matrices, and nothing is evaluated twice.
 */
export class Sight {
  /** The point that the face looks from. */
  readonly origin: vec3 = new Float64Array(3);
  readonly target: vec3 = new Float64Array(3);
  /** The last frame's target, which tells a target that moves from a model that moves. */
  readonly previousTarget: vec3 = new Float64Array(3);
  /** The point that the eyes are on, which trails the target by a little. */
  readonly focus: vec3 = new Float64Array(3);
  /**
   * Whether a target is looked at. Without one the points mean nothing, and the bones hold their angles as they fade.
   */
  hasTarget = false;
  /** Whether the target has been taken up in this frame. */
  isTargetNew = false;
  /** Whether the last frame showed nothing of the gaze, so that the bones may start at their goals. */
  wasIdle = true;
  /** The gaze's weight as far as it has faded, from 0 to 1. */
  strength = 0;
  /** The share of the head's turn in the motion that shows on top, as far as that has faded. */
  keepMotion = 0;
  /** The length of this frame (ms). */
  deltaTime = 0;
}
