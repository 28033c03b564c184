// Plain descriptions of tuned bodies and of cloth. Lengths are in the world's units and angles in radians.
import type { Four, Transform, Vec3 } from "../support/tuples.js";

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

/** Particles and their constraints, as flat arrays. Compliances are inverse stiffnesses. */
export interface ClothDef {
  /** Three numbers for each particle, at rest. The next five arrays have one each. */
  readonly positions: Float32Array;
  /** Zero pins a particle to its target. */
  readonly inverseMasses: Float32Array;
  /** A particle stays within its tether's length of its tether's pin. Any of the limits may be infinite. */
  readonly tetherPins: Int32Array;
  readonly tetherLengths: Float32Array;
  /** It stays within this distance of its target, and at most `backstop` behind that, along the target's normal. */
  readonly maxDistances: Float32Array;
  readonly backstops: Float32Array;
  readonly edges: readonly EdgeDef[];
  readonly hinges: readonly HingeDef[];
  /** Three particles for each face. */
  readonly faces: Uint32Array;
  readonly massPerArea: number;
}

export interface EdgeDef {
  readonly a: number;
  readonly b: number;
  readonly compliance: number;
}

export interface HingeDef {
  readonly particles: Four;
  /** Under these weights, the four positions cancel when the hinge is flat. */
  readonly weights: Four;
  readonly compliance: number;
}

export interface ClothSettings {
  readonly substeps: number;
  /** The rate (1/s) at which velocities decay. */
  readonly damping: number;
  /** The rate (1/s) at which the two ends of an edge take on one velocity. */
  readonly viscosity: number;
  readonly thickness: number;
  readonly friction: number;
  /** Half the density of the air, times the fabric's coefficients. */
  readonly drag: number;
  readonly lift: number;
  /** Zero turns self-collision off. */
  readonly selfDistance: number;
}

/** A shape on a body, which a cloth keeps out of: a core box, which may be a segment or a point, grown by a radius. */
export interface ObstacleDef {
  readonly body: number;
  readonly core: Vec3;
  readonly radius: number;
}
