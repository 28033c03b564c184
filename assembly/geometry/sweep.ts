// Conservative advancement. The separation of two convex solids is a convex function of the way travelled, so
// Newton's method nears its first root from the safe side.
import { Memory } from "../base/memory";
import { splat } from "../math/floats";
import { Vec3, dot, lengthSquared } from "../math/vec3";
import { boundsAt, centerOf, innerRadius } from "./measure";
import { touch, touchPolytope } from "./pairs/convex";
import { manifold } from "./pairs/Manifold";
import { Shape, Solid } from "./Solid";
import { polytopeOf } from "./standIns";

const MAX_STEPS = 16;

/** The radius of the ball that never passes through, as a share of the inner radius. */
const BALL: f32 = 0.25;

/** The part of a solid that is no triangle. */
const WHOLE = -1;

/** The centre of the moving solid. */
const point = Memory.allocate<Solid>();
point.shape = Shape.Sphere;

/** A solid's way past another, in the frame of that. */
@unmanaged
class Path {
  start: Vec3;
  center: Vec3;
  move: Vec3;
  moving: Solid;
  other: Solid;

  /** The separation of the moving solid, or of `point`, from a part of the other at a fraction of the move. */
  separationAt(solid: Solid, part: i32, fraction: f32): f32 {
    const shift = this.move * splat(fraction);
    const other = this.other;
    manifold.place.origin = (solid == point ? this.center : this.start) + shift;
    if (part != WHOLE) {
      touchPolytope(other.geometry!.mesh.facing(part, this.center + shift), solid);
    } else if (other.isRound && !solid.isRound) {
      manifold.reverse = manifold.place.rigidInverse();
      manifold.points.count = 0;
      manifold.turnAround();
      touch(solid, other);
      manifold.turnAround();
    } else {
      touch(other, solid);
    }
    return manifold.separation;
  }

  /** The fraction at which the separation falls to `target`, or 1. The manifold must be that of the start. */
  advance(solid: Solid, part: i32, target: f32): f32 {
    let fraction: f32 = 0;
    for (let step = 0; step < MAX_STEPS; step++) {
      const excess = manifold.separation - target;
      const closing = -dot(manifold.normal, this.move).x();
      if (!(closing > 0 && excess < closing * (1 - fraction) && manifold.separation <= manifold.reach)) return 1;
      fraction += max<f32>(excess, 0) / closing;
      if (this.separationAt(solid, part, fraction) <= target + manifold.slack) break;
    }
    return fraction;
  }

  /** Stops the ball. One that already touches shrinks, so that the centre still stays on its side. */
  advanceBall(part: i32, radius: f32): f32 {
    const separation = this.separationAt(point, part, 0);
    return separation > 0 ? this.advance(point, part, min(radius, 0.5 * separation)) : 1;
  }
}

const path = Memory.allocate<Path>();

/**
 * The fraction of a move at which a convex solid first comes within about `gap` of another solid, or 1. Where they
 * start that near, contacts are in charge, and only a small ball about the centre is stopped.
 */
export function sweep(moving: Solid, move: Vec3, other: Solid, gap: f32): f32 {
  const radius = innerRadius(moving);
  manifold.place = moving.frame.seenFrom(other.frame);
  manifold.scaleTo(other.isConvex ? min(radius, innerRadius(other)) : radius);
  const near = gap + manifold.tolerance;
  const ball = BALL * radius;
  manifold.reach = max(near, ball) + sqrt(lengthSquared(move));
  path.moving = moving;
  path.other = other;
  path.start = manifold.place.origin;
  path.center = manifold.place.point(centerOf(moving));
  path.move = other.frame.transposedDirection(move);
  if (other.shape == Shape.Mesh) return sweepMesh(gap, near, ball);
  return path.separationAt(moving, WHOLE, 0) > near ? path.advance(moving, WHOLE, gap) : path.advanceBall(WHOLE, ball);
}

function sweepMesh(gap: f32, near: f32, ball: f32): f32 {
  const moving = path.moving;
  const mesh = path.other.geometry!.mesh;
  const bounds = boundsAt(moving, manifold.place).grown(splat(near));
  let isTouching = false;
  let triangles = mesh.findInBox(bounds.lower, bounds.upper);
  for (let i = 0; i < triangles.length && !isTouching; i++) {
    isTouching = path.separationAt(moving, triangles[i], 0) <= near;
  }

  let first: f32 = 1;
  triangles = mesh.findOnPath(bounds.center(), path.move, bounds.upper - bounds.center());
  for (let i = 0; i < triangles.length; i++) {
    const triangle = triangles[i];
    const isApart = path.separationAt(moving, triangle, 0) > near;
    let fraction: f32 = isApart ? path.advance(moving, triangle, gap) : 0;
    if (fraction >= first) continue;
    if (!isApart || (isTouching && isSkimmed(triangle, near, ball))) fraction = path.advanceBall(triangle, ball);
    first = min(first, fraction);
  }
  return first;
}

/** Whether a solid that slides on a mesh only passes over a triangle ahead: it starts in its plane, or never sinks in. */
function isSkimmed(triangle: i32, near: f32, depth: f32): bool {
  const moving = path.moving;
  const face = path.other.geometry!.mesh.facing(triangle, path.center);
  const down = -manifold.place.transposedDirection(face.planes[0]);
  const extent = moving.isRound ? abs(down.y()) * moving.size.y() + moving.size.w() : polytopeOf(moving).extent(down);
  if (face.heightAbove(0, path.start).x() - extent <= near) return true;
  path.separationAt(moving, triangle, 0);
  return path.advance(moving, triangle, -depth) == 1;
}
