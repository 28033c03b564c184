import { Floats, Mask, one } from "../../math/floats";
import { Vec3x4 } from "../../math/Vec3x4";
import { TargetBlock } from "../../protocol/clothRecords";
import { keepNearTarget } from "../../geometry/particles/limits";

/** The targets of four particles, and how far the particles may leave them. */
@unmanaged
export class MotionConstraint {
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
  applyLimits(position: Vec3x4, fraction: Floats, isFree: Mask): void {
    keepNearTarget(position, this.targetAt(fraction), this.target.normal, this.backstop, this.maxDistance, isFree);
  }
}
