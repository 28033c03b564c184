// Cyclic coordinate descent with MMD's rules: each link in turn points the effector at the goal.
import { List } from "../base/Buffer";
import { one, splat, zero } from "../math/floats";
import { conjugate, identityQuat, multiply, slerp } from "../math/quat";
import { Vec3, cross, dot, lengthSquared, normalize } from "../math/vec3";
import { evaluateBone } from "./evaluateBone";
import { IkChain, IkLink, MAX_NESTING, NO_HINGE } from "./IkChain";
import { limitRotation } from "./ikLimits";
import { PoseLayer, NO_BONE, Skeleton } from "./Skeleton";

/** The square of the tolerance: an effector has arrived within 1e-4 units, and a link is aligned within 1e-4 rad. */
export const TOLERANCE_SQUARED = <f32>1e-8;

/**
 * Solves the IK chain whose goal is this bone, unless there is none, it is switched off, or physics would overwrite it.
 */
export function solveIkOf(skeleton: Skeleton, layer: PoseLayer, bone: i32, depth: i32 = 0): void {
  const chain = skeleton.bones[bone].chain;
  if (!chain || !isSwitchedOn(skeleton, chain) || chain.isBeingSolved || depth > MAX_NESTING) return;
  chain.isBeingSolved = true;
  finishChain(skeleton, layer, chain, beginChain(skeleton, layer, chain, depth) && iterate(skeleton, layer, chain));
  chain.isBeingSolved = false;
}

/** Whether a chain has any weight, and physics would not overwrite its result. */
export function isSwitchedOn(skeleton: Skeleton, chain: IkChain): bool {
  return chain.weight != 0 && !(chain.isAllSimulated && skeleton.skipsSimulatedChains);
}

/** Takes the goal's position, and the IK turns out of the links. Returns whether the effector has yet to arrive. */
export function beginChain(skeleton: Skeleton, layer: PoseLayer, chain: IkChain, depth: i32): bool {
  const links = chain.links;
  for (let i = 0; i < links.length; i++) layer.locals[links[i].bone].ikRotation = identityQuat();
  chain.goalPosition = layer.matrices[chain.goal].origin;
  evaluateBone(skeleton, layer, chain.effector);
  solveIkOf(skeleton, layer, chain.effector, depth + 1);
  if (hasArrived(layer.matrices[chain.effector].origin, chain.goalPosition)) return false;
  for (let i = links.length - 1; i >= 0; i--) evaluateBone(skeleton, layer, links[i].bone);
  evaluateBone(skeleton, layer, chain.effector);
  return true;
}

/** Runs the iterations of a chain that has begun, which keep its spine up to date. Returns whether any link has turned. */
export function iterate(skeleton: Skeleton, layer: PoseLayer, chain: IkChain): bool {
  const links = chain.links;
  const goal = chain.goalPosition;
  const effector = layer.matrices[chain.effector];
  let hasTurned = false;
  for (let iteration = 0; iteration < chain.iterations && !hasArrived(effector.origin, goal); iteration++) {
    let isStuck = true;
    for (let i = 0; i < links.length; i++) {
      const link = links[i];
      if (link.isFixed || !turnLink(skeleton, layer, link, effector.origin, goal, chain.isEarly(iteration))) continue;
      evaluateAll(skeleton, layer, chain.spine, link.spineStart);
      isStuck = false;
    }
    if (isStuck) break;
    hasTurned = true;
  }
  return hasTurned;
}

/** Leaves the links the chain's `weight` of their turns, and updates the branches. The spine must be up to date. */
export function finishChain(skeleton: Skeleton, layer: PoseLayer, chain: IkChain, hasTurned: bool): void {
  if (hasTurned) evaluateAll(skeleton, layer, chain.branches, 0);
  if (chain.weight >= 1) return;
  for (let i = 0; i < chain.links.length; i++) {
    const local = layer.locals[chain.links[i].bone];
    local.ikRotation = slerp(identityQuat(), local.ikRotation, chain.weight);
  }
  evaluateAll(skeleton, layer, chain.spine, 0);
  evaluateAll(skeleton, layer, chain.branches, 0);
}

export function evaluateAll(skeleton: Skeleton, layer: PoseLayer, bones: List<i32>, start: i32): void {
  for (let i = start; i < bones.length; i++) evaluateBone(skeleton, layer, bones[i]);
}

function hasArrived(effector: Vec3, goal: Vec3): bool {
  return lengthSquared(effector - goal) < TOLERANCE_SQUARED;
}

/**
 * Turns a link so that the effector moves towards the goal. Returns false if the link already points it at the goal.
 */
function turnLink(skeleton: Skeleton, layer: PoseLayer, link: IkLink, effector: Vec3, goal: Vec3, isEarly: bool): bool {
  const pivot = layer.matrices[link.bone].origin;
  const from = normalize(effector - pivot);
  const to = normalize(goal - pivot);
  const modelAxis = cross(from, to);
  if (lengthSquared(modelAxis) < TOLERANCE_SQUARED) return false;

  const parent = skeleton.bones[link.bone].parent;
  let axis = parent == NO_BONE ? modelAxis : layer.matrices[parent].transposedDirection(modelAxis);
  if (isEarly && link.hinge != NO_HINGE) {
    axis = (axis < zero()).choose(-one(), one()) & i32x4.eq(i32x4.splat(link.hinge), i32x4(0, 1, 2, 3));
  } else {
    axis = normalize(axis);
  }

  // Half the chord between two unit vectors is the sine of half their angle.
  const sine = dot(to - from, to - from).sqrt() * splat(0.5);
  const cosine = dot(to + from, to + from).sqrt() * splat(0.5);
  const isTooFar = sine > splat(link.stepSine);
  const turn = (axis * sine.min(splat(link.stepSine))).withW(isTooFar.choose(splat(link.stepCosine), cosine));

  const local = layer.locals[link.bone];
  local.ikRotation = multiply(turn, local.ikRotation);
  if (link.isLimited) {
    const limited = limitRotation(multiply(local.ikRotation, local.rotation), link, isEarly);
    local.ikRotation = multiply(limited, conjugate(local.rotation));
  }
  return true;
}
