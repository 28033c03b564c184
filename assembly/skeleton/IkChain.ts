import { List, Records, newList, newRecords } from "../base/Buffer";
import { Memory } from "../base/memory";
import { PI, splat } from "../math/floats";
import { cos, sin } from "../math/trig";
import { Vec3 } from "../math/vec3";

/** Which rotation is outermost, middle and innermost. MMD picks the one whose middle angle stays under 90°. */
export enum EulerOrder {
  YXZ,
  ZYX,
  XZY,
}

export const NO_HINGE = -1;

@unmanaged
export class IkLink {
  lower: Vec3;
  upper: Vec3;
  bone: i32;
  /** Where in the chain's spine the bones that this link moves begin. */
  spineStart: i32;
  /** The sine and cosine of half the largest turn of one iteration. */
  stepSine: f32;
  stepCosine: f32;
  isLimited: bool;
  isFixed: bool;
  /** The one axis that the limits leave free, or NO_HINGE. */
  hinge: i32;
  order: EulerOrder;

  setMaxStep(angle: f32): void {
    const half = splat(max(-PI, min(angle, PI)) / 2);
    this.stepSine = sin(half).x();
    this.stepCosine = cos(half).x();
  }

  setLimits(one: Vec3, other: Vec3): void {
    const lower = one.min(other);
    const upper = one.max(other);
    const widest = lower.abs().max(upper.abs());
    const freeAxes = (widest > splat(0)).bits() & 0b111;
    this.lower = lower;
    this.upper = upper;
    this.isLimited = true;
    this.isFixed = freeAxes == 0;
    this.hinge = popcnt(freeAxes) == 1 ? ctz(freeAxes) : NO_HINGE;
    if (widest.x() < PI / 2) this.order = EulerOrder.YXZ;
    else this.order = widest.y() < PI / 2 ? EulerOrder.ZYX : EulerOrder.XZY;
  }
}

/** Links that turn so that the effector reaches the goal bone. */
@unmanaged
export class IkChain {
  goal: i32;
  effector: i32;
  iterations: i32;
  isEnabled: bool;
  /** Every link carries a dynamic body, so physics would overwrite the result. */
  isAllSimulated: bool;
  isBeingSolved: bool;
  /** From the effector outwards. */
  links: Records<IkLink>;
  /** The links, the effector and the bones between them, parents first: all that an iteration must update. */
  spine: List<i32>;
  /** The other bones below a link, parents first, which are updated once at the end. */
  branches: List<i32>;

  static create(goal: i32, effector: i32, iterations: i32): IkChain {
    const chain = Memory.allocate<IkChain>();
    chain.goal = goal;
    chain.effector = effector;
    chain.iterations = iterations;
    chain.isEnabled = true;
    chain.links = newRecords<IkLink>();
    chain.spine = newList<i32>();
    chain.branches = newList<i32>();
    return chain;
  }

  release(): void {
    this.links.release();
    this.spine.release();
    this.branches.release();
    Memory.release(this);
  }
}
