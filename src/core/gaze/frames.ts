// Directions between model space and a bone's own frame, straight from its matrix. No bone stands for model space.
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { RuntimeBone } from "../../babylon/model/RuntimeBone.js";

/** Keeps the direction but not the length, if the bone is scaled. */
export function intoFrame(bone: RuntimeBone | null, direction: Vector3, result: Vector3): Vector3 {
  if (!bone) return result.copyFrom(direction);
  const m = bone.worldMatrix;
  const { x, y, z } = direction;
  return result.set(m[0] * x + m[1] * y + m[2] * z, m[4] * x + m[5] * y + m[6] * z, m[8] * x + m[9] * y + m[10] * z);
}

export function outOfFrame(bone: RuntimeBone | null, direction: Vector3, result: Vector3): Vector3 {
  if (!bone) return result.copyFrom(direction);
  const m = bone.worldMatrix;
  const { x, y, z } = direction;
  return result.set(m[0] * x + m[4] * y + m[8] * z, m[1] * x + m[5] * y + m[9] * z, m[2] * x + m[6] * y + m[10] * z);
}

/** In model space. */
export function positionOf({ worldMatrix: m }: RuntimeBone, result: Vector3): Vector3 {
  return result.set(m[12], m[13], m[14]);
}
