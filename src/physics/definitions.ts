// Plain descriptions of what a world holds. Lengths are in the world's units and angles in radians.
import type { Transform, Vec3 } from "../support/tuples.js";

export type Shape =
  | { readonly kind: "sphere"; readonly radius: number }
  | { readonly kind: "box"; readonly halfExtents: Vec3 }
  /** Along Y. The length lies between the centres of the caps. */
  | { readonly kind: "capsule"; readonly radius: number; readonly length: number };

export interface BodyDef {
  /** Zero makes the body kinematic. */
  readonly mass: number;
  /** Principal moments about the body's own axes. */
  readonly inertia: Vec3;
  /** The share of its speed that the body loses in a second, from 0 to 1. */
  readonly linearDamping: number;
  readonly angularDamping: number;
}

export interface ColliderDef {
  /** Every size must be above zero. */
  readonly shape: Shape;
  /** A contact uses the product of its two colliders' values, of both of these. */
  readonly friction: number;
  readonly restitution: number;
  /** Two colliders meet if each one's mask shares a bit with the other's groups. */
  readonly groups: number;
  readonly mask: number;
}

/** An axis is locked where lower = upper, and free where lower > upper. */
export interface AxesDef {
  readonly lower: Vec3;
  readonly upper: Vec3;
  readonly stiffness: Vec3;
}

export interface JointDef {
  /** The joint's frame in each body's. */
  readonly frameA: Transform;
  readonly frameB: Transform;
  readonly linear: AxesDef;
  /** As in Bullet, turning B by +φ about an axis gives the angle −φ. */
  readonly angular: AxesDef;
  /** Bullet's "use offset for constraint frame". */
  readonly usesFrameOffset: boolean;
}

export interface WorldSettings {
  /** Seconds. */
  readonly timeStep: number;
  readonly iterations: number;
  readonly gravity: Vec3;
}

export interface BodyState extends Transform {
  readonly linearVelocity: Vec3;
  readonly angularVelocity: Vec3;
}
