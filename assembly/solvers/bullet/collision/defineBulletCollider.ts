import { BulletProfile } from "../../../body/BulletProfile";
import { Collider, ColliderDef } from "../../../body/Collider";
import { Geometry } from "../../../geometry/Geometry";
import { Shape } from "../../../geometry/Solid";
import { splat } from "../../../math/floats";
import { lengthSquared } from "../../../math/vec3";

/** Bullet's contact breaking threshold, as a share of a shape's bounding radius. */
const BREAKING_THRESHOLD_SHARE = <f32>0.02;

/**
 * Bullet's collision margin (units). Against round shapes a box's edges are rounded by this radius, or by the profile's
 * share of its least half extent if that is less.
 */
const BOX_ROUNDING = <f32>0.04;

/** A box's sharp corner lies this many rounding radii from the corner of its core. */
const SQRT_3 = <f32>1.7320508;

/** Defines a collider of a Bullet body, with the margins that Bullet gives its shape. */
export function defineBulletCollider(
  collider: Collider,
  def: ColliderDef,
  geometry: Geometry | null,
  profile: BulletProfile,
): void {
  const half = def.core;
  const rounding =
    def.shape == Shape.Box
      ? min(BOX_ROUNDING, profile.boxRoundingShare * min(half.x(), min(half.y(), half.z())))
      : <f32>0;
  collider.define(def, geometry, rounding);
  const margin = def.shape == Shape.Capsule ? profile.capsuleMargin : <f32>0;
  collider.breakingThreshold = BREAKING_THRESHOLD_SHARE * sqrt(lengthSquared(half + splat(def.radius + margin)));
  collider.boundsMargin = def.radius + rounding * SQRT_3 + collider.breakingThreshold / 2;
}
