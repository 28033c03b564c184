import { Floats, Mask, one, zero } from "../../math/floats";
import { Vec3x4 } from "../../math/Vec3x4";
import { TargetBlock } from "../../protocol/clothRecords";
import { keepWithin } from "./tethers";

/** The targets of four particles, and how far the particles may leave them. */
@unmanaged
export class Guide {
  /** The targets when the step began, and where they are going. */
  start: Vec3x4;
  target: TargetBlock;
  maxDistance: Floats;
  backstop: Floats;

  targetAt(fraction: Floats): Vec3x4 {
    // Exactly the target at the end of a step, so that a pin is where it was put.
    return this.target.position - (this.target.position - this.start) * (one() - fraction);
  }

  /** The maximum distance and the backstop, against the targets this far through the step. */
  limit(position: Vec3x4, fraction: Floats, isFree: Mask): void {
    keepNearTarget(position, this.targetAt(fraction), this.target.normal, this.backstop, this.maxDistance, isFree);
  }
}

/** At most `backstop` behind the target along its normal, and at most `maxDistance` from it. */
export function keepNearTarget(
  position: Vec3x4,
  target: Vec3x4,
  normal: Vec3x4,
  backstop: Floats,
  maxDistance: Floats,
  isFree: Mask,
): void {
  const behind = (target - position).dot(normal) - backstop;
  position.set(position + normal * (behind.max(zero()) & isFree));
  keepWithin(position, target, maxDistance, isFree);
}
