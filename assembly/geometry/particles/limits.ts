// Position projections that limit how far free particles go. The cloth solver and the shown garment both use them.
import { Floats, Mask, TINY, one, splat, zero } from "../../math/floats";
import { Vec3x4 } from "../../math/Vec3x4";

/**
 * Keeps free particles at most `backstop` behind their targets along the normals, and at most `maxDistance` from them.
 */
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

/** Projects the free particles into the ball of `radius` about `center`. */
export function keepWithin(position: Vec3x4, center: Vec3x4, radius: Floats, isFree: Mask): void {
  const offset = position - center;
  const excess = (one() - radius / offset.lengthSquared().max(splat(TINY)).sqrt()).max(zero());
  position.set(position - offset * (excess & isFree));
}
