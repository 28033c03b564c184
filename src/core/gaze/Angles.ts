import type { ReadonlyVec3, quat } from "gl-matrix";

export const DEGREE = Math.PI / 180;

/**
 * Straight above and below, yaw has no meaning and would flip. So a direction counts as at least this far in front
 * for each unit of its height, which alters only those steeper than 73° or well to the side.
 */
const MIN_DEPTH = 0.3;

/**
 * A turn from −Z, the way a model faces, in radians: pitch upwards about X, then yaw about Y. It is a class, since V8 boxes
 * the numbers of every literal with these two names once any such literal has held something else.
 */
export class Angles {
  yaw = 0;
  pitch = 0;
}

/** Finds the angles that look along a direction of any length. Yaw stops at a right angle. */
export function anglesTowards(direction: ReadonlyVec3, result: Angles): Angles {
  const x = direction[0];
  const y = direction[1];
  const z = direction[2];
  result.yaw = Math.atan2(-x, Math.max(-z, MIN_DEPTH * Math.abs(y)));
  result.pitch = Math.atan2(y, Math.sqrt(x * x + z * z));
  return result;
}

/** Finds the quaternion that turns by these angles. */
export function quaternionOf({ yaw, pitch }: Readonly<Angles>, result: quat): quat {
  const sinYaw = Math.sin(yaw / 2);
  const cosYaw = Math.cos(yaw / 2);
  const sinPitch = Math.sin(pitch / 2);
  const cosPitch = Math.cos(pitch / 2);
  result[0] = cosYaw * sinPitch;
  result[1] = sinYaw * cosPitch;
  result[2] = -sinYaw * sinPitch;
  result[3] = cosYaw * cosPitch;
  return result;
}

/** Brings each of the angles within its limit, to either side. */
export function clampAngles(angles: Angles, limit: Readonly<Angles>): void {
  angles.yaw = Math.max(-limit.yaw, Math.min(angles.yaw, limit.yaw));
  angles.pitch = Math.max(-limit.pitch, Math.min(angles.pitch, limit.pitch));
}
