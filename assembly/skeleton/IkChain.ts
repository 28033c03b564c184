import { List, Records, newList, newRecords } from "../base/Buffer";
import { Memory } from "../base/memory";
import { Floats, PI, splat } from "../math/floats";
import { cos, sin } from "../math/trig";
import { Vec3, vec3 } from "../math/vec3";

/** The order of Euler angles, from the outermost rotation in. MMD picks the one whose middle angle stays under 90°. */
export enum EulerOrder {
  YXZ,
  ZYX,
  XZY,
}

/** The `hinge` of a link whose limits do not leave exactly one axis free. */
export const NO_HINGE = -1;

/**
 * The deepest nesting of chains, which bounds the recursion. If an effector is the goal of another chain, that is
 * solved first.
 */
export const MAX_NESTING = 8;

/** One bone that an IK chain turns, with its limits. */
@unmanaged
export class IkLink {
  /** The limits (rad) on the link's Euler angles, if `isLimited` is set. */
  lower: Vec3;
  upper: Vec3;
  /** The sines and the cosines of half the lower limit about X, taken as −π at least, and of half the upper. */
  limitSines: Floats;
  limitCosines: Floats;
  bone: i32;
  /** The index in the chain's `spine` from which on the bones move with this link. */
  spineStart: i32;
  /** The sine and cosine of half the largest turn of one iteration. */
  stepSine: f32;
  stepCosine: f32;
  isLimited: bool;
  /** Whether the limits leave no axis free, so that the link never turns. */
  isFixed: bool;
  /** The one axis that the limits leave free, or NO_HINGE. */
  hinge: i32;
  order: EulerOrder;

  /** Sets the largest angle (rad) by which one iteration turns the link. */
  setMaxStep(angle: f32): void {
    const half = splat(max(-PI, min(angle, PI)) / 2);
    this.stepSine = sin(half).x();
    this.stepCosine = cos(half).x();
  }

  /** Limits the link's Euler angles to lie between two bounds, which may be given in either order. */
  setLimits(one: Vec3, other: Vec3): void {
    const lower = one.min(other);
    const upper = one.max(other);
    const widest = lower.abs().max(upper.abs());
    const freeAxes = (widest > splat(0)).bits() & 0b111;
    this.lower = lower;
    this.upper = upper;
    const halves = vec3(max(lower.x(), -PI), upper.x(), 0) * splat(0.5);
    this.limitSines = sin(halves);
    this.limitCosines = cos(halves);
    this.isLimited = true;
    this.isFixed = freeAxes == 0;
    this.hinge = popcnt(freeAxes) == 1 ? ctz(freeAxes) : NO_HINGE;
    if (widest.x() < PI / 2) this.order = EulerOrder.YXZ;
    else this.order = widest.y() < PI / 2 ? EulerOrder.ZYX : EulerOrder.XZY;
  }
}

/** An inverse kinematics chain: links that turn so that the effector bone reaches the goal bone. */
@unmanaged
export class IkChain {
  /** Where the goal was, in model space, as the chain began to be solved. */
  goalPosition: Vec3;
  goal: i32;
  effector: i32;
  iterations: i32;
  /** The share of the solution that the links take: 0 switches the chain off. */
  weight: f32;
  /** Whether every link has a dynamic body, so that physics would overwrite the result. */
  isAllSimulated: bool;
  /** Whether the chain is being solved now, which stops a cycle of nested chains. */
  isBeingSolved: bool;
  /** The links, from the effector towards the root. */
  links: Records<IkLink>;
  /** The links, the effector and the bones between them, parents first. They are all that an iteration must update. */
  spine: List<i32>;
  /** The other bones below a link, parents first, which are updated once at the end. */
  branches: List<i32>;

  static create(goal: i32, effector: i32, iterations: i32): IkChain {
    const chain = Memory.allocate<IkChain>();
    chain.goal = goal;
    chain.effector = effector;
    chain.iterations = iterations;
    chain.weight = 1;
    chain.links = newRecords<IkLink>();
    chain.spine = newList<i32>();
    chain.branches = newList<i32>();
    return chain;
  }

  /** Whether an iteration is in the first half. Only then do hinges keep to their axis, and limits reflect. */
  @inline isEarly(iteration: i32): bool {
    return iteration < this.iterations >> 1;
  }

  release(): void {
    this.links.release();
    this.spine.release();
    this.branches.release();
    Memory.release(this);
  }
}
