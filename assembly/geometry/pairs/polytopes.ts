// Polytopes against each other, by the separating axis test. A pair of edges gives an axis only if their arcs of
// normals cross (Gregorius, "The Separating Axis Test between Convex Polyhedra", 2013). No axis separates the solids
// more than it does one of them from the other's inner ball, which rules out most faces and edges unseen.
import { newList } from "../../base/Buffer";
import { Floats, Mask, highest, highestLane, splat, zero } from "../../math/floats";
import { Vec3, cross, dot } from "../../math/vec3";
import { Vec3x4 } from "../../math/Vec3x4";
import { EdgeQuad, Polytope } from "../Polytope";
import { builder } from "./ManifoldBuilder";
import { addCrossing } from "./segments";

/**
 * Two edges give no separating axis if the squared sine of their angle is below this: rounding would set its direction.
 */
const PARALLEL_SINE_SQUARED: f32 = 1e-6;

/** The pair of edges that separates best so far, and its axis. */
@unmanaged
class EdgeQuery {
  normal: Vec3;
  tailA: Vec3;
  spanA: Vec3;
  tailB: Vec3;
  spanB: Vec3;
}

const edgeQuery = changetype<EdgeQuery>(memory.data(offsetof<EdgeQuery>(), 16));
const candidateEdges = newList<EdgeQuad>();

export function collidePolytopes(a: Polytope, b: Polytope): void {
  builder.inverseFrameB = builder.frameB.transposedAxes();
  builder.inverseFrameB.origin = -builder.inverseFrameB.direction(builder.frameB.origin);
  builder.separation = -Infinity;
  const faceOfA = findFace(a, b, 0);
  if (!(builder.separation <= builder.maxSeparation) || faceOfA < 0) return;
  builder.swapRoles();
  const faceOfB = findFace(b, a, builder.slop);
  const isNear = builder.separation <= builder.maxSeparation;
  let isFinal = isNear && faceOfB >= 0 && collideFace(b, faceOfB, a);
  builder.swapRoles();
  if (!isNear) return;
  if (faceOfB < 0) isFinal = collideFace(a, faceOfA, b);
  if (isFinal) return;

  // If the face's points are as deep as its axis says, edges must beat it by the tolerance. Otherwise any better pair
  // wins.
  const isWhole = builder.minDistance() <= builder.separation + builder.tolerance;
  if (!findEdges(a, b, builder.separation + (isWhole ? builder.tolerance : 0.1 * builder.slop))) return;
  builder.points.count = 0;
  builder.normal = edgeQuery.normal;
  if (builder.separation <= builder.maxSeparation) {
    addCrossing(edgeQuery.tailA, edgeQuery.spanA, edgeQuery.tailB, edgeQuery.spanB, 0);
  }
}

/**
 * Clips B to a face of A, and returns whether no pair of edges can separate better. The solids are no farther apart
 * than any point says, and no less deep than any point of B lies inside A.
 */
function collideFace(a: Polytope, face: i32, b: Polytope): bool {
  clipToFace(a, face, b);
  const enough = builder.separation + builder.tolerance;
  if (enough >= 0) return builder.minDistance() <= enough;
  for (let i = 0; i < builder.points.count && !a.isFlat; i++) {
    const point = builder.points[i];
    const onB = point + builder.normal * point.wwww() * splat(0.5);
    if (point.w() <= enough && a.heightAbove(a.faceBelow(onB), onB).x() <= enough) return true;
  }
  return false;
}

/** Builds a face contact, by clipping B's incident face to a reference face of A. */
export function clipToFace(a: Polytope, face: i32, b: Polytope): void {
  const plane = a.planes[face];
  builder.normal = plane;
  takeIncidentFace(b);
  const count = a.cornerCount(face);
  let from = a.corner(face, count - 1);
  for (let i = 0; i < count; i++) {
    const to = a.corner(face, i);
    const outward = cross(to - from, plane);
    builder.clip(outward, dot(outward, to).x());
    from = to;
  }
  builder.makeFaceContacts(plane.wwww());
}

/** Sets the builder's points to the corners of the incident face: the face of B that looks back along the normal. */
export function takeIncidentFace(b: Polytope): void {
  const down = -builder.frameB.transposedDirection(builder.normal);
  const face = b.faceAt(b.support(down), down);
  const corners = builder.points;
  corners.count = b.cornerCount(face);
  for (let i = 0; i < corners.count; i++) corners.write(i, builder.frameB.point(b.corner(face, i)));
}

/**
 * The face of A that separates best, if it raises the builder's separation by more than `margin`. Otherwise it is −1.
 */
function findFace(a: Polytope, b: Polytope, margin: f32): i32 {
  const center = builder.frameB.point(b.center);
  let best = a.faceBelow(center);
  const likeliest = best;
  let bestValue = faceSeparation(a, best, b);
  if (!(bestValue > builder.separation + margin)) {
    bestValue = builder.separation + margin;
    best = -1;
  }
  const centers = Vec3x4.repeat(center);
  const quads = a.planeQuads;
  for (let i = 0; i < quads.length && bestValue <= builder.maxSeparation; i++) {
    for (let lanes = (quads[i].heights(centers) > splat(bestValue + b.innerRadius)).bits(); lanes; lanes &= lanes - 1) {
      const face = 4 * i + ctz(lanes);
      if (face == likeliest || face >= a.planes.length) continue;
      const separation = faceSeparation(a, face, b);
      best = select(face, best, separation > bestValue);
      bestValue = select(separation, bestValue, separation > bestValue);
    }
  }
  if (best >= 0) builder.separation = bestValue;
  return best;
}

function faceSeparation(a: Polytope, face: i32, b: Polytope): f32 {
  return a.heightAbove(face, builder.frameB.origin).x() - b.extent(-builder.inverseFrameB.direction(a.planes[face]));
}

/**
 * Whether a pair of edges separates by more than `bestValue`. If so, it sets `edgeQuery` and the builder's separation.
 */
function findEdges(a: Polytope, b: Polytope, bestValue: f32): bool {
  const frameB = builder.frameB;
  const centerOfB = frameB.point(b.center);
  candidateEdges.clear();
  for (let i = 0; i < a.edgeQuads.length; i++) {
    if (mayClear(a.edgeQuads[i], centerOfB, bestValue + b.innerRadius)) candidateEdges.push(a.edgeQuads[i]);
  }
  if (!candidateEdges.length) return false;

  const centerOfA = builder.inverseFrameB.point(a.center);
  let isFound = false;
  for (let i = 0; i < b.edgeQuads.length && bestValue <= builder.maxSeparation + builder.tolerance; i++) {
    const quad = b.edgeQuads[i];
    for (let lanes = mayClear(quad, centerOfA, bestValue + a.innerRadius); lanes; lanes &= lanes - 1) {
      const lane = ctz(lanes);
      const span = frameB.direction(quad.span.lane(lane));
      const spans = Vec3x4.repeat(span);
      const left = Vec3x4.repeat(frameB.direction(quad.left.lane(lane)));
      const right = Vec3x4.repeat(frameB.direction(quad.right.lane(lane)));
      for (let j = 0; j < candidateEdges.length; j++) {
        const edges = candidateEdges[j];
        const turn = edges.left.dot(spans);
        const turnOfB = left.dot(edges.span);
        const crosses =
          straddles(edges, spans, turn) & (turnOfB * right.dot(edges.span) < zero()) & (turn * turnOfB > zero());
        if (!crosses.any()) continue;
        const tail = frameB.point(quad.tail.lane(lane));
        const axes = edges.span.cross(spans);
        const separations = axisSeparations(edges, axes, turn, span, Vec3x4.repeat(tail), crosses);
        if (!(highest(separations).x() > bestValue)) continue;
        const winner = highestLane(separations);
        bestValue = highest(separations).x();
        isFound = true;
        edgeQuery.normal = unitAxis(axes, turn, winner);
        edgeQuery.tailA = edges.tail.lane(winner);
        edgeQuery.spanA = edges.span.lane(winner);
        edgeQuery.tailB = tail;
        edgeQuery.spanB = span;
      }
    }
  }
  if (isFound) builder.separation = bestValue;
  return isFound;
}

/** A bit for each edge that has a normal along which `point` lies more than `height` above the edge. */
function mayClear(edges: EdgeQuad, point: Vec3, height: f32): i32 {
  const offset = Vec3x4.repeat(point) - edges.tail;
  const around = offset.cross(edges.span);
  const isInArc = (around.dot(edges.left) >= zero()) & (around.dot(edges.right) <= zero());
  const isFar = around.lengthSquared() > edges.span.lengthSquared() * splat(height * abs(height));
  return ((edges.left.dot(offset).max(edges.right.dot(offset)) > splat(height)) | (isInArc & isFar)).bits();
}

/** Whether each edge has a normal at right angles to a span. `turn` is the span's dot product with the left normal. */
export function straddles(edges: EdgeQuad, spans: Vec3x4, turn: Floats): Mask {
  return turn * edges.right.dot(spans) < zero();
}

/** The heights of a point of B along `axes`, the cross products of the edges with B's span; −∞ where not `valid`. */
export function axisSeparations(
  edges: EdgeQuad,
  axes: Vec3x4,
  turn: Floats,
  span: Vec3,
  point: Vec3x4,
  valid: Mask,
): Floats {
  const squared = axes.lengthSquared();
  const isSkew = squared > edges.span.lengthSquared() * dot(span, span) * splat(PARALLEL_SINE_SQUARED);
  return (valid & isSkew).choose(axes.dot(point - edges.tail).timesSign(turn) / squared.sqrt(), splat(-Infinity));
}

/** One lane of `axes`, the cross products of A's edges with B's span, as a unit vector that points out of A. */
export function unitAxis(axes: Vec3x4, turn: Floats, lane: i32): Vec3 {
  const axis = axes.lane(lane);
  return (axis / dot(axis, axis).sqrt()).timesSign(turn.spread(lane));
}
