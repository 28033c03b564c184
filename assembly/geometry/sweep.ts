// Shape casts by conservative advancement. The separation of two convex solids is a convex function of the distance
// travelled, so Newton's method nears its first root from the safe side.
import { Memory } from "../base/memory";
import { splat } from "../math/floats";
import { Vec3, dot, lengthSquared } from "../math/vec3";
import { boundsAt, centerOf, innerRadius } from "./measure";
import { collideConvex, collidePolytope } from "./pairs/convex";
import { builder } from "./pairs/ManifoldBuilder";
import { Shape, Solid } from "./Solid";
import { polytopeOf } from "./scratchPolytopes";

/** The most Newton iterations of one cast. A cast that runs out of them stops short of the impact, which is safe. */
const MAX_ITERATIONS = 16;

/** The radius of the core ball, which never tunnels, as a share of the moving solid's inner radius. */
const CORE_FRACTION: f32 = 0.25;

/** The `part` that stands for a whole solid. Any other is the index of a mesh's triangle. */
const WHOLE = -1;

/** A sphere of no radius, which stands for the centre of the moving solid. */
const point = Memory.allocate<Solid>();
point.shape = Shape.Sphere;

/** The straight move of one solid past another, in the frame of the other. */
@unmanaged
class ShapeCast {
  start: Vec3;
  center: Vec3;
  move: Vec3;
  moving: Solid;
  other: Solid;

  /** The separation of the moving solid, or of `point`, from a part of the other at a fraction of the move. */
  separationAt(solid: Solid, part: i32, fraction: f32): f32 {
    const shift = this.move * splat(fraction);
    const other = this.other;
    builder.frameB.origin = (solid == point ? this.center : this.start) + shift;
    if (part != WHOLE) {
      collidePolytope(other.geometry!.mesh.facing(part, this.center + shift), solid);
    } else if (other.isRound && !solid.isRound) {
      builder.inverseFrameB = builder.frameB.rigidInverse();
      builder.points.count = 0;
      builder.swapRoles();
      collideConvex(solid, other);
      builder.swapRoles();
    } else {
      collideConvex(other, solid);
    }
    return builder.separation;
  }

  /**
   * The fraction of the move at which the separation falls to `target`, or 1. `builder` must hold the test at the
   * start.
   */
  advance(solid: Solid, part: i32, target: f32): f32 {
    let fraction: f32 = 0;
    for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
      const excess = builder.separation - target;
      const closing = -dot(builder.normal, this.move).x();
      if (!(closing > 0 && excess < closing * (1 - fraction) && builder.separation <= builder.maxSeparation)) return 1;
      fraction += max<f32>(excess, 0) / closing;
      if (this.separationAt(solid, part, fraction) <= target + builder.slop) break;
    }
    return fraction;
  }

  /**
   * The fraction of the move at which the core ball hits. A ball that already touches shrinks, so that its centre still
   * stays on its side.
   */
  advanceCore(part: i32, radius: f32): f32 {
    const separation = this.separationAt(point, part, 0);
    return separation > 0 ? this.advance(point, part, min(radius, 0.5 * separation)) : 1;
  }
}

const cast = Memory.allocate<ShapeCast>();

/**
 * The time of impact: the fraction of a move at which a convex solid first comes within about `gap` of another solid,
 * or 1. Solids that start that near are left to their contacts, and only a small ball about the centre is stopped.
 */
export function sweep(moving: Solid, move: Vec3, other: Solid, gap: f32): f32 {
  const radius = innerRadius(moving);
  builder.frameB = moving.frame.seenFrom(other.frame);
  builder.scaleTo(other.isConvex ? min(radius, innerRadius(other)) : radius);
  const near = gap + builder.tolerance;
  const coreRadius = CORE_FRACTION * radius;
  builder.maxSeparation = max(near, coreRadius) + sqrt(lengthSquared(move));
  cast.moving = moving;
  cast.other = other;
  cast.start = builder.frameB.origin;
  cast.center = builder.frameB.point(centerOf(moving));
  cast.move = other.frame.transposedDirection(move);
  if (other.shape == Shape.Mesh) return sweepMesh(gap, near, coreRadius);
  return cast.separationAt(moving, WHOLE, 0) > near
    ? cast.advance(moving, WHOLE, gap)
    : cast.advanceCore(WHOLE, coreRadius);
}

function sweepMesh(gap: f32, near: f32, coreRadius: f32): f32 {
  const moving = cast.moving;
  const mesh = cast.other.geometry!.mesh;
  const bounds = boundsAt(moving, builder.frameB).grown(splat(near));
  let isTouching = false;
  let triangles = mesh.findInBox(bounds.lower, bounds.upper);
  for (let i = 0; i < triangles.length && !isTouching; i++) {
    isTouching = cast.separationAt(moving, triangles[i], 0) <= near;
  }

  let first: f32 = 1;
  triangles = mesh.findOnPath(bounds.center(), cast.move, bounds.upper - bounds.center());
  for (let i = 0; i < triangles.length; i++) {
    const triangle = triangles[i];
    const isApart = cast.separationAt(moving, triangle, 0) > near;
    let fraction: f32 = isApart ? cast.advance(moving, triangle, gap) : 0;
    if (fraction >= first) continue;
    if (!isApart || (isTouching && isSkimmed(triangle, near, coreRadius)))
      fraction = cast.advanceCore(triangle, coreRadius);
    first = min(first, fraction);
  }
  return first;
}

/**
 * Whether a solid that slides on a mesh only passes over a triangle ahead: it starts in the triangle's plane, or never
 * gets `depth` into it.
 */
function isSkimmed(triangle: i32, near: f32, depth: f32): bool {
  const moving = cast.moving;
  const face = cast.other.geometry!.mesh.facing(triangle, cast.center);
  const down = -builder.frameB.transposedDirection(face.planes[0]);
  const extent = moving.isRound ? abs(down.y()) * moving.size.y() + moving.size.w() : polytopeOf(moving).extent(down);
  if (face.heightAbove(0, cast.start).x() - extent <= near) return true;
  cast.separationAt(moving, triangle, 0);
  return cast.advance(moving, triangle, -depth) == 1;
}
