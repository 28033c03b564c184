// A polytope against a capsule or a sphere, whose core is nearest either to the face that it lies highest above or
// to an edge.
import { Floats, highest, highestLane, one, splat, zero } from "../../math/floats";
import { Vec3, Vec4, cross, dot, lengthSquared, normalize } from "../../math/vec3";
import { Vec3x4 } from "../../math/Vec3x4";
import { ArgMax, Polytope } from "../Polytope";
import { builder } from "./ManifoldBuilder";
import { axisSeparations, straddles, unitAxis } from "./polytopes";
import { ClosestPoints, addCrossing, collideSegments } from "./segments";

/**
 * A capsule that leans on an edge also gets a point over a face, if the cosine of the two normals is above this (18°).
 */
const LEANING_COSINE: f32 = 0.95;

/**
 * Builds the manifold of a polytope and a capsule or a sphere.
 *
 * @param size The round solid's `size`: its core's half extents, and its radius.
 */
export function collidePolytopeRound(a: Polytope, size: Vec4): void {
  const radius = size.w();
  const half = builder.frameB.y * size.yyyy();
  const tail = builder.frameB.origin - half;
  const span = half + half;
  const tails = Vec3x4.repeat(tail);
  const heads = Vec3x4.repeat(tail + span);
  const argMax = ArgMax.start();
  const planes = a.planeQuads;
  for (let i = 0; i < planes.length; i++) argMax.consider(i, planes[i].heights(tails).min(planes[i].heights(heads)));
  const face = argMax.index();
  const height = argMax.value();
  if (!builder.setAxis(a.planes[face], height - radius)) return;

  const isCapsule = size.y() > 0;
  const edge = isCapsule && height <= 0 ? findCrossedEdge(a, tail, span, radius) : -1;
  if (edge < 0) {
    clipCoreToFace(a, face, size);
    if (builder.points.count && (height <= 0 || builder.minDistance() <= builder.separation + builder.slop)) return;
    builder.points.count = 0;
  } else if (builder.separation + radius <= builder.slop) {
    const edges = a.edgeQuads[edge >> 2];
    addCrossing(edges.tail.lane(edge & 3), edges.span.lane(edge & 3), tail, span, radius);
    if (builder.points.count) return;
  } else if (builder.separation > builder.maxSeparation) {
    return;
  }
  collideNearestEdge(a, tail, span, size);
}

/** Clips the round solid's core to a face of A, and adds the ends of what remains as contacts. */
export function clipCoreToFace(a: Polytope, face: i32, size: Vec4): void {
  const plane = a.planes[face];
  const center = builder.frameB.origin;
  const half = builder.frameB.y * size.yyyy();
  let lower = -one();
  let upper = one();
  const count = a.cornerCount(face);
  let from = a.corner(face, count - 1);
  for (let i = 0; i < count; i++) {
    const to = a.corner(face, i);
    const outward = normalize(cross(to - from, plane));
    const room = dot(outward, to - center) + splat(builder.slop);
    const rate = dot(outward, half);
    if ((room + rate.abs()).x() < 0) return;
    const limit = room / rate;
    lower = (rate < zero()).choose(limit.max(lower), lower);
    upper = (rate > zero()).choose(limit.min(upper), upper);
    from = to;
  }
  if (!(lower.x() <= upper.x())) return;
  addOverFace(a, face, center + half * lower, size.wwww());
  if (((upper - lower) * size.yyyy()).x() > builder.slop) addOverFace(a, face, center + half * upper, size.wwww());
}

function addOverFace(a: Polytope, face: i32, core: Vec3, radius: Floats): void {
  builder.add(core - builder.normal * radius, a.heightAbove(face, core) - radius);
}

/**
 * The edge whose axis separates the core better than the builder's normal, which it then replaces. It is −1 if none
 * does.
 */
function findCrossedEdge(a: Polytope, tail: Vec3, span: Vec3, radius: f32): i32 {
  const tails = Vec3x4.repeat(tail);
  const spans = Vec3x4.repeat(span);
  let bestValue = builder.separation + radius + builder.slop;
  let best = -1;
  for (let i = 0; i < a.edgeQuads.length; i++) {
    const edges = a.edgeQuads[i];
    const turn = edges.left.dot(spans);
    const axes = edges.span.cross(spans);
    const heights = axisSeparations(edges, axes, turn, span, tails, straddles(edges, spans, turn));
    if (!(highest(heights).x() > bestValue)) continue;
    bestValue = highest(heights).x();
    best = 4 * i + highestLane(heights);
    builder.setAxis(unitAxis(axes, turn, best & 3), bestValue - radius);
  }
  return best;
}

function collideNearestEdge(a: Polytope, tail: Vec3, span: Vec3, size: Vec4): void {
  const tails = Vec3x4.repeat(tail);
  const spans = Vec3x4.repeat(span);
  const argMax = ArgMax.start();
  for (let i = 0; i < a.edgeQuads.length; i++) {
    const along = a.edgeQuads[i].span;
    const r = tails - a.edgeQuads[i].tail;
    const closest = ClosestPoints.of(
      along.lengthSquared(),
      along.dot(spans),
      dot(span, span),
      along.dot(r),
      spans.dot(r),
    );
    argMax.consider(i, -(r + spans * closest.onB - along * closest.onA).lengthSquared());
  }
  const edge = argMax.index();
  const edges = a.edgeQuads[edge >> 2];
  const edgeTail = edges.tail.lane(edge & 3);
  const edgeSpan = edges.span.lane(edge & 3);
  collideSegments(edgeTail, edgeSpan, 0, tail, span, size.w());
  if (builder.points.count != 1 || !(size.y() > 0)) return;

  // The capsule may be about to lie down on a face beside the edge. Of its points there, keep the far one.
  const normal = builder.normal;
  const face = a.faceAt(edgeTail + edgeSpan * splat(0.5), normal);
  if (!(dot(a.planes[face], normal).x() > LEANING_COSINE)) return;
  const points = builder.points;
  builder.normal = a.planes[face];
  clipCoreToFace(a, face, size);
  builder.normal = normal;
  const last = points[points.count - 1];
  const isLastFarther = points.count < 3 || lengthSquared(last - points[0]) > lengthSquared(points[1] - points[0]);
  const far = isLastFarther ? last : points[1];
  points.write(1, far);
  points.count = lengthSquared(far - points[0]) > 0.25 * size.w() * size.w() ? 2 : 1;
}
