// What a cloth is made from. Lengths are in the world's units, and compliances are inverse stiffnesses.
import { Memory } from "../base/memory";
import { Vec3, Vec4 } from "../math/vec3";
import { Vec3x4 } from "../math/Vec3x4";

@unmanaged
export class ParticleDef {
  /** At rest. */
  position: Vec3;
  /** Zero pins the particle to its target. */
  inverseMass: f32;
  /** It stays within `tetherLength` of this pin. */
  tetherPin: i32;
  tetherLength: f32;
  /** It stays within this distance of its target, */
  maxDistance: f32;
  /** and at most this far behind the target along the target's normal. */
  backstop: f32;
}

@unmanaged
export class EdgeDef {
  a: i32;
  b: i32;
  compliance: f32;
}

@unmanaged
export class HingeDef {
  /** Four particle indices, and the weights under which their positions cancel when the hinge is flat. */
  particles: v128;
  weights: Vec4;
  compliance: f32;
}

@unmanaged
export class Face {
  a: i32;
  b: i32;
  c: i32;
}

/** The head of a cloth's description. Its particles, edges, hinges and faces follow it, in that order. */
@value
export class ClothDef {
  particleCount: i32;
  edgeCount: i32;
  hingeCount: i32;
  faceCount: i32;
  massPerArea: f32;
  /** Reports name it by this. */
  tag: i32;

  get particles(): ParticleDef {
    return changetype<ParticleDef>(Memory.after<ClothDef>(this, 1));
  }

  get edges(): EdgeDef {
    return changetype<EdgeDef>(Memory.after(this.particles, this.particleCount));
  }

  get hinges(): HingeDef {
    return changetype<HingeDef>(Memory.after(this.edges, this.edgeCount));
  }

  get faces(): Face {
    return changetype<Face>(Memory.after(this.hinges, this.hingeCount));
  }
}

@value
export class ClothSettings {
  /** The velocity of the air. */
  wind: Vec3;
  substeps: i32;
  /** The rate (1/s) at which velocities decay. */
  damping: f32;
  /** The rate (1/s) at which the two ends of an edge take on one velocity. */
  viscosity: f32;
  /** How far particles keep from obstacles. */
  thickness: f32;
  friction: f32;
  /** Half the density of the air, times the fabric's coefficients. */
  drag: f32;
  lift: f32;
  /** How far particles keep from each other; zero turns self-collision off. */
  selfDistance: f32;
  /** The height of the ground, or −∞. */
  ground: f32;
}

/** The pose that four particles are pinned or limited to. */
@value
export class TargetBlock {
  position: Vec3x4;
  normal: Vec3x4;
}

/** What a client reads back of four particles. */
@unmanaged
export class ResultBlock {
  position: Vec3x4;
  velocity: Vec3x4;
  target: Vec3x4;
}

/** A shape on a body: a core box grown by a radius. */
@unmanaged
export class ObstacleDef {
  /** The core's half extents, and the radius. */
  size: Vec4;
  body: i32;
}
