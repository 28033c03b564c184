// Plain descriptions of Bullet bodies. Lengths are in the world's units and angles in radians.
import type { Transform, Vec3 } from "../support/tuples.js";
import type { PrimitiveDef } from "./shapes.js";

export interface BulletBodyDef {
  /** Zero makes the body kinematic. */
  readonly mass: number;
  /** Principal moments about the body's own axes. */
  readonly inertia: Vec3;
  /** The share of its speed that the body loses in a second, from 0 to 1. */
  readonly linearDamping: number;
  readonly angularDamping: number;
}

export interface BulletColliderDef {
  /** Each of the shape's sizes must be above zero. */
  readonly shape: PrimitiveDef;
  /** A contact's friction is the product of its two colliders' values, and so is its restitution. */
  readonly friction: number;
  readonly restitution: number;
  /** Two colliders meet if each one's mask shares a bit with the other's groups. */
  readonly groups: number;
  readonly mask: number;
}

/** An axis is locked where lower = upper, and free where lower > upper. */
export interface BulletAxesDef {
  readonly lower: Vec3;
  readonly upper: Vec3;
  readonly stiffness: Vec3;
}

export interface BulletJointDef {
  /** The joint's frame, relative to each of its bodies. */
  readonly frameA: Transform;
  readonly frameB: Transform;
  readonly linear: BulletAxesDef;
  /** As in Bullet, turning B by +φ about an axis gives the angle −φ. */
  readonly angular: BulletAxesDef;
  /** The half angles, about Y and Z, of an elliptic cone that keeps B's X axis. It overrules the limits about those. */
  readonly cone?: Vec3;
  /** The speeds that three motors aim for, and their greatest force or torque: along X, about X and about Z. */
  readonly motorSpeed?: Vec3;
  readonly motorForce?: Vec3;
  /** Bullet's "use offset for constraint frame". */
  readonly usesFrameOffset: boolean;
}
