// Forward kinematics of one bone. Its rotation is the product of, outermost first: IK, morph, its own, and the appended
// one.
import { splat, zero } from "../math/floats";
import { Mat4 } from "../math/Mat4";
import { Quat, identityQuat, multiply, normalizeQuat, slerp } from "../math/quat";
import { Vec3, dot, lengthSquared } from "../math/vec3";
import { PoseLayer, NO_BONE, Skeleton, BoneTrait } from "./Skeleton";

/**
 * Puts a bone in the state that a frame starts from. Files may order a bone before its parent or append source, and
 * then this state is what it reads, as under babylon-mmd.
 */
export function resetBone(skeleton: Skeleton, layer: PoseLayer, index: i32): void {
  const traits = skeleton.bones[index].traits;
  const local = layer.locals[index];
  local.ikRotation = identityQuat();
  layer.matrices[index].set(Mat4.identity());
  local.rotation = traits & BoneTrait.AppendsRotation ? identityQuat() : ownRotation(skeleton, index);
  local.shift = traits & BoneTrait.AppendsPosition ? zero() : ownShift(skeleton, index);
}

/** Computes a bone's matrix from its parent's. */
export function evaluateBone(skeleton: Skeleton, layer: PoseLayer, index: i32): void {
  const bone = skeleton.bones[index];
  const local = layer.locals[index];
  const traits = bone.traits;
  if (traits & BoneTrait.Appends) append(skeleton, layer, index);
  const rotation = traits & BoneTrait.IkLink ? multiply(local.ikRotation, local.rotation) : local.rotation;
  const matrix = Mat4.compose(rotation, bone.restOffset + local.shift);
  if (traits & BoneTrait.Scaled) matrix.scale(skeleton.extras[index].scaling);
  if (bone.parent != NO_BONE) matrix.set(layer.matrices[bone.parent] * matrix);
  layer.matrices[index].set(matrix);
}

/** Gives the steps of the schedule from `start` up to `end` their turns in the animated layer, or only the stale ones. */
export function evaluateBones(skeleton: Skeleton, start: i32, end: i32, onlyStale: bool): void {
  const layer = skeleton.animated;
  const steps = skeleton.schedule.steps;
  for (let i = start; i < end; i++) {
    const index = steps[i];
    const bone = skeleton.bones[index];
    if (onlyStale && !bone.isStale) continue;
    if (bone.traits || bone.isUsedEarly || bone.parent == NO_BONE) {
      if (!bone.isUsedEarly) resetBone(skeleton, layer, index);
      evaluateBone(skeleton, layer, index);
      continue;
    }
    // The same for a plain bone. Most of those, such as hair, are not even turned.
    const rotation = skeleton.posed.rotations[index];
    const shift = skeleton.posed.positions[index] - bone.restOffset;
    const offset = bone.restOffset + shift;
    const local = layer.locals[index];
    const matrices = layer.matrices;
    const matrix = matrices[index];
    const parent = matrices[bone.parent];
    local.rotation = rotation;
    local.shift = shift;
    local.ikRotation = identityQuat();
    if (rotation.xyz().any()) matrix.set(parent * Mat4.compose(rotation, offset));
    else matrix.set(Mat4.of(parent.x, parent.y, parent.z, parent.point(offset)));
  }
}

/** A bone's local rotation with its fixed axis and morphs, but without appends and IK. */
export function ownRotation(skeleton: Skeleton, index: i32): Quat {
  const traits = skeleton.bones[index].traits;
  let rotation = skeleton.posed.rotations[index];
  if (traits & BoneTrait.FixedAxis) rotation = aboutAxis(rotation, skeleton.extras[index].fixedAxis);
  return traits & BoneTrait.Morphed ? multiply(skeleton.extras[index].morphRotation, rotation) : rotation;
}

/** A bone's translation from its rest offset with its morphs, but without appends. */
export function ownShift(skeleton: Skeleton, index: i32): Vec3 {
  const bone = skeleton.bones[index];
  const shift = skeleton.posed.positions[index] - bone.restOffset;
  return bone.traits & BoneTrait.Morphed ? shift + skeleton.extras[index].morphPosition : shift;
}

/**
 * A rotation by the same angle about `axis` or its opposite, whichever is nearer to its own. A zero axis allows no
 * turn.
 */
function aboutAxis(rotation: Quat, axis: Vec3): Quat {
  const sine = dot(rotation, rotation).sqrt();
  if (lengthSquared(axis) == 0 || sine.x() == 0) return identityQuat();
  return normalizeQuat((axis * (dot(rotation, axis) < zero()).choose(-sine, sine)).withW(rotation));
}

/** Adds a share of the source's rotation or translation to a bone's own. */
function append(skeleton: Skeleton, layer: PoseLayer, index: i32): void {
  const traits = skeleton.bones[index].traits;
  const extras = skeleton.extras[index];
  const source = layer.locals[extras.appendSource];
  const sourceMatrix = layer.matrices[extras.appendSource];
  const inModelSpace = traits & BoneTrait.AppendsInModelSpace;
  if (traits & BoneTrait.AppendsRotation) {
    const whole = inModelSpace ? sourceMatrix.rotation() : multiply(source.ikRotation, source.rotation);
    const share = extras.appendRatio == 1 ? whole : slerp(identityQuat(), whole, extras.appendRatio);
    layer.locals[index].rotation = multiply(ownRotation(skeleton, index), share);
  }
  if (traits & BoneTrait.AppendsPosition) {
    const whole = inModelSpace ? sourceMatrix.origin - skeleton.bones[extras.appendSource].restPosition : source.shift;
    layer.locals[index].shift = ownShift(skeleton, index) + whole * splat(extras.appendRatio);
  }
}
