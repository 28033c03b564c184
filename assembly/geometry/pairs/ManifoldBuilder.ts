import { Memory } from "../../base/memory";
import { Floats, splat, zero } from "../../math/floats";
import { Mat4 } from "../../math/Mat4";
import { Vec3, Vec4, cross, dot, lengthSquared, vec3 } from "../../math/vec3";
import { Vec4x4 } from "../../math/Vec4x4";
import { Patch } from "../Patch";
import { Polygon } from "../Polygon";
import { MAX_HULL_VERTICES } from "../Polytope";

/** The builder's `tolerance`, as a share of the thinner solid's inner radius, so that it suits shapes of any size. */
const TOLERANCE: f32 = 0.01;

/** A slight tilt that breaks ties between points of equal depth by their positions, which rounding does not change. */
const TIE_BREAK = vec3(0.00071, 0.00053, 0.00037);

/**
 * A later candidate must be better by this factor to win, so that the equal corners of a regular face do not take
 * turns.
 */
const HYSTERESIS: f32 = 1.01;

/** Builds the contact manifold of one pair of convex parts, A and B. Everything in it is in A's frame. */
@unmanaged
export class ManifoldBuilder {
  /** B's frame, as seen from A's. */
  frameB: Mat4;
  /** A's frame, as seen from B's. Only the routines that need it set it. */
  inverseFrameB: Mat4;
  /** The normal, from A to B. */
  normal: Vec3;
  /**
   * The gap between the solids along the normal, even if there are no points. Above `maxSeparation` it is a lower
   * bound.
   */
  separation: f32;
  /** The greatest distance between the surfaces at which a point is kept. */
  maxSeparation: f32;
  /** How much shallower an edge must be than a face to win, since a face gives a steadier contact. */
  tolerance: f32;
  /** The contact points, halfway between the surfaces. Each has its distance in the fourth lane. */
  points: Polygon;
  private spare: Polygon;

  static create(): ManifoldBuilder {
    /** The one builder, which every collision routine reads and writes. */
    const builder = Memory.allocate<ManifoldBuilder>();
    builder.points = Polygon.create(2 * MAX_HULL_VERTICES);
    builder.spare = Polygon.create(2 * MAX_HULL_VERTICES);
    return builder;
  }

  /** The linear slop: a length that is well above rounding, and well below anything that shows. */
  @inline get slop(): f32 {
    return 0.1 * this.tolerance;
  }

  @inline scaleTo(innerRadius: f32): void {
    this.tolerance = TOLERANCE * innerRadius;
  }

  /** Sets the normal and the separation, and returns whether that is within `maxSeparation`. */
  @inline setAxis(normal: Vec3, separation: f32): bool {
    this.normal = normal;
    this.separation = separation;
    return separation <= this.maxSeparation;
  }

  /** Adds the contact of a point on B's surface, if its distance is within `maxSeparation`. */
  @inline add(onB: Vec3, distance: Floats): void {
    const points = this.points;
    points.write(points.count, (onB - this.normal * distance * splat(0.5)).withW(distance));
    points.count += i32(distance.x() <= this.maxSeparation);
  }

  /** Clips the points, which must be the corners of a face of B, to the half space direction · point ≤ limit. */
  @inline clip(direction: Vec3, limit: f32): void {
    const source = this.points;
    this.points = this.spare;
    this.spare = source;
    this.points.setToClipped(source, direction, limit);
  }

  /** Turns the clipped corners of B's face into contacts with A's face, which lies at `offset` along the normal. */
  makeFaceContacts(offset: Floats): void {
    const points = this.points;
    const count = points.count;
    points.count = 0;
    for (let i = 0; i < count; i++) this.add(points[i], dot(points[i], this.normal) - offset);
  }

  /** Swaps A and B, and converts the normal and the points to the new A's frame. It needs `inverseFrameB`. */
  swapRoles(): void {
    const inverseFrameB = Mat4.of(
      this.inverseFrameB.x,
      this.inverseFrameB.y,
      this.inverseFrameB.z,
      this.inverseFrameB.origin,
    );
    this.inverseFrameB = this.frameB;
    this.frameB = inverseFrameB;
    this.normal = -inverseFrameB.direction(this.normal);
    const points = this.points;
    for (let i = 0; i < points.count; i++) points.write(i, inverseFrameB.point(points[i]).withW(points[i]));
  }

  /** The least distance of any point. */
  minDistance(): f32 {
    let nearest = splat(Infinity);
    for (let i = 0; i < this.points.count; i++) nearest = this.points[i].min(nearest);
    return nearest.w();
  }

  /** Manifold reduction: keeps the deepest point, and up to three others that span the most area with it. */
  reduce(): void {
    const points = this.points;
    let a = points[0];
    for (let i = 1; i < points.count; i++) {
      const step = points[i] - a;
      a = (step.wwww() < dot(step, TIE_BREAK)).choose(points[i], a);
    }
    const kept = this.spare;
    kept.count = 0;
    kept.push(a);
    const b = this.farthestFrom(a);
    const base = sqrt(lengthSquared(b - a));
    if (base > this.tolerance) {
      kept.push(b);
      this.addWidestPoints(a, b, base * this.tolerance);
    }
    this.points = kept;
    this.spare = points;
  }

  /** Writes the first four points to a patch, as they are. */
  @inline write(patch: Patch): void {
    const points = this.points;
    const lanes = Vec4x4.transpose(points[0], points[1], points[2], points[3]);
    patch.normal = this.normal;
    patch.points = lanes.xyz();
    patch.distances = lanes.w;
    patch.count = points.count;
  }

  private farthestFrom(origin: Vec3): Vec4 {
    let farthest = origin;
    let bestValue = zero();
    for (let i = 0; i < this.points.count; i++) {
      const point = this.points[i];
      const squared = dot(point - origin, point - origin);
      const wins = squared > bestValue;
      farthest = wins.choose(point, farthest);
      bestValue = wins.choose(squared * splat(HYSTERESIS), bestValue);
    }
    return farthest;
  }

  /**
   * Adds a third and a fourth point to the kept `a` and `b`, if each widens the patch. `minArea` is twice the least
   * area.
   */
  private addWidestPoints(a: Vec3, b: Vec3, minArea: f32): void {
    const points = this.points;
    const across = cross(this.normal, b - a);
    let c = a;
    let bestValue = zero();
    for (let i = 0; i < points.count; i++) {
      const area = dot(points[i] - a, across).abs();
      const wins = area > bestValue;
      c = wins.choose(points[i], c);
      bestValue = wins.choose(area * splat(HYSTERESIS), bestValue);
    }
    if (!(bestValue.x() > minArea)) {
      // They lie in a line, whose other end may be past the deepest.
      const end = this.farthestFrom(b);
      if (dot(end - a, a - b).x() > minArea) this.spare.push(end);
      return;
    }
    this.spare.push(c);

    const up = this.normal.timesSign(dot(c - a, across));
    const outOfAB = cross(b - a, up);
    const outOfBC = cross(c - b, up);
    const outOfCA = cross(a - c, up);
    let d = a;
    bestValue = splat(minArea);
    for (let i = 0; i < points.count; i++) {
      const point = points[i];
      const area = dot(point - a, outOfAB)
        .max(dot(point - b, outOfBC))
        .max(dot(point - c, outOfCA));
      const wins = area > bestValue;
      d = wins.choose(point, d);
      bestValue = wins.choose(area * splat(HYSTERESIS), bestValue);
    }
    if (bestValue.x() > minArea) this.spare.push(d);
  }
}

export const builder = ManifoldBuilder.create();
