// The iterations of solveIk.ts for up to four limbs at once, a limb to a lane. A limb is a chain like a leg: each link is
// the parent of the one before, nothing in it is scaled, and a link is free or a knee.
//
// Such a chain needs no matrix while it turns. The goal is taken down from the top link into each link's parent's frame,
// and the effector is taken up from the bottom one as the links turn.
import { Memory } from "../base/memory";
import { Floats, Mask, PI, TINY, one, splat, zero } from "../math/floats";
import { conjugate, dotQuat, multiply } from "../math/quat";
import { Quatx4 } from "../math/Quatx4";
import { lengthsSquared } from "../math/vec3";
import { Vec3x4 } from "../math/Vec3x4";
import { HalfAngles } from "./HalfAngles";
import { EulerOrder, IkChain, IkLink } from "./IkChain";
import { BoneTrait, NO_BONE, Skeleton } from "./Skeleton";
import { TOLERANCE_SQUARED, beginChain, evaluateAll, finishChain, isSwitchedOn, iterate, solveIkOf } from "./solveIk";

const MAX_LINKS = 4;

/** How far a squared length may be from 1 for a rotation, or an axis, to count as unscaled. A leg then errs by 1e-4 units. */
const UNIT_TOLERANCE = <f32>1e-5;

/** Half a turn (rad), as files round it. */
const MAX_KNEE_LIMIT = <f32>3.142;

/** One link of each of four limbs. Vectors are in the frame of the link's parent. */
@unmanaged
class Linkx4 {
  /** The whole local rotation, IK's turns included. */
  rotation: Quatx4;
  offset: Vec3x4;
  /** From the link to the goal. */
  toGoal: Vec3x4;
  /** The largest turn of one iteration, and a knee's limits. */
  step: HalfAngles;
  lower: HalfAngles;
  upper: HalfAngles;
  /** 1 or 0. */
  isOpenBelow: Floats;
  hasTurned: Mask;
}

@unmanaged
class Limbs {
  /** The goals in the frames of the top links' parents, and the effectors in those of the bottom links. */
  goal: Vec3x4;
  effector: Vec3x4;
}

const LIMBS = memory.data(offsetof<Limbs>(), 16);
const LINKS = memory.data(MAX_LINKS * offsetof<Linkx4>(), 16);
const CHAINS = memory.data(4 * sizeof<usize>(), 16);

/** Solves the chains of the schedule's steps from `start` up to `end`, or only the stale ones. They must share no bone. */
export function solveChains(skeleton: Skeleton, start: i32, end: i32, onlyStale: bool): void {
  const layer = skeleton.animated;
  let count = 0;
  for (let i = start; i < end; i++) {
    const goal = skeleton.bones[skeleton.schedule.steps[i]];
    const chain = changetype<IkChain>(goal.chain);
    if ((onlyStale && !goal.isStale) || !isSwitchedOn(skeleton, chain)) continue;
    if (skeleton.bones[chain.effector].chain) solveIkOf(skeleton, layer, chain.goal);
    else if (!beginChain(skeleton, layer, chain, 0)) finishChain(skeleton, layer, chain, false);
    else if (!isLimb(skeleton, chain)) finishChain(skeleton, layer, chain, iterate(skeleton, layer, chain));
    else {
      if (count == 4 || (count > 0 && !areAlike(chainAt(0), chain))) {
        solveLimbs(skeleton, count);
        count = 0;
      }
      loadLimb(skeleton, chain, count++);
    }
  }
  if (count > 0) solveLimbs(skeleton, count);
}

function chainAt(lane: i32): IkChain {
  return load<IkChain>(CHAINS + <usize>lane * sizeof<usize>());
}

function linkAt(index: i32): Linkx4 {
  return Memory.after(changetype<Linkx4>(LINKS), index);
}

function isLimb(skeleton: Skeleton, chain: IkChain): bool {
  let below = skeleton.bones[chain.effector];
  if (chain.links.length == 0 || chain.links.length > MAX_LINKS || below.traits & BoneTrait.Appends) return false;
  for (let i = 0; i < chain.links.length; i++) {
    const link = chain.links[i];
    if (below.parent != link.bone || (link.isLimited && !isKnee(link))) return false;
    below = skeleton.bones[link.bone];
    const rotation = skeleton.animated.locals[link.bone].rotation;
    if (below.traits & (BoneTrait.Appends | BoneTrait.Scaled) || !areNearOne(dotQuat(rotation, rotation))) return false;
  }
  if (below.parent == NO_BONE) return true;
  const base = skeleton.animated.matrices[below.parent];
  return areNearOne(lengthsSquared(base.x, base.y, base.z, base.z));
}

/** Whether a link is a hinge about X, with that for its innermost Euler angle, and with limits that `HalfAngles` can take. */
function isKnee(link: IkLink): bool {
  const isInRange = abs(link.upper.x()) < MAX_KNEE_LIMIT && (link.lower.x() > -MAX_KNEE_LIMIT || isOpenBelow(link));
  return link.hinge == 0 && link.order == EulerOrder.ZYX && isInRange;
}

/** Whether no angle, even one mirrored at the upper limit, can pass the lower. So it is with a PMD's −180, read as radians. */
function isOpenBelow(link: IkLink): bool {
  return link.lower.x() <= min(-PI, 2 * link.upper.x() - PI);
}

function areNearOne(values: Floats): bool {
  return ((values - one()).abs() < splat(UNIT_TOLERANCE)).bits() == 0b1111;
}

/** Whether two limbs take the same path through the iterations. */
function areAlike(a: IkChain, b: IkChain): bool {
  if (a.iterations != b.iterations || a.links.length != b.links.length) return false;
  for (let i = 0; i < a.links.length; i++) if (a.links[i].isLimited != b.links[i].isLimited) return false;
  return true;
}

/** Puts a limb that has begun into a lane. */
function loadLimb(skeleton: Skeleton, chain: IkChain, lane: i32): void {
  const layer = skeleton.animated;
  const limbs = changetype<Limbs>(LIMBS);
  const base = skeleton.bones[chain.links[chain.links.length - 1].bone].parent;
  let goal = chain.goalPosition;
  if (base != NO_BONE) goal = layer.matrices[base].inverseDirection(goal - layer.matrices[base].origin);
  store<IkChain>(CHAINS + <usize>lane * sizeof<usize>(), chain);
  limbs.goal.setLane(lane, goal);
  limbs.effector.setLane(lane, skeleton.bones[chain.effector].restOffset + layer.locals[chain.effector].shift);
  for (let i = 0; i < chain.links.length; i++) {
    const link = chain.links[i];
    const local = layer.locals[link.bone];
    const lanes = linkAt(i);
    lanes.rotation.vector.setLane(lane, local.rotation);
    lanes.rotation.w = lanes.rotation.w.withLane(lane, local.rotation.w());
    lanes.offset.setLane(lane, skeleton.bones[link.bone].restOffset + local.shift);
    lanes.step.setLane(lane, link.stepSine, link.stepCosine);
    lanes.lower.setLane(lane, link.limitSines.x(), link.limitCosines.x());
    lanes.upper.setLane(lane, link.limitSines.y(), link.limitCosines.y());
    lanes.isOpenBelow = lanes.isOpenBelow.withLane(lane, f32(isOpenBelow(link)));
    lanes.hasTurned = zero();
  }
}

/** Solves and finishes the limbs in the first `count` lanes. */
function solveLimbs(skeleton: Skeleton, count: i32): void {
  const layer = skeleton.animated;
  iterateLimbs(chainAt(0), i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(count)));
  for (let lane = 0; lane < count; lane++) {
    const chain = chainAt(lane);
    let hasTurned = false;
    for (let i = 0; i < chain.links.length; i++) {
      const lanes = linkAt(i);
      if (!((lanes.hasTurned.bits() >> lane) & 1)) continue;
      const local = layer.locals[chain.links[i].bone];
      const rotation = lanes.rotation.vector.lane(lane).withW(lanes.rotation.w.spread(lane));
      local.ikRotation = multiply(rotation, conjugate(local.rotation));
      hasTurned = true;
    }
    if (hasTurned) evaluateAll(skeleton, layer, chain.spine, 0);
    finishChain(skeleton, layer, chain, hasTurned);
  }
}

/** @param shape Any of the limbs. */
function iterateLimbs(shape: IkChain, isActive: Mask): void {
  const limbs = changetype<Limbs>(LIMBS);
  const top = shape.links.length - 1;
  const effector = Vec3x4.zero();
  let hasTurned = isActive;
  // The first round turns nothing, and only finds the effectors.
  for (let iteration = -1; iteration < shape.iterations && isActive.any(); iteration++) {
    linkAt(top).toGoal = limbs.goal - linkAt(top).offset;
    for (let i = top; i > 0; i--)
      linkAt(i - 1).toGoal = linkAt(i).rotation.conjugate().rotate(linkAt(i).toGoal) - linkAt(i - 1).offset;
    effector.set(limbs.effector);
    for (let i = 0; i <= top; i++) {
      const link = linkAt(i);
      if (iteration >= 0)
        hasTurned |= turnLink(link, effector, isActive, shape.links[i].isLimited, shape.isEarly(iteration));
      effector.set(link.rotation.rotate(effector) + link.offset);
    }
    isActive &= hasTurned & ((effector - limbs.goal).lengthSquared() >= splat(TOLERANCE_SQUARED));
    hasTurned = zero();
  }
}

/**
 * Turns a link so that the effectors, given in its own frame, move towards the goals. Returns the lanes that have turned.
 *
 * The turn from a to b is the quaternion (a × b, |a| |b| + a · b), normalised.
 */
function turnLink(link: Linkx4, effector: Vec3x4, isActive: Mask, isKnee: bool, isEarly: bool): Mask {
  const from = link.rotation.rotate(effector);
  const across = from.cross(link.toGoal);
  const acrossSquared = across.lengthSquared();
  const lengthsSquared = from.lengthSquared() * link.toGoal.lengthSquared();
  const turns = isActive & (acrossSquared > lengthsSquared * splat(TOLERANCE_SQUARED));
  const along = lengthsSquared.sqrt() + from.dot(link.toGoal);
  const acrossLength = acrossSquared.max(splat(TINY)).sqrt();
  const scale = one() / (acrossSquared + along * along).max(splat(TINY)).sqrt();
  const sine = (acrossLength * scale).min(link.step.sine);
  const cosine = (acrossLength * scale > link.step.sine).choose(link.step.cosine, along * scale);
  const turn = Quatx4.of(across * (one() / acrossLength) * sine, cosine);
  if (isKnee && isEarly) turn.vector = Vec3x4.of((across.x < zero()).choose(-sine, sine), zero(), zero());

  const turned = turn * link.rotation;
  if (isKnee) {
    const v = turned.vector;
    const angle = HalfAngles.of(v.y * v.z + v.x * turned.w, splat(0.5) - v.x * v.x - v.y * v.y);
    const limited = angle.limitedTo(link.lower, link.upper, link.isOpenBelow > zero(), isEarly);
    turned.set(Quatx4.of(Vec3x4.of(limited.sine, zero(), zero()), limited.cosine));
  }
  link.rotation = Quatx4.choose(turns, turned, link.rotation);
  link.hasTurned |= turns;
  return turns;
}
