// A box against a box, by the separating axis test with three axes to a vector, and against a sphere.
import { Floats, highest, highestLane, splat, zero } from "../../math/floats";
import { Mat4 } from "../../math/Mat4";
import { Vec3, cross, dot, normalize, unit, xyzOnly } from "../../math/vec3";
import { Vec3x4 } from "../../math/Vec3x4";
import { builder } from "./ManifoldBuilder";
import { addCrossing } from "./segments";

/**
 * Two edges give no separating axis if the squared sine of their angle is below this: rounding would set its direction.
 */
const PARALLEL_SINE_SQUARED: f32 = 1e-5;

export function collideBoxSphere(half: Vec3, radius: f32): void {
  const center = builder.frameB.origin;
  const gap = center - center.clamp(-half, half);
  let height = dot(gap, gap).sqrt();
  let normal = gap / height;
  if (!(height.x() > 0.01 * builder.slop)) {
    const heights = xyzOnly(center.abs() - half);
    height = highest(heights);
    normal = unit(highestLane(heights)).timesSign(center);
  }
  const distance = height - splat(radius);
  if (builder.setAxis(normal, distance.x())) builder.add(center - normal * splat(radius), distance);
}

export function collideBoxes(halfA: Vec3, halfB: Vec3): void {
  const frameB = builder.frameB;
  const back = frameB.transposedAxes();
  back.origin = -back.direction(frameB.origin);
  const facesOfA = xyzOnly(frameB.origin.abs() - halfA - frameB.extents(halfB));
  const facesOfB = xyzOnly(back.origin.abs() - halfB - back.extents(halfA));
  const separationA = highest(facesOfA).x();
  const separationB = highest(facesOfB).x();
  const separationOfFaces = max(separationA, separationB);
  builder.separation = separationOfFaces;
  if (!(separationOfFaces <= builder.maxSeparation)) return;

  const x = frameB.x.abs();
  const y = frameB.y.abs();
  const z = frameB.z.abs();
  const edges = Vec3x4.of(
    edgeSeparations(frameB, frameB.x, halfA, y * halfB.zzzz() + z * halfB.yyyy()),
    edgeSeparations(frameB, frameB.y, halfA, z * halfB.xxxx() + x * halfB.zzzz()),
    edgeSeparations(frameB, frameB.z, halfA, x * halfB.yyyy() + y * halfB.xxxx()),
  );
  const separationOfEdges = highest(edges.largest()).x();
  builder.separation = separationOfEdges;
  if (separationOfEdges > builder.maxSeparation) return;

  if (separationOfEdges <= separationOfFaces + builder.tolerance) {
    if (separationB > separationA + builder.slop) {
      builder.inverseFrameB = back;
      builder.swapRoles();
      collideFace(highestLane(facesOfB), halfB, halfA, separationB);
      builder.swapRoles();
    } else {
      collideFace(highestLane(facesOfA), halfA, halfB, separationA);
    }
    if (builder.points.count || !(separationOfEdges > separationOfFaces)) return;
  }
  const axisA = highestLane(edges.largest());
  collideEdges(axisA, halfA, highestLane(xyzOnly(edges.lane(axisA))), halfB, separationOfEdges);
}

/**
 * Separations along the cross products of A's three axes with one edge of B.
 *
 * @param widthB B's half widths along those products.
 */
function edgeSeparations(frameB: Mat4, edge: Vec3, halfA: Vec3, widthB: Vec3): Floats {
  const widthA = halfA.yzx() * edge.abs().zxy() + halfA.zxy() * edge.abs().yzx();
  const squares = edge * edge;
  const squaredSines = (squares.yzx() + squares.zxy()).xyz();
  const separations = (cross(edge, frameB.origin).abs() - widthA - widthB) / squaredSines.sqrt();
  return (squaredSines > splat(PARALLEL_SINE_SQUARED)).choose(separations, splat(-Infinity));
}

function collideEdges(axisA: i32, halfA: Vec3, axisB: i32, halfB: Vec3, separation: f32): void {
  const frameB = builder.frameB;
  const across = normalize(cross(unit(axisA), frameB.axis(axisB)));
  const normal = across.timesSign(dot(across, frameB.origin));
  builder.setAxis(normal, separation);
  const cornerA = halfA.timesSign(normal);
  const cornerB = halfB.timesSign(-frameB.transposedDirection(normal));
  const spanA = cornerA * unit(axisA) * splat(-2);
  const spanB = frameB.axis(axisB) * cornerB.spread(axisB) * splat(-2);
  addCrossing(cornerA, spanA, frameB.point(cornerB), spanB, 0);
}

/** Builds a face contact, by clipping the most opposed face of B to the face of A that lies across `axis`. */
function collideFace(axis: i32, halfA: Vec3, halfB: Vec3, separation: f32): void {
  const frameB = builder.frameB;
  const normal = unit(axis).timesSign(frameB.origin);
  builder.setAxis(normal, separation);
  const slant = frameB.transposedDirection(normal);
  const incident = highestLane(xyzOnly(slant.abs()));
  const second = incident == 2 ? 0 : incident + 1;
  const third = incident == 0 ? 2 : incident - 1;
  const center = frameB.origin - frameB.axis(incident) * halfB.timesSign(slant).spread(incident);
  const side = frameB.axis(second) * halfB.spread(second);
  const otherSide = frameB.axis(third) * halfB.spread(third);
  const corners = builder.points;
  corners.count = 4;
  corners.write(0, center - side - otherSide);
  corners.write(1, center - side + otherSide);
  corners.write(2, center + side + otherSide);
  corners.write(3, center + side - otherSide);

  // Only the sides that B's face overhangs cut it. The slack spares boxes that are stacked flush.
  const overhang = side.abs() + otherSide.abs() - halfA - splat(builder.slop);
  const sides = 0b111 & ~(1 << axis);
  for (let axes = (overhang + center > zero()).bits() & sides; axes; axes &= axes - 1) {
    builder.clip(unit(ctz(axes)), halfA.lane(ctz(axes)));
  }
  for (let axes = (overhang - center > zero()).bits() & sides; axes; axes &= axes - 1) {
    builder.clip(-unit(ctz(axes)), halfA.lane(ctz(axes)));
  }
  builder.makeFaceContacts(halfA.spread(axis));
}
