// Contacts between segments, which are edges or the cores of capsules and spheres. Each is a tail and a span.
import { Memory } from "../../base/memory";
import { Floats, TINY, one, splat, zero } from "../../math/floats";
import { Vec3, cross, dot, lengthSquared, normalize, vec3 } from "../../math/vec3";
import { builder } from "./ManifoldBuilder";

/** Two segments count as parallel, and touch at two points, if the squared sine of their angle is below this (8°). */
const ALONGSIDE_SINE_SQUARED: f32 = 0.02;

/** How far along two segments their closest points lie (Ericson, Real-Time Collision Detection, 5.1.9). */
@value
export class ClosestPoints {
  onA: Floats;
  onB: Floats;

  /**
   * Finds the closest points from the dot products of the spans a and b, and of r, which leads from A's tail to B's.
   */
  static of(aa: Floats, ab: Floats, bb: Floats, ar: Floats, br: Floats): ClosestPoints {
    const result = Memory.temporary<ClosestPoints>();
    const onLine = ClosestPoints.fraction(ar * bb - br * ab, aa * bb - ab * ab);
    result.onB = ClosestPoints.fraction(onLine * ab - br, bb);
    result.onA = ClosestPoints.fraction(result.onB * ab + ar, aa);
    return result;
  }

  static between(spanA: Vec3, spanB: Vec3, r: Vec3): ClosestPoints {
    return ClosestPoints.of(dot(spanA, spanA), dot(spanA, spanB), dot(spanB, spanB), dot(spanA, r), dot(spanB, r));
  }

  private static fraction(part: Floats, whole: Floats): Floats {
    return (part / whole.max(splat(TINY))).clamp(zero(), one());
  }
}

/** Adds the point where two segments pass each other, once the normal and the separation are known. */
export function addCrossing(tailA: Vec3, spanA: Vec3, tailB: Vec3, spanB: Vec3, radiusB: f32): void {
  const closest = ClosestPoints.between(spanA, spanB, tailB - tailA);
  const onB = tailB + spanB * closest.onB;
  // Segments that are apart may end before their lines pass.
  const apart = dot(onB - tailA - spanA * closest.onA, onB - tailA - spanA * closest.onA).sqrt() - splat(radiusB);
  if (builder.separation > 0 && apart.x() > builder.separation + builder.tolerance) return;
  builder.add(onB - builder.normal * splat(radiusB), splat(builder.separation));
}

/** Builds the manifold of two segments that are each grown by a radius. */
export function collideSegments(tailA: Vec3, spanA: Vec3, radiusA: f32, tailB: Vec3, spanB: Vec3, radiusB: f32): void {
  const between = tailB - tailA;
  const aa = dot(spanA, spanA);
  const ab = dot(spanA, spanB);
  const bb = dot(spanB, spanB);
  const ar = dot(spanA, between);
  const closest = ClosestPoints.of(aa, ab, bb, ar, dot(spanB, between));
  let gap = between + spanB * closest.onB - spanA * closest.onA;
  // A long edge leaves rounding along itself, which would tilt the normal.
  gap -= (spanA * (dot(gap, spanA) / aa)) & (closest.onA > zero()) & (closest.onA < one());
  const length = dot(gap, gap).sqrt();
  const radii = splat(radiusA + radiusB);
  const distance = length - radii;
  if (!builder.setAxis(gap / length, distance.x())) return;
  if (!(length.x() > 0.01 * builder.slop)) builder.normal = acrossBoth(spanA, spanB);
  const surfaceB = tailB - builder.normal * splat(radiusB);

  if ((ab * ab).x() > (1 - ALONGSIDE_SINE_SQUARED) * (aa * bb).x()) {
    // The contacts are the ends of the part of B that lies beside A.
    const from = (-ar / ab).clamp(zero(), one());
    const to = ((aa - ar) / ab).clamp(zero(), one());
    if (((to - from) * (to - from) * bb).x() > builder.tolerance * builder.tolerance) {
      for (let end = 0; end < 2; end++) {
        const onB = end ? to : from;
        const beside = between + spanB * onB - spanA * ((ar + ab * onB) / aa);
        builder.add(surfaceB + spanB * onB, dot(beside, beside).sqrt() - radii);
      }
      if (builder.minDistance() <= distance.x() + builder.slop) return;
    }
  }
  builder.add(surfaceB + spanB * closest.onB, distance);
}

/** The normal for two cores that cross: a unit vector at right angles to both. */
function acrossBoth(spanA: Vec3, spanB: Vec3): Vec3 {
  const unitA = normalize(spanA);
  const unitB = normalize(spanB);
  const across = cross(unitA, unitB);
  if (lengthSquared(across) > 1e-6) return normalize(across);
  const along = lengthSquared(unitA) > 0.5 ? unitA : unitB;
  const side = cross(along, abs(along.z()) < 0.7 ? vec3(0, 0, 1) : vec3(1, 0, 0));
  return lengthSquared(side) > 0.1 ? normalize(side) : vec3(0, 1, 0);
}
