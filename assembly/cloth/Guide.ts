import { Floats, Mask, TINY, one, splat, zero } from "../math/floats";
import { Vec3x4 } from "../math/Vec3x4";
import { TargetBlock } from "./definitions";
import { IndexQuad, Points } from "./Particles";

/** What drives and limits four particles, apart from their neighbours and obstacles. */
@unmanaged
export class Guide {
  velocity: Vec3x4;
  /** Of gravity and the air, for this step. */
  acceleration: Vec3x4;
  /** The targets when the step began, and where they are going. */
  start: Vec3x4;
  target: TargetBlock;
  tetherPins: IndexQuad;
  tetherLength: Floats;
  maxDistance: Floats;
  backstop: Floats;

  targetAt(fraction: Floats): Vec3x4 {
    // Exactly the target at the end of a step, so that a pin is where it was put.
    return this.target.position - (this.target.position - this.start) * (one() - fraction);
  }

  /**
   * Tethers: a particle is no farther from its pin than it is through the cloth (Kim et al., Long Range Attachments,
   * 2012). One projection does what many passes over the edges would.
   */
  tether(position: Vec3x4, points: Points, isFree: Mask): void {
    keepWithin(position, points.pick(this.tetherPins), this.tetherLength, isFree);
  }

  /** The maximum distance and the backstop, against the targets this far through the step. */
  limit(position: Vec3x4, fraction: Floats, isFree: Mask): void {
    const target = this.targetAt(fraction);
    const normal = this.target.normal;
    const behind = (target - position).dot(normal) - this.backstop;
    position.set(position + normal * (behind.max(zero()) & isFree));
    keepWithin(position, target, this.maxDistance, isFree);
  }
}

function keepWithin(position: Vec3x4, center: Vec3x4, radius: Floats, isFree: Mask): void {
  const offset = position - center;
  const excess = (one() - radius / offset.lengthSquared().max(splat(TINY)).sqrt()).max(zero());
  position.set(position - offset * (excess & isFree));
}
