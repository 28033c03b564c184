// A plain description of cloth. Lengths are in the world's units.
import type { Four, Vec3 } from "../support/tuples.js";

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
