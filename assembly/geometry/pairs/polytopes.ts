// Polytopes against each other, by the separating axis test. A pair of edges gives an axis only if their arcs of
// normals cross (Gregorius, "The Separating Axis Test between Convex Polyhedra", 2013). No axis separates the solids
// more than it does one of them from the other's inner ball, which rules out most faces and edges unseen.
import { newList } from "../../base/Buffer";
import { Floats, Mask, highest, highestLane, splat, zero } from "../../math/floats";
import { Vec3, cross, dot } from "../../math/vec3";
import { Vec3x4 } from "../../math/Vec3x4";
import { EdgeQuad, Polytope } from "../Polytope";
import { manifold } from "./Manifold";
import { addCrossing } from "./segments";

/** Edges give no axis if the squared sine of their angle is below this. */
const PARALLEL: f32 = 1e-6;

/** The best pair of edges so far. */
@unmanaged
class Crossing {
  normal: Vec3;
  tailA: Vec3;
  spanA: Vec3;
  tailB: Vec3;
  spanB: Vec3;
}

const crossing = changetype<Crossing>(memory.data(offsetof<Crossing>(), 16));
const hopefulEdges = newList<EdgeQuad>();

export function touchPolytopes(a: Polytope, b: Polytope): void {
  manifold.reverse = manifold.place.transposedAxes();
  manifold.reverse.origin = -manifold.reverse.direction(manifold.place.origin);
  manifold.separation = -Infinity;
  const faceOfA = findFace(a, b, 0);
  if (!(manifold.separation <= manifold.reach) || faceOfA < 0) return;
  manifold.turnAround();
  const faceOfB = findFace(b, a, manifold.slack);
  const isNear = manifold.separation <= manifold.reach;
  let isSettled = isNear && faceOfB >= 0 && touchFace(b, faceOfB, a);
  manifold.turnAround();
  if (!isNear) return;
  if (faceOfB < 0) isSettled = touchFace(a, faceOfA, b);
  if (isSettled) return;

  // A face whose points are as deep as its axis says is hard to beat; one that missed them gives way to any edges.
  const isWhole = manifold.nearest() <= manifold.separation + manifold.tolerance;
  if (!findEdges(a, b, manifold.separation + (isWhole ? manifold.tolerance : 0.1 * manifold.slack))) return;
  manifold.points.count = 0;
  manifold.normal = crossing.normal;
  if (manifold.separation <= manifold.reach) {
    addCrossing(crossing.tailA, crossing.spanA, crossing.tailB, crossing.spanB, 0);
  }
}

/**
 * Clips to a face, and tells whether no edges can beat it. The solids are no farther apart than any point says, and no
 * less deep than any point of B lies inside A.
 */
function touchFace(a: Polytope, face: i32, b: Polytope): bool {
  clipToFace(a, face, b);
  const enough = manifold.separation + manifold.tolerance;
  if (enough >= 0) return manifold.nearest() <= enough;
  for (let i = 0; i < manifold.points.count && !a.isFlat; i++) {
    const point = manifold.points[i];
    const onB = point + manifold.normal * point.wwww() * splat(0.5);
    if (point.w() <= enough && a.heightAbove(a.faceBelow(onB), onB).x() <= enough) return true;
  }
  return false;
}

/** Clips to a face of A the face of B that it meets. */
export function clipToFace(a: Polytope, face: i32, b: Polytope): void {
  const plane = a.planes[face];
  manifold.normal = plane;
  takeOpposedFace(b);
  const count = a.cornerCount(face);
  let from = a.corner(face, count - 1);
  for (let i = 0; i < count; i++) {
    const to = a.corner(face, i);
    const outward = cross(to - from, plane);
    manifold.cut(outward, dot(outward, to).x());
    from = to;
  }
  manifold.settleOn(plane.wwww());
}

/** Makes the manifold's points the corners of the face of B that looks back along the normal. */
export function takeOpposedFace(b: Polytope): void {
  const down = -manifold.place.transposedDirection(manifold.normal);
  const face = b.faceAt(b.support(down), down);
  const corners = manifold.points;
  corners.count = b.cornerCount(face);
  for (let i = 0; i < corners.count; i++) corners.write(i, manifold.place.point(b.corner(face, i)));
}

/** The face of A that separates best, if that raises the manifold's separation by more than `margin`; or else −1. */
function findFace(a: Polytope, b: Polytope, margin: f32): i32 {
  const center = manifold.place.point(b.center);
  let best = a.faceBelow(center);
  const likeliest = best;
  let record = overFace(a, best, b);
  if (!(record > manifold.separation + margin)) {
    record = manifold.separation + margin;
    best = -1;
  }
  const centers = Vec3x4.repeat(center);
  const quads = a.planeQuads;
  for (let i = 0; i < quads.length && record <= manifold.reach; i++) {
    for (let lanes = (quads[i].heights(centers) > splat(record + b.innerRadius)).bits(); lanes; lanes &= lanes - 1) {
      const face = 4 * i + ctz(lanes);
      if (face == likeliest || face >= a.planes.length) continue;
      const separation = overFace(a, face, b);
      best = select(face, best, separation > record);
      record = select(separation, record, separation > record);
    }
  }
  if (best >= 0) manifold.separation = record;
  return best;
}

function overFace(a: Polytope, face: i32, b: Polytope): f32 {
  return a.heightAbove(face, manifold.place.origin).x() - b.extent(-manifold.reverse.direction(a.planes[face]));
}

/** Whether a pair of edges separates by more than `record`. If so, sets `crossing` and the manifold's separation. */
function findEdges(a: Polytope, b: Polytope, record: f32): bool {
  const place = manifold.place;
  const centerOfB = place.point(b.center);
  hopefulEdges.clear();
  for (let i = 0; i < a.edgeQuads.length; i++) {
    if (mayClear(a.edgeQuads[i], centerOfB, record + b.innerRadius)) hopefulEdges.push(a.edgeQuads[i]);
  }
  if (!hopefulEdges.length) return false;

  const centerOfA = manifold.reverse.point(a.center);
  let isFound = false;
  for (let i = 0; i < b.edgeQuads.length && record <= manifold.reach + manifold.tolerance; i++) {
    const quad = b.edgeQuads[i];
    for (let lanes = mayClear(quad, centerOfA, record + a.innerRadius); lanes; lanes &= lanes - 1) {
      const lane = ctz(lanes);
      const span = place.direction(quad.span.lane(lane));
      const spans = Vec3x4.repeat(span);
      const left = Vec3x4.repeat(place.direction(quad.left.lane(lane)));
      const right = Vec3x4.repeat(place.direction(quad.right.lane(lane)));
      for (let j = 0; j < hopefulEdges.length; j++) {
        const edges = hopefulEdges[j];
        const turn = edges.left.dot(spans);
        const turnOfB = left.dot(edges.span);
        const crosses =
          straddles(edges, spans, turn) & (turnOfB * right.dot(edges.span) < zero()) & (turn * turnOfB > zero());
        if (!crosses.any()) continue;
        const tail = place.point(quad.tail.lane(lane));
        const axes = edges.span.cross(spans);
        const separations = overAxes(edges, axes, turn, span, Vec3x4.repeat(tail), crosses);
        if (!(highest(separations).x() > record)) continue;
        const winner = highestLane(separations);
        record = highest(separations).x();
        isFound = true;
        crossing.normal = unitAxis(axes, turn, winner);
        crossing.tailA = edges.tail.lane(winner);
        crossing.spanA = edges.span.lane(winner);
        crossing.tailB = tail;
        crossing.spanB = span;
      }
    }
  }
  if (isFound) manifold.separation = record;
  return isFound;
}

/** The lanes whose edge has a normal along which `point` lies more than `height` above it. */
function mayClear(edges: EdgeQuad, point: Vec3, height: f32): i32 {
  const offset = Vec3x4.repeat(point) - edges.tail;
  const around = offset.cross(edges.span);
  const isInArc = (around.dot(edges.left) >= zero()) & (around.dot(edges.right) <= zero());
  const isFar = around.lengthSquared() > edges.span.lengthSquared() * splat(height * abs(height));
  return ((edges.left.dot(offset).max(edges.right.dot(offset)) > splat(height)) | (isInArc & isFar)).bits();
}

/** Whether each edge has a normal at right angles to a span. `turn` is the product of the span with its left normal. */
export function straddles(edges: EdgeQuad, spans: Vec3x4, turn: Floats): Mask {
  return turn * edges.right.dot(spans) < zero();
}

/** The heights of a point of B along `axes`, the cross products of the edges with B's span; −∞ where not `valid`. */
export function overAxes(edges: EdgeQuad, axes: Vec3x4, turn: Floats, span: Vec3, point: Vec3x4, valid: Mask): Floats {
  const squared = axes.lengthSquared();
  const isSkew = squared > edges.span.lengthSquared() * dot(span, span) * splat(PARALLEL);
  return (valid & isSkew).choose(axes.dot(point - edges.tail).timesSign(turn) / squared.sqrt(), splat(-Infinity));
}

/** One of those axes, pointing out of A. */
export function unitAxis(axes: Vec3x4, turn: Floats, lane: i32): Vec3 {
  const axis = axes.lane(lane);
  return (axis / dot(axis, axis).sqrt()).timesSign(turn.spread(lane));
}
