// Ray casts against one solid. Each is computed in the solid's frame.
import { highest, splat, zero } from "../math/floats";
import { Vec3, Vec4, dot, lengthSquared, normalize, vec3, vec4 } from "../math/vec3";
import { Vec3x4 } from "../math/Vec3x4";
import { ArgMax, Polytope } from "./Polytope";
import { Shape, Solid } from "./Solid";
import { polytopeOf } from "./scratchPolytopes";

export { sweep } from "./sweep";

const MISS = vec4(0, 0, 0, Infinity);

/**
 * The outward normal where a ray of unit direction first enters a solid, with the distance in the fourth lane. The
 * distance is Infinity if the ray misses or starts inside. A mesh's normal faces the ray's origin.
 */
export function castRay(solid: Solid, origin: Vec3, direction: Vec3, maxDistance: f32): Vec4 {
  const from = solid.frame.transposedDirection(origin - solid.frame.origin);
  const along = solid.frame.transposedDirection(direction);
  let hit = MISS;
  if (solid.isRound) {
    hit = castOnRound(solid.size.y(), solid.size.w(), from, along);
  } else if (solid.isConvex) {
    hit = castOnPolytope(polytopeOf(solid), from, along);
  } else if (solid.shape == Shape.Mesh) {
    const farthest: f32 = 1.01 * (sqrt(lengthSquared(from)) + solid.geometry!.outerRadius);
    hit = solid.geometry!.mesh.castRay(from, along, min(maxDistance, farthest));
  } else if (along.y() < 0) {
    hit = vec4(0, 1, 0, -from.y() / along.y());
  }
  const normal = solid.frame.direction(hit);
  const isHit = hit.w() >= 0 && hit.w() <= maxDistance && isFinite(hit.w() + lengthSquared(normal));
  return isHit ? normal.withW(hit) : MISS;
}

/**
 * Casts a ray on a capsule or a sphere: first on the infinite cylinder, and then on the cap if the hit lies beyond one.
 */
function castOnRound(half: f32, radius: f32, from: Vec3, along: Vec3): Vec4 {
  const level = vec3(1, 0, 1);
  const axis = vec3(0, half, 0);
  const isInCylinder = lengthSquared(from * level) <= radius * radius;
  let distance: f32 = isInCylinder ? 0 : distanceToBall(from * level, along * level, radius);
  const core = (from + along * splat(distance)).clamp(-axis, axis);
  if (abs(core.y()) >= half) distance = distanceToBall(from - core, along, radius);
  else if (isInCylinder) return MISS;
  return normalize(from - core + along * splat(distance)).withW(splat(distance));
}

/**
 * The distance at which a ray enters a ball about the origin, or a negative number or NaN if it does not. It is
 * computed from the nearest approach, which stays accurate from afar.
 */
function distanceToBall(from: Vec3, along: Vec3, radius: f32): f32 {
  const squaredSpeed = lengthSquared(along);
  const nearest = -dot(from, along).x() / squaredSpeed;
  return nearest - sqrt((radius * radius - lengthSquared(from + along * splat(nearest))) / squaredSpeed);
}

function castOnPolytope(polytope: Polytope, from: Vec3, along: Vec3): Vec4 {
  const entry = ArgMax.start();
  let exit = splat(Infinity);
  for (let i = 0; i < polytope.planeQuads.length; i++) {
    const planes = polytope.planeQuads[i];
    const heights = planes.heights(Vec3x4.repeat(from));
    const rates = planes.normal.dot(Vec3x4.repeat(along));
    if (((heights > zero()) & (rates >= zero())).any()) return MISS;
    const distances = -heights / rates;
    entry.consider(i, (rates < zero()).choose(distances, splat(-Infinity)));
    exit = (rates > zero()).choose(distances.min(exit), exit);
  }
  return entry.value() <= -highest(-exit).x() ? polytope.planes[entry.index()].withW(splat(entry.value())) : MISS;
}
