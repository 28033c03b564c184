// The frames of a coarse sheet's points, from their edges.
import { Records } from "../../base/Buffer";
import { Vec3d } from "../../math/Vec3d";
import { Groups } from "../../mesh/Groups";
import { Positions } from "../../mesh/Positions";
import { Spoke } from "../MeshDeformer";

/** Edges span no plane if the determinant of their moments is under this share of the trace's square. */
const MIN_SPAN: f64 = 1e-6;

/** Fills `normals` with the unit normal of the plane that each point's edges lie nearest to, and adds its spokes. */
export function findFrames(positions: Positions, neighbours: Groups, normals: Positions, spokes: Records<Spoke>): void {
  for (let point = 0; point < neighbours.count; point++) {
    const normal = normalAt(positions, neighbours, point);
    normals.add(normal.narrow());
    addSpokes(positions, neighbours, point, normal, spokes);
  }
}

/** The normal may be on either side. It is zero if the edges span no plane. */
function normalAt(positions: Positions, neighbours: Groups, point: i32): Vec3d {
  const start = neighbours.start(point);
  const end = neighbours.end(point);
  const largest = Vec3d.of(0, 0, 0);
  for (let i = start; i < end; i++) {
    for (let k = start; k < i; k++) {
      const normal = positions.between(point, neighbours[i]).cross(positions.between(point, neighbours[k]));
      if (normal.length() > largest.length()) largest.set(normal);
    }
  }
  const sum = Vec3d.of(0, 0, 0);
  for (let i = start; i < end; i++) {
    for (let k = start; k < i; k++) {
      const normal = positions.between(point, neighbours[i]).cross(positions.between(point, neighbours[k]));
      sum.set(sum + normal * normal.dot(largest));
    }
  }
  return sum * (sum.length() > 0 ? 1 / sum.length() : 0);
}

/**
 * Adds the weights under which the edges from a point sum to two orthonormal tangents. They are a least-squares fit, so
 * on a deformed sheet the same sums give the deformed tangents. A point whose edges span no plane has none.
 */
function addSpokes(positions: Positions, neighbours: Groups, point: i32, normal: Vec3d, spokes: Records<Spoke>): void {
  const longest = Vec3d.of(0, 0, 0);
  for (let i = neighbours.start(point); i < neighbours.end(point); i++) {
    const tangent = normal.cross(positions.between(point, neighbours[i]));
    if (tangent.length() > longest.length()) longest.set(tangent);
  }
  const first = longest * (1 / longest.length());
  const second = normal.cross(first);

  let uu: f64 = 0;
  let uv: f64 = 0;
  let vv: f64 = 0;
  for (let i = neighbours.start(point); i < neighbours.end(point); i++) {
    const edge = positions.between(point, neighbours[i]);
    uu += edge.dot(first) * edge.dot(first);
    uv += edge.dot(first) * edge.dot(second);
    vv += edge.dot(second) * edge.dot(second);
  }
  const determinant = uu * vv - uv * uv;
  if (!(determinant > MIN_SPAN * (uu + vv) * (uu + vv))) return;
  for (let i = neighbours.start(point); i < neighbours.end(point); i++) {
    const edge = positions.between(point, neighbours[i]);
    const spoke = spokes.append();
    spoke.particle = point;
    spoke.neighbour = neighbours[i];
    spoke.alongFirst = <f32>((vv * edge.dot(first) - uv * edge.dot(second)) / determinant);
    spoke.alongSecond = <f32>((uu * edge.dot(second) - uv * edge.dot(first)) / determinant);
  }
}
