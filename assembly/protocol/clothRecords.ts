// What a cloth is made from. Lengths are in the world's units, and compliances are inverse stiffnesses.
import { Memory } from "../base/memory";
import { Floats, Ints } from "../math/floats";
import { TaperedCapsule } from "../math/TaperedCapsule";
import { Vec3, Vec4 } from "../math/vec3";
import { Vec3x4 } from "../math/Vec3x4";

@shared
@unmanaged
export class ParticleDef {
  /** The rest position. */
  position: Vec3;
  /** The unit normal at rest, which only a cloth with capsules needs. */
  normal: Vec3;
  /** Zero pins the particle to its target. */
  inverseMass: f32;
  /** The particle stays within `tetherLength` of this pinned particle. Each of the three limits may be infinite. */
  tetherPin: i32;
  tetherLength: f32;
  /** How far the particle may leave its target. */
  maxDistance: f32;
  /** How far the particle may go behind its target, along the target's normal. */
  backstop: f32;
  /** The spring that pulls the particle to its target, per unit of mass (1/s² and 1/s). */
  shapeStiffness: f32;
  shapeDamping: f32;
  /** How much the rest shape around the particle is that of the targets, and not the modelled one. */
  shapeShare: f32;
  /** How far the particle keeps from capsules, where the rest pose has room for that. */
  margin: f32;
  /** 1 if the target's normal points away from the body under the cloth, and −1 if it points at that body. */
  facing: f32;
}

/** A distance constraint between two particles. */
@shared
@unmanaged
export class EdgeDef {
  a: i32;
  b: i32;
  compliance: f32;
}

/** A bending constraint across an edge. */
@shared
@unmanaged
export class HingeDef {
  particles: Ints;
  /** Under these weights, the four positions cancel when the hinge is flat. */
  weights: Vec4;
  compliance: f32;
}

/** A triangle of particles, on which the air acts. */
@shared
@unmanaged
export class Face {
  a: i32;
  b: i32;
  c: i32;
}

/** A part of the body under a garment. Its pose comes with the targets. */
@shared
@unmanaged
export class CapsuleDef {
  /** In the cloth's rest pose. */
  rest: TaperedCapsule;
  /** The bone that moves the capsule. The solver has no use for it. */
  bone: i32;
  /** The fastest that it pushes cloth, which may be infinite. */
  pushSpeed: f32;
  /** The cloth is worn over the capsule. */
  isCovered: bool;
}

/** The head of a cloth's description. Its particles, edges, hinges, faces, capsules and insets follow it, in that order. */
@shared
@value
export class ClothDef {
  particleCount: i32;
  edgeCount: i32;
  hingeCount: i32;
  faceCount: i32;
  capsuleCount: i32;
  /** Each capsule's relief has this many rows and columns. */
  reliefSize: i32;
  massPerArea: f32;
  /** Contacts with capsules are made this far ahead of a touch. */
  contactMargin: f32;
  /** Up to this distance from their targets, the particles' springs have their full stiffness. */
  shapeReach: f32;
  /** The number by which reports name the cloth. */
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

  get capsules(): CapsuleDef {
    return changetype<CapsuleDef>(Memory.after(this.faces, this.faceCount));
  }

  /** The address of the floats of the capsules' reliefs. */
  get insets(): usize {
    return changetype<usize>(Memory.after(this.capsules, this.capsuleCount));
  }
}

@shared
@value
export class ClothSettings {
  /** The velocity of the air. */
  wind: Vec3;
  /** Where a hand leads the particle `held`, which is −1 while none is. */
  hand: Vec3;
  held: i32;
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

/** The pose that four particles are pinned or limited to. In a command, the capsules' poses follow the last block. */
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

/**
 * For each of four particles, a plane that stands for a prop or another model. At a time t after the results, the
 * particle must have moved at least speed · t − gap along the normal. A particle that has no plane has zeros.
 */
@unmanaged
export class ContactPlanes {
  normal: Vec3x4;
  speed: Floats;
  gap: Floats;
}

@shared
@unmanaged
export class WornParticle {
  /** At rest, the normal that points away from the wearer. */
  outward: Vec3;
  /** How far the layers and trimmings that the particle carries stand out from it, and how far they lie under it. */
  height: f32;
  depth: f32;
}

@shared
@unmanaged
export class WearerBody {
  id: i32;
  /** The body swings the garment's skinned pose. The cloth stands in for it, so no other garment meets it. */
  isReplaced: bool;
}

/** The head of what makes a cloth a garment. A WornParticle for each particle follows it, and then the wearer's bodies. */
@shared
@unmanaged
export class WearerDef {
  /** Any number that the garments of one model share, and no others. */
  wearer: i32;
  particleCount: i32;
  bodyCount: i32;
  /** Whether the dynamic bodies that the garment meets feel it. */
  pushesBodies: bool;

  @inline get particles(): WornParticle {
    return changetype<WornParticle>(Memory.after<WearerDef>(this, 1));
  }

  @inline get bodies(): WearerBody {
    return changetype<WearerBody>(Memory.after(this.particles, this.particleCount));
  }
}

/** A shape on a body: a core box grown by a radius. */
@shared
@unmanaged
export class ObstacleDef {
  /** The half extents of the core, which may be a segment or a point. */
  core: Vec3;
  radius: f32;
  body: i32;
}

/** The head of a list of cloth ids, which take this many steps with this much more damping (1/s). */
@shared
@unmanaged
export class ClothPreRoll {
  steps: i32;
  damping: f32;
  count: i32;

  @inline cloth(index: i32): i32 {
    return load<i32>(changetype<usize>(Memory.after<ClothPreRoll>(this, 1)) + index * sizeof<i32>());
  }

  has(cloth: i32): bool {
    for (let i = 0; i < this.count; i++) if (this.cloth(i) == cloth) return true;
    return false;
  }
}

/** The head of a list of ObstacleDefs. */
@shared
@unmanaged
export class ObstacleList {
  count: i32;

  @inline get first(): ObstacleDef {
    return changetype<ObstacleDef>(Memory.after<ObstacleList>(this, 1));
  }
}
