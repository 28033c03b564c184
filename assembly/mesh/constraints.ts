// A sheet's masses and constraints. Each takes its share of the fabric from the area around it, so the mesh's
// resolution does not change how the cloth behaves. src/cloth/mesh/Sheet.ts describes the lists.
import { List, Records } from "../base/Buffer";
import { vec4 } from "../math/vec3";
import { EdgeDef, Face, HingeDef } from "../protocol/clothRecords";
import { Groups } from "./Groups";
import { NONE } from "./HashChains";
import { Positions } from "./Positions";

/** A sliver counts as at least this high, relative to its base. Thinner ones hold their edge, but do not bend. */
const MIN_ASPECT: f64 = 0.02;

/** No point is lighter than this share of the mean, since a light point between heavy ones converges slowly. */
const MIN_MASS_SHARE: f64 = 0.1;

/** An edge is the diagonal of a quad if the cotangents of the angles facing it sum to less: about 77° each. */
const DIAGONAL_COTANGENTS: f64 = 0.45;

/** How far along the edge from `a` to `b` a wing's corner lies, from 0 to 1. */
function placeOf(positions: Positions, a: i32, b: i32, corner: i32): f64 {
  const length = positions.distance(a, b);
  return positions.between(a, corner).dot(positions.between(a, b)) / (length * length);
}

/** How high over that edge it lies. */
function heightOf(positions: Positions, a: i32, b: i32, corner: i32): f64 {
  return (2 * positions.area(a, b, corner)) / positions.distance(a, b);
}

/** Fills `areas` with the area that each point stands for. */
export function measurePointAreas(positions: Positions, triangles: List<i32>, ends: List<i32>, areas: List<f64>): void {
  areas.zero(positions.count);
  for (let i = 0; i < triangles.length; i += 3) {
    const area = positions.area(triangles[i], triangles[i + 1], triangles[i + 2]);
    for (let corner = i; corner < i + 3; corner++) areas[triangles[corner]] += area / 3;
  }
  let total: f64 = 0;
  for (let point = 0; point < areas.length; point++) total += areas[point];
  const spacing = meanEdgeLength(positions, ends);
  const least = MIN_MASS_SHARE * max(total / areas.length, MIN_ASPECT * (spacing * spacing));
  for (let point = 0; point < areas.length; point++) areas[point] = max(areas[point], least);
}

export function meanEdgeLength(positions: Positions, ends: List<i32>): f64 {
  let total: f64 = 0;
  for (let i = 0; i < ends.length; i += 2) total += positions.distance(ends[i], ends[i + 1]);
  return total / (ends.length / 2);
}

/**
 * An edge of length L between triangles of area A is a spring of stiffness A / (L² c). A diagonal's is 4 times that.
 * Edges that are held at both ends are left out.
 */
export function describeEdges(
  positions: Positions,
  ends: List<i32>,
  wings: Groups,
  isHeld: List<bool>,
  stretchCompliance: f64,
  shearCompliance: f64,
  defs: Records<EdgeDef>,
): void {
  for (let edge = 0; edge < wings.count; edge++) {
    const a = ends[2 * edge];
    const b = ends[2 * edge + 1];
    if (isHeld[a] && isHeld[b]) continue;
    let area: f64 = 0;
    let cotangents: f64 = 0;
    for (let i = wings.start(edge); i < wings.end(edge); i++) {
      const along = placeOf(positions, a, b, wings[i]);
      const aspect = max(heightOf(positions, a, b, wings[i]) / positions.distance(a, b), MIN_ASPECT);
      area += aspect / 2;
      cotangents += (aspect * aspect - along * (1 - along)) / aspect;
    }
    const isDiagonal = wings.size(edge) == 2 && abs(cotangents) < DIAGONAL_COTANGENTS;
    const def = defs.appendZeroed();
    def.a = a;
    def.b = b;
    def.compliance = <f32>((isDiagonal ? shearCompliance / 4 : stretchCompliance) / area);
  }
}

/** One hinge for each wing after the first, unless all its four points are held. */
export function describeHinges(
  positions: Positions,
  ends: List<i32>,
  wings: Groups,
  isHeld: List<bool>,
  bendCompliance: f64,
  defs: Records<HingeDef>,
): void {
  for (let edge = 0; edge < wings.count; edge++) {
    const a = ends[2 * edge];
    const b = ends[2 * edge + 1];
    let previous = NONE;
    for (let i = wings.start(edge); i < wings.end(edge); i++) {
      const corner = wings[i];
      if (!(heightOf(positions, a, b, corner) > MIN_ASPECT * positions.distance(a, b))) continue;
      if (previous != NONE && !(isHeld[a] && isHeld[b] && isHeld[previous] && isHeld[corner]))
        describeHinge(positions, a, b, previous, corner, bendCompliance, defs.appendZeroed());
      previous = corner;
    }
  }
}

/**
 * Unfolded, the line between two wings' corners crosses the edge; the weights measure how far it misses. With heights
 * g and h, that is θ g h / (g + h) at an angle θ, whose energy is θ² L / (c (g + h)).
 */
function describeHinge(positions: Positions, a: i32, b: i32, c: i32, d: i32, compliance: f64, def: HingeDef): void {
  const g = heightOf(positions, a, b, c);
  const h = heightOf(positions, a, b, d);
  const span = g + h;
  const ofFirst = h / span;
  const ofSecond = g / span;
  const crossing = ofFirst * placeOf(positions, a, b, c) + ofSecond * placeOf(positions, a, b, d);
  const lever = g * ofFirst;
  def.particles = i32x4(a, b, c, d);
  def.weights = vec4(<f32>(crossing - 1), <f32>-crossing, <f32>ofFirst, <f32>ofSecond);
  def.compliance = <f32>((compliance * (lever * lever) * span) / (2 * positions.distance(a, b)));
}

export function describeFaces(triangles: List<i32>, faces: Records<Face>): void {
  for (let i = 0; i < triangles.length; i += 3) {
    const face = faces.appendZeroed();
    face.a = triangles[i];
    face.b = triangles[i + 1];
    face.c = triangles[i + 2];
  }
}
