// A skeleton's frame: `beginPose`, any overrides, `solvePose`, `showPose` and `finishPose`, in that order.
import { Memory } from "../base/memory";
import { splat, zero } from "../math/floats";
import { conjugate, identityQuat, multiply, normalizeQuat, slerp } from "../math/quat";
import { vec3, vec4 } from "../math/vec3";
import { evaluateBone, evaluateBones, ownRotation, ownShift, resetBone } from "./evaluateBone";
import { PoseLayer, NO_BONE, Skeleton, BoneTrait } from "./Skeleton";
import { schedulePose } from "./schedulePose";
import { solveIkOf } from "./solveIk";
import { solveChains } from "./solveLimbs";

/** Starts a frame from the `input` pose, which ends the last frame's overrides. */
export function beginPose(skeleton: Skeleton): void {
  skeleton.posed.rotations.copyFrom(skeleton.input.rotations);
  skeleton.posed.positions.copyFrom(skeleton.input.positions);
  skeleton.isUnsolved = true;
}

/** Overrides a bone's local rotation for this frame. */
export function overrideRotation(skeleton: Skeleton, bone: i32, x: f32, y: f32, z: f32, w: f32): void {
  skeleton.posed.rotations[bone] = vec4(x, y, z, w);
  markStale(skeleton, bone);
}

/** Overrides a bone's local position for this frame. */
export function overridePosition(skeleton: Skeleton, bone: i32, x: f32, y: f32, z: f32): void {
  skeleton.posed.positions[bone] = vec3(x, y, z);
  markStale(skeleton, bone);
}

/** Overrides the local rotation so that the bone, morphs and appends included, has this one in model space. */
export function overrideModelRotation(
  skeleton: Skeleton,
  inShownLayer: bool,
  bone: i32,
  x: f32,
  y: f32,
  z: f32,
  w: f32,
): void {
  const layer = skeleton.layer(inShownLayer);
  const local = layer.locals[bone];
  const parent = skeleton.bones[bone].parent;
  let outer = multiply(local.ikRotation, skeleton.extras[bone].morphRotation);
  if (parent != NO_BONE) outer = multiply(layer.matrices[parent].rotation(), outer);
  const appended = multiply(conjugate(ownRotation(skeleton, bone)), skeleton.animated.locals[bone].rotation);
  skeleton.posed.rotations[bone] = normalizeQuat(
    multiply(conjugate(outer), multiply(vec4(x, y, z, w), conjugate(appended))),
  );
  markStale(skeleton, bone);
}

/** Overrides the local position so that the bone has this one in model space. */
export function overrideModelPosition(skeleton: Skeleton, inShownLayer: bool, bone: i32, x: f32, y: f32, z: f32): void {
  const matrices = skeleton.layer(inShownLayer).matrices;
  const parent = skeleton.bones[bone].parent;
  const move = vec3(x, y, z) - matrices[bone].origin;
  skeleton.posed.positions[bone] += (parent == NO_BONE ? move : matrices[parent].inverseDirection(move)).xyz();
  markStale(skeleton, bone);
}

/** Marks a bone and all that depend on it as stale. The list of stale bones doubles as the queue of the search. */
export function markStale(skeleton: Skeleton, bone: i32): void {
  if (skeleton.isUnsolved || skeleton.bones[bone].isStale) return;
  const stale = skeleton.staleBones;
  skeleton.bones[bone].isStale = true;
  stale.push(bone);
  for (let next = stale.length - 1; next < stale.length; next++) {
    const end = skeleton.dependentStarts[stale[next] + 1];
    for (let i = skeleton.dependentStarts[stale[next]]; i < end; i++) {
      const dependent = skeleton.dependents[i];
      if (skeleton.bones[dependent].isStale) continue;
      skeleton.bones[dependent].isStale = true;
      stale.push(dependent);
    }
  }
}

/** Brings the animated layer up to date: all of it the first time in a frame, then only what overrides affect. */
export function solvePose(skeleton: Skeleton): void {
  if (!skeleton.isUnsolved && skeleton.staleBones.length == 0) return;
  runSchedule(skeleton);
  clearStale(skeleton);
}

/** Takes new overrides into both layers of a finished pose, unless they move a bone that hangs on physics. */
export function amendPose(skeleton: Skeleton): bool {
  const stale = skeleton.staleBones;
  for (let i = 0; i < stale.length; i++) if (skeleton.bones[stale[i]].hangsOnPhysics) return false;
  runSchedule(skeleton);
  for (let i = 0; i < stale.length; i++) {
    Memory.copy(skeleton.shown.locals[stale[i]], skeleton.animated.locals[stale[i]]);
    skeleton.shown.matrices[stale[i]].set(skeleton.animated.matrices[stale[i]]);
  }
  clearStale(skeleton);
  return true;
}

function runSchedule(skeleton: Skeleton): void {
  const schedule = skeleton.schedule;
  const onlyStale = !skeleton.isUnsolved;
  skeleton.version++;
  if (schedule.stageEnds.length == 0) schedulePose(skeleton);
  for (let i = 0; i < schedule.earlyBones.length; i++) {
    const bone = schedule.earlyBones[i];
    if (!onlyStale || skeleton.bones[bone].isStale) resetBone(skeleton, skeleton.animated, bone);
  }
  for (let stage = 0, start = 0; stage < schedule.stageEnds.length; start = schedule.stageEnds[stage++]) {
    if (stage & 1) solveChains(skeleton, start, schedule.stageEnds[stage], onlyStale);
    else evaluateBones(skeleton, start, schedule.stageEnds[stage], onlyStale);
  }
}

function clearStale(skeleton: Skeleton): void {
  const stale = skeleton.staleBones;
  for (let i = 0; i < stale.length; i++) skeleton.bones[stale[i]].isStale = false;
  stale.clear();
  skeleton.isUnsolved = false;
}

/** Notes that a script has written to the animated layer's matrices. */
export function noteMatricesWritten(skeleton: Skeleton): void {
  skeleton.version++;
}

/** Starts the shown layer from the animated one, once that is up to date. Rigs then place their simulated bones in it. */
export function showPose(skeleton: Skeleton): void {
  solvePose(skeleton);
  skeleton.shown.locals.copyFrom(skeleton.animated.locals);
  skeleton.shown.matrices.copyFrom(skeleton.animated.matrices);
}

/**
 * Completes the shown layer once its simulated bones are placed: evaluates their `followers`, then the after-physics
 * bones.
 */
export function finishPose(skeleton: Skeleton): void {
  const layer = skeleton.shown;
  for (let i = 0; i < skeleton.followers.length; i++) {
    const entry = skeleton.followers[i];
    if (entry >= 0) evaluateBone(skeleton, layer, entry);
    else deriveLocal(skeleton, layer, ~entry);
  }
  const order = skeleton.afterPhysics;
  for (let i = 0; i < order.length; i++) {
    // A chain that was solved before physics may have turned this bone.
    const ikRotation = layer.locals[order[i]].ikRotation;
    resetBone(skeleton, layer, order[i]);
    layer.locals[order[i]].ikRotation = ikRotation;
  }
  for (let i = 0; i < order.length; i++) {
    evaluateBone(skeleton, layer, order[i]);
    solveIkOf(skeleton, layer, order[i]);
  }
}

/** Works out a simulated bone's local motion from its matrix, for the bones that append from it. */
function deriveLocal(skeleton: Skeleton, layer: PoseLayer, index: i32): void {
  const bone = skeleton.bones[index];
  const matrix = layer.matrices[index];
  const local = layer.locals[index];
  local.ikRotation = identityQuat();
  local.rotation = matrix.rotation();
  local.shift = matrix.origin - bone.restOffset;
  if (bone.parent == NO_BONE) return;
  const parent = layer.matrices[bone.parent];
  local.rotation = multiply(conjugate(parent.rotation()), local.rotation);
  local.shift = parent.inverseDirection(matrix.origin - parent.origin) - bone.restOffset;
}

/** Evaluates one bone again from its input and its parent's matrix, for `RuntimeBone.updateWorldMatrix`. */
export function reevaluateBone(skeleton: Skeleton, inShownLayer: bool, bone: i32, solvesIk: bool): void {
  const layer = skeleton.layer(inShownLayer);
  skeleton.version++;
  skeleton.posed.rotations[bone] = skeleton.input.rotations[bone];
  skeleton.posed.positions[bone] = skeleton.input.positions[bone];
  layer.locals[bone].rotation = ownRotation(skeleton, bone);
  layer.locals[bone].shift = ownShift(skeleton, bone);
  evaluateBone(skeleton, layer, bone);
  if (solvesIk) solveIkOf(skeleton, layer, bone);
}

export function setMorphWeight(skeleton: Skeleton, morph: i32, weight: f32): void {
  skeleton.morphWeights[morph] = weight;
}

/** Sums up the bone morphs at their present weights. Each blends from the result so far, as in babylon-mmd. */
export function applyBoneMorphs(skeleton: Skeleton): void {
  const parts = skeleton.boneMorphs;
  for (let i = 0; i < parts.length; i++) {
    const bone = parts[i].bone;
    skeleton.extras[bone].morphRotation = identityQuat();
    skeleton.extras[bone].morphPosition = zero();
    skeleton.setTrait(bone, BoneTrait.Morphed, false);
    markStale(skeleton, bone);
  }
  for (let i = 0; i < parts.length; i++) {
    const part = parts[i];
    const weight = skeleton.morphWeights[part.morph] * part.ratio;
    if (weight == 0) continue;
    const extras = skeleton.extras[part.bone];
    extras.morphRotation = slerp(extras.morphRotation, part.rotation, weight);
    extras.morphPosition += part.position * splat(weight);
    skeleton.setTrait(part.bone, BoneTrait.Morphed, true);
  }
}
