import { Memory } from "../../base/memory";
import { Floats, splat, zero } from "../../math/floats";
import { Mat4 } from "../../math/Mat4";
import { Vec3, Vec4, cross, dot, lengthSquared, vec3 } from "../../math/vec3";
import { Vec4x4 } from "../../math/Vec4x4";
import { Patch } from "../Patch";
import { Polygon } from "../Polygon";
import { MAX_HULL_VERTICES } from "../Polytope";

/** The tolerance, as a share of the thinner solid's inner radius. */
const TOLERANCE: f32 = 0.01;

/** Points whose depths differ by less than this slope are told apart by their place, which rounding does not change. */
const TIE_BREAK = vec3(0.00071, 0.00053, 0.00037);

/** A later candidate must be this much better to win, so that the equal corners of a regular face do not take turns. */
const HYSTERESIS: f32 = 1.01;

/** The work on one pair of convex parts, A and B. Everything is in A's frame. */
@unmanaged
export class ManifoldBuilder {
  /** B's frame, and A's in B's. Only the pairs that need the second set it. */
  frameB: Mat4;
  inverseFrameB: Mat4;
  /** From A to B. */
  normal: Vec3;
  /** The gap between the solids along the normal, even if there are no points. Above `maxSeparation`, only a lower bound. */
  separation: f32;
  maxSeparation: f32;
  /** How much shallower an edge must be than a face to win, since a face gives a steadier contact. */
  tolerance: f32;
  /** Halfway between the surfaces, each with its distance in the fourth lane. */
  points: Polygon;
  private spare: Polygon;

  static create(): ManifoldBuilder {
    const builder = Memory.allocate<ManifoldBuilder>();
    builder.points = Polygon.create(2 * MAX_HULL_VERTICES);
    builder.spare = Polygon.create(2 * MAX_HULL_VERTICES);
    return builder;
  }

  /** A length that is well above rounding, and well below anything that shows. */
  @inline get slop(): f32 {
    return 0.1 * this.tolerance;
  }

  @inline scaleTo(innerRadius: f32): void {
    this.tolerance = TOLERANCE * innerRadius;
  }

  /** Sets the normal and the separation, and tells whether that is within reach. */
  @inline setAxis(normal: Vec3, separation: f32): bool {
    this.normal = normal;
    this.separation = separation;
    return separation <= this.maxSeparation;
  }

  /** Adds the contact of a point on B's surface, if it is within reach. */
  @inline add(onB: Vec3, distance: Floats): void {
    const points = this.points;
    points.write(points.count, (onB - this.normal * distance * splat(0.5)).withW(distance));
    points.count += i32(distance.x() <= this.maxSeparation);
  }

  /** While the points are corners of a face of B: keeps the part where direction · point ≤ limit. */
  @inline clip(direction: Vec3, limit: f32): void {
    const source = this.points;
    this.points = this.spare;
    this.spare = source;
    this.points.setToClipped(source, direction, limit);
  }

  /** Turns those corners into contacts with A's face, which lies at `offset` along the normal. */
  makeFaceContacts(offset: Floats): void {
    const points = this.points;
    const count = points.count;
    points.count = 0;
    for (let i = 0; i < count; i++) this.add(points[i], dot(points[i], this.normal) - offset);
  }

  /** Lets A and B change roles. */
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

  /** Keeps the deepest point, and up to three that span the most area with it. Points that add nothing are dropped. */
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

  /** Adds to the kept points the third and the fourth. Areas are doubled. */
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
