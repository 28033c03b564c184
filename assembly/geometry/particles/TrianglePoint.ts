import { TINY, one, splat, zero } from "../../math/floats";
import { PointsView } from "../../math/Particles";
import { Vec3, cross, dot, lengthSquared, vec3 } from "../../math/vec3";

/** A corner moves at most this many times as far as its point. One beside a pin would lever the far corner out of all reach. */
const MAX_LEVERAGE = <f32>2;

/** A point on a triangle of particles. A push on it is shared among the corners by their weights and inverse masses. */
@value
export class TrianglePoint {
  /** The barycentric weights. */
  weights: Vec3;
  /** Each corner's move for a unit of push, and in the fourth lane the point's own inverse mass. */
  responses: Vec3;
  a: i32;
  b: i32;
  c: i32;

  /** @param masses The particles' inverse masses are in its fourth lanes. */
  place(a: i32, b: i32, c: i32, weights: Vec3, masses: PointsView): void {
    const responses = weights * vec3(masses[a].w(), masses[b].w(), masses[c].w());
    const largest = responses.xxxx().max(responses.yyyy()).max(responses.zzzz());
    this.a = a;
    this.b = b;
    this.c = c;
    this.weights = weights;
    this.responses = responses.withW(dot(responses, weights).max(largest * splat(1 / MAX_LEVERAGE)));
  }

  @inline get inverseMass(): f32 {
    return this.responses.w();
  }

  of(x: PointsView): Vec3 {
    return x[this.a] * this.weights.xxxx() + x[this.b] * this.weights.yyyy() + x[this.c] * this.weights.zzzz();
  }

  /** @param push A mass times a length: the impulse, times the length of the substep. */
  push(x: PointsView, push: Vec3): void {
    const a = this.a;
    const b = this.b;
    const c = this.c;
    x[a] += push * this.responses.xxxx();
    x[b] += push * this.responses.yyyy();
    x[c] += push * this.responses.zzzz();
  }

  corner(index: i32): i32 {
    return index == 0 ? this.a : index == 1 ? this.b : this.c;
  }
}

/** The barycentric weights of the point of a triangle that is nearest to `point`. */
export function nearestOnTriangle(point: Vec3, a: Vec3, b: Vec3, c: Vec3): Vec3 {
  const normal = cross(b - a, c - a);
  const perArea = one() / dot(normal, normal).max(splat(TINY));
  const onB = (dot(cross(point - a, c - a), normal) * perArea).x();
  const onC = (dot(cross(b - a, point - a), normal) * perArea).x();
  if (onB >= 0 && onC >= 0 && onB + onC <= 1) return vec3(1 - onB - onC, onB, onC);

  const ab = nearestOnSegment(point, a, b);
  const bc = nearestOnSegment(point, b, c);
  const ca = nearestOnSegment(point, c, a);
  if (ab.w() <= min(bc.w(), ca.w())) return vec3(1 - ab.x(), ab.x(), 0);
  return bc.w() <= ca.w() ? vec3(0, 1 - bc.x(), bc.x()) : vec3(ca.x(), 0, 1 - ca.x());
}

/** The share of the segment at which it is nearest to the point, with the squared distance in the fourth lane. */
function nearestOnSegment(point: Vec3, from: Vec3, to: Vec3): Vec3 {
  const span = to - from;
  const share = (dot(point - from, span) / dot(span, span).max(splat(TINY))).clamp(zero(), one());
  return share.withW(splat(lengthSquared(from + span * share - point)));
}
