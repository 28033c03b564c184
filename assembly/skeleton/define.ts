// How scripts describe a skeleton to the kernel, and find its arrays. Every index must be in range.
import { List } from "../base/Buffer";
import { one } from "../math/floats";
import { normalize, vec3, vec4 } from "../math/vec3";
import { IkChain, NO_HINGE } from "./IkChain";
import { Skeleton, BoneTrait } from "./Skeleton";

export function createSkeleton(boneCount: i32, morphCount: i32): Skeleton {
  return Skeleton.create(boneCount, morphCount);
}

export function releaseSkeleton(skeleton: Skeleton): void {
  skeleton.release();
}

/** Sets a bone's parent and its rest position: first relative to the parent, and then in model space. */
export function defineBone(
  skeleton: Skeleton,
  bone: i32,
  parent: i32,
  offsetX: f32,
  offsetY: f32,
  offsetZ: f32,
  x: f32,
  y: f32,
  z: f32,
): void {
  const offset = vec3(offsetX, offsetY, offsetZ);
  skeleton.bones[bone].parent = parent;
  skeleton.bones[bone].restOffset = offset;
  skeleton.bones[bone].restPosition = vec3(x, y, z);
  skeleton.input.positions[bone] = offset;
}

/** Lets a bone turn only about this axis. */
export function defineFixedAxis(skeleton: Skeleton, bone: i32, x: f32, y: f32, z: f32): void {
  skeleton.extras[bone].fixedAxis = normalize(vec3(x, y, z));
  skeleton.setTrait(bone, BoneTrait.FixedAxis, true);
}

/** Has a bone append `ratio` of the rotation, the translation or both of its `source`. */
export function defineAppend(
  skeleton: Skeleton,
  bone: i32,
  source: i32,
  ratio: f32,
  rotation: bool,
  position: bool,
  inModelSpace: bool,
): void {
  skeleton.extras[bone].appendSource = source;
  skeleton.extras[bone].appendRatio = ratio;
  skeleton.setTrait(bone, BoneTrait.AppendsRotation, rotation);
  skeleton.setTrait(bone, BoneTrait.AppendsPosition, position);
  skeleton.setTrait(bone, BoneTrait.AppendsInModelSpace, inModelSpace);
}

/** Creates the IK chain whose goal is the bone `goal`. The skeleton owns the chain. */
export function defineIkChain(
  skeleton: Skeleton,
  goal: i32,
  effector: i32,
  iterations: i32,
  isAllSimulated: bool,
): IkChain {
  const chain = IkChain.create(goal, effector, iterations);
  chain.isAllSimulated = isAllSimulated;
  skeleton.bones[goal].chain = chain;
  return chain;
}

/** Adds the next link towards the root. One iteration turns it by at most `maxStep` radians. */
export function defineIkLink(skeleton: Skeleton, chain: IkChain, bone: i32, spineStart: i32, maxStep: f32): void {
  const link = chain.links.appendZeroed();
  link.bone = bone;
  link.spineStart = spineStart;
  link.hinge = NO_HINGE;
  link.setMaxStep(maxStep);
  skeleton.setTrait(bone, BoneTrait.IkLink, true);
}

/** Limits the Euler angles (rad) of the chain's link that was defined last. */
export function limitIkLink(
  chain: IkChain,
  lowerX: f32,
  lowerY: f32,
  lowerZ: f32,
  upperX: f32,
  upperY: f32,
  upperZ: f32,
): void {
  chain.links[chain.links.length - 1].setLimits(vec3(lowerX, lowerY, lowerZ), vec3(upperX, upperY, upperZ));
}

/** Adds a bone's translation and rotation to a morph, whose weight is multiplied by `ratio` for them. */
export function defineBoneMorph(
  skeleton: Skeleton,
  morph: i32,
  ratio: f32,
  bone: i32,
  x: f32,
  y: f32,
  z: f32,
  qx: f32,
  qy: f32,
  qz: f32,
  qw: f32,
): void {
  const part = skeleton.boneMorphs.append();
  part.morph = morph;
  part.ratio = ratio;
  part.bone = bone;
  part.position = vec3(x, y, z);
  part.rotation = vec4(qx, qy, qz, qw);
}

// Each of these sizes a list of indices and returns its address, for the caller to fill.

export function reserveOrder(skeleton: Skeleton, afterPhysics: bool, count: i32): usize {
  return reserve(afterPhysics ? skeleton.afterPhysics : skeleton.beforePhysics, count);
}

export function reserveDependents(skeleton: Skeleton, count: i32): usize {
  return reserve(skeleton.dependents, count);
}

export function reserveDependentStarts(skeleton: Skeleton, count: i32): usize {
  return reserve(skeleton.dependentStarts, count);
}

export function reserveFollowers(skeleton: Skeleton, count: i32): usize {
  return reserve(skeleton.followers, count);
}

export function reserveSpine(chain: IkChain, count: i32): usize {
  return reserve(chain.spine, count);
}

export function reserveBranches(chain: IkChain, count: i32): usize {
  return reserve(chain.branches, count);
}

function reserve(list: List<i32>, count: i32): usize {
  list.resize(count);
  return list.data;
}

export function setScaling(skeleton: Skeleton, bone: i32, x: f32, y: f32, z: f32): void {
  const scaling = vec4(x, y, z, 1);
  skeleton.extras[bone].scaling = scaling;
  skeleton.setTrait(bone, BoneTrait.Scaled, scaling.equals(one()).bits() != 0b1111);
}

export function setHangsOnPhysics(skeleton: Skeleton, bone: i32, hangs: bool): void {
  skeleton.bones[bone].hangsOnPhysics = hangs;
}

export function setIkWeight(chain: IkChain, weight: f32): void {
  chain.weight = weight;
}

export function skipSimulatedIkChains(skeleton: Skeleton, skips: bool): void {
  skeleton.skipsSimulatedChains = skips;
}

/** The address of the local rotations, four floats for each bone: the `posed` ones, or else the `input` ones. */
export function rotationsAddress(skeleton: Skeleton, posed: bool): usize {
  return (posed ? skeleton.posed : skeleton.input).rotations.data;
}

/** The address of the local positions, four floats for each bone: the `posed` ones, or else the `input` ones. */
export function positionsAddress(skeleton: Skeleton, posed: bool): usize {
  return (posed ? skeleton.posed : skeleton.input).positions.data;
}

/**
 * The address of the model-space matrices, sixteen floats for each bone: the `shown` ones, or else the `animated` ones.
 */
export function matricesAddress(skeleton: Skeleton, shown: bool): usize {
  return skeleton.layer(shown).matrices.data;
}
