// A box against a box, by the separating axis test with three axes to a vector, and against a sphere.
import { Floats, highest, highestLane, splat, zero } from "../../math/floats";
import { Mat4 } from "../../math/Mat4";
import { Vec3, cross, dot, normalize, unit, xyzOnly } from "../../math/vec3";
import { Vec3x4 } from "../../math/Vec3x4";
import { manifold } from "./Manifold";
import { addCrossing } from "./segments";

/** Edges give no axis if the squared sine of their angle is below this. */
const PARALLEL: f32 = 1e-5;

export function touchBoxSphere(half: Vec3, radius: f32): void {
  const center = manifold.place.origin;
  const gap = center - center.clamp(-half, half);
  let height = dot(gap, gap).sqrt();
  let normal = gap / height;
  if (!(height.x() > 0.01 * manifold.slack)) {
    const heights = xyzOnly(center.abs() - half);
    height = highest(heights);
    normal = unit(highestLane(heights)).timesSign(center);
  }
  const distance = height - splat(radius);
  if (manifold.separate(normal, distance.x())) manifold.add(center - normal * splat(radius), distance);
}

export function touchBoxes(halfA: Vec3, halfB: Vec3): void {
  const place = manifold.place;
  const back = place.transposedAxes();
  back.origin = -back.direction(place.origin);
  const facesOfA = xyzOnly(place.origin.abs() - halfA - place.extents(halfB));
  const facesOfB = xyzOnly(back.origin.abs() - halfB - back.extents(halfA));
  const overA = highest(facesOfA).x();
  const overB = highest(facesOfB).x();
  const overFaces = max(overA, overB);
  manifold.separation = overFaces;
  if (!(overFaces <= manifold.reach)) return;

  const x = place.x.abs();
  const y = place.y.abs();
  const z = place.z.abs();
  const edges = Vec3x4.of(
    overEdges(place, place.x, halfA, y * halfB.zzzz() + z * halfB.yyyy()),
    overEdges(place, place.y, halfA, z * halfB.xxxx() + x * halfB.zzzz()),
    overEdges(place, place.z, halfA, x * halfB.yyyy() + y * halfB.xxxx()),
  );
  const overEdge = highest(edges.largest()).x();
  manifold.separation = overEdge;
  if (overEdge > manifold.reach) return;

  if (overEdge <= overFaces + manifold.tolerance) {
    if (overB > overA + manifold.slack) {
      manifold.reverse = back;
      manifold.turnAround();
      touchFace(highestLane(facesOfB), halfB, halfA, overB);
      manifold.turnAround();
    } else {
      touchFace(highestLane(facesOfA), halfA, halfB, overA);
    }
    if (manifold.points.count || !(overEdge > overFaces)) return;
  }
  const axisA = highestLane(edges.largest());
  touchEdges(axisA, halfA, highestLane(xyzOnly(edges.lane(axisA))), halfB, overEdge);
}

/**
 * Separations along the cross products of A's three axes with one edge of B.
 *
 * @param widthB B's half widths along those products.
 */
function overEdges(place: Mat4, edge: Vec3, halfA: Vec3, widthB: Vec3): Floats {
  const widthA = halfA.yzx() * edge.abs().zxy() + halfA.zxy() * edge.abs().yzx();
  const squares = edge * edge;
  const squaredSines = (squares.yzx() + squares.zxy()).xyz();
  const separations = (cross(edge, place.origin).abs() - widthA - widthB) / squaredSines.sqrt();
  return (squaredSines > splat(PARALLEL)).choose(separations, splat(-Infinity));
}

function touchEdges(axisA: i32, halfA: Vec3, axisB: i32, halfB: Vec3, separation: f32): void {
  const place = manifold.place;
  const across = normalize(cross(unit(axisA), place.axis(axisB)));
  const normal = across.timesSign(dot(across, place.origin));
  manifold.separate(normal, separation);
  const cornerA = halfA.timesSign(normal);
  const cornerB = halfB.timesSign(-place.transposedDirection(normal));
  const spanA = cornerA * unit(axisA) * splat(-2);
  const spanB = place.axis(axisB) * cornerB.spread(axisB) * splat(-2);
  addCrossing(cornerA, spanA, place.point(cornerB), spanB, 0);
}

/** Clips the face of B that is most opposed to a face of A. */
function touchFace(axis: i32, halfA: Vec3, halfB: Vec3, separation: f32): void {
  const place = manifold.place;
  const normal = unit(axis).timesSign(place.origin);
  manifold.separate(normal, separation);
  const slant = place.transposedDirection(normal);
  const opposed = highestLane(xyzOnly(slant.abs()));
  const second = opposed == 2 ? 0 : opposed + 1;
  const third = opposed == 0 ? 2 : opposed - 1;
  const center = place.origin - place.axis(opposed) * halfB.timesSign(slant).spread(opposed);
  const side = place.axis(second) * halfB.spread(second);
  const otherSide = place.axis(third) * halfB.spread(third);
  const corners = manifold.points;
  corners.count = 4;
  corners.write(0, center - side - otherSide);
  corners.write(1, center - side + otherSide);
  corners.write(2, center + side + otherSide);
  corners.write(3, center + side - otherSide);

  // Only the sides that B's face overhangs cut it. The slack spares boxes that are stacked flush.
  const overhang = side.abs() + otherSide.abs() - halfA - splat(manifold.slack);
  const sides = 0b111 & ~(1 << axis);
  for (let axes = (overhang + center > zero()).bits() & sides; axes; axes &= axes - 1) {
    manifold.cut(unit(ctz(axes)), halfA.lane(ctz(axes)));
  }
  for (let axes = (overhang - center > zero()).bits() & sides; axes; axes &= axes - 1) {
    manifold.cut(-unit(ctz(axes)), halfA.lane(ctz(axes)));
  }
  manifold.settleOn(halfA.spread(axis));
}
