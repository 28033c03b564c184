import { Floats, Mask, one } from "../../math/floats";
import { Vec3x4 } from "../../math/Vec3x4";
import { TargetBlock } from "../../protocol/clothRecords";
import { keepNearTarget } from "../../geometry/particles/limits";

/** The motion constraints of four particles: their animated targets, and how far they may leave them. */
@unmanaged
export class MotionConstraint {
  /** The targets' positions when the step began. */
  start: Vec3x4;
  /** The targets' positions and normals at the end of the step. */
  target: TargetBlock;
  /** How far each particle may be from its target. */
  maxDistance: Floats;
  /** How far each particle may be behind its target, along the target's normal. */
  backstop: Floats;

  targetAt(fraction: Floats): Vec3x4 {
    // This form gives exactly the target at the end of a step, so that a pin is where it was put.
    return this.target.position - (this.target.position - this.start) * (one() - fraction);
  }

  /** Applies the maximum distance and the backstop, against the targets at this fraction of the step. */
  applyLimits(position: Vec3x4, fraction: Floats, isFree: Mask): void {
    keepNearTarget(position, this.targetAt(fraction), this.target.normal, this.backstop, this.maxDistance, isFree);
  }
}
