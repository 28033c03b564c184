// Cyclic coordinate descent with MMD's rules: each link in turn points the effector at the goal.
import { one, splat, zero } from "../math/floats";
import { conjugate, identityQuat, multiply, slerp } from "../math/quat";
import { Vec3, cross, dot, lengthSquared, normalize } from "../math/vec3";
import { Evaluate, evaluateBone } from "./evaluateBone";
import { IkChain, IkLink, NO_HINGE } from "./IkChain";
import { limitRotation } from "./ikLimits";
import { PoseLayer, NO_BONE, Skeleton } from "./Skeleton";

/** The square of the tolerance: an effector has arrived within 1e-4 units, and a link is aligned within 1e-4 rad. */
const TOLERANCE_SQUARED = <f32>1e-8;

/**
 * The deepest nesting of chains, which bounds the recursion. If an effector is the goal of another chain, that is
 * solved first.
 */
const MAX_NESTING = 8;

/**
 * Solves the IK chain whose goal is this bone, unless there is none, it is switched off, or physics would overwrite it.
 */
export function solveIkOf(skeleton: Skeleton, layer: PoseLayer, bone: i32, depth: i32 = 0): void {
  const chain = skeleton.bones[bone].chain;
  if (!chain || chain.weight == 0 || chain.isBeingSolved || depth > MAX_NESTING) return;
  if (chain.isAllSimulated && skeleton.skipsSimulatedChains) return;
  chain.isBeingSolved = true;
  solve(skeleton, layer, chain, depth);
  if (chain.weight < 1) weaken(skeleton, layer, chain);
  chain.isBeingSolved = false;
}

/** Takes the links of a solved chain back towards their own rotations, to leave them the chain's `weight` of its turns. */
function weaken(skeleton: Skeleton, layer: PoseLayer, chain: IkChain): void {
  for (let i = 0; i < chain.links.length; i++) {
    const local = layer.locals[chain.links[i].bone];
    local.ikRotation = slerp(identityQuat(), local.ikRotation, chain.weight);
  }
  for (let i = 0; i < chain.spine.length; i++) evaluateBone(skeleton, layer, chain.spine[i]);
  for (let i = 0; i < chain.branches.length; i++) evaluateBone(skeleton, layer, chain.branches[i]);
}

function solve(skeleton: Skeleton, layer: PoseLayer, chain: IkChain, depth: i32): void {
  const links = chain.links;
  for (let i = 0; i < links.length; i++) layer.locals[links[i].bone].ikRotation = identityQuat();
  const goal = layer.matrices[chain.goal].origin;
  const effector = layer.matrices[chain.effector];

  evaluateBone(skeleton, layer, chain.effector);
  solveIkOf(skeleton, layer, chain.effector, depth + 1);
  if (hasArrived(effector.origin, goal)) return;
  for (let i = links.length - 1; i >= 0; i--) evaluateBone(skeleton, layer, links[i].bone);
  evaluateBone(skeleton, layer, chain.effector);

  // Hinges keep to their axis, and limits reflect, only in the first half of the iterations.
  const firstHalf = chain.iterations >> 1;
  let hasTurned = false;
  for (let iteration = 0; iteration < chain.iterations && !hasArrived(effector.origin, goal); iteration++) {
    let isStuck = true;
    for (let i = 0; i < links.length; i++) {
      const link = links[i];
      if (link.isFixed || !turnLink(skeleton, layer, link, effector.origin, goal, iteration < firstHalf)) continue;
      for (let k = link.spineStart; k < chain.spine.length; k++) Evaluate.matrix(skeleton, layer, chain.spine[k]);
      isStuck = false;
    }
    if (isStuck) break;
    hasTurned = true;
  }
  if (hasTurned) for (let i = 0; i < chain.branches.length; i++) evaluateBone(skeleton, layer, chain.branches[i]);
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
