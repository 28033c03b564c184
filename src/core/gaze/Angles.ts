import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";

export const DEGREE = Math.PI / 180;

/**
 * Straight above and below, yaw has no meaning and would flip. So a direction counts as at least this far in front
 * for each unit of its height, which alters only those steeper than 73° or well to the side.
 */
const MIN_DEPTH = 0.3;

/** A turn from −Z, the way a model faces, in radians: pitch upwards about X, then yaw about Y. */
export interface Angles {
  yaw: number;
  pitch: number;
}

/** The angles that look along a direction of any length. Yaw stops at a right angle. */
export function anglesTowards({ x, y, z }: Vector3, result: Angles): Angles {
  result.yaw = Math.atan2(-x, Math.max(-z, MIN_DEPTH * Math.abs(y)));
  result.pitch = Math.atan2(y, Math.sqrt(x * x + z * z));
  return result;
}

export function clamp(angle: number, limit: number): number {
  return Math.max(-limit, Math.min(angle, limit));
}
