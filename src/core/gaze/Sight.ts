import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";

/**
 * What one frame knows of the target, in model space. It passes from the upper body to the head to the eyes, and each
 * part takes its own turn out of the points. So all of them work on the motion's matrices, and nothing is solved twice.
 */
export class Sight {
  /** Where the face looks from. */
  readonly origin = new Vector3();
  readonly target = new Vector3();
  /** The last frame's target, which tells a target that moves from a body that moves. */
  readonly previous = new Vector3();
  /** The point that the eyes are on, which trails the target by a little. */
  readonly focus = new Vector3();
  /** Without a target the points mean nothing, and the parts hold their angles while they fade. */
  hasTarget = false;
  /** There was no target in the last frame. */
  isNew = false;
  /** Nothing of the gaze showed in the last frame, so the parts may start at their goals. */
  wasIdle = true;
  /** The faded weight. */
  strength = 0;
  /** In milliseconds. */
  deltaTime = 0;
}
