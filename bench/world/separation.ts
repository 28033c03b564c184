// The distance between two convex shapes, in plain f64 and by one method for every pairing. It is the widest gap
// between their shadows on any line, and that line is normal to a face or joins two of their edges or corners.
import type { Vec3 } from "../../scenes/formats/index.js";
import { rotate } from "../../scenes/math/rotation.js";
import { cross, dot, length, subtract, UP, X_AXIS } from "../../scenes/math/vector.js";
import { boxCorners, pointInWorld, type Pose, type SceneShape } from "../../scenes/worlds.js";

/** A point, a segment or a polyhedron, grown by a radius. Edges and normals are directions of any length. */
export interface Solid {
  readonly corners: readonly Vec3[];
  readonly edges: readonly Vec3[];
  readonly normals: readonly Vec3[];
  readonly radius: number;
}

const AXES: readonly Vec3[] = [X_AXIS, UP, [0, 0, 1]];

/** A line shorter than this has no direction to speak of. */
const SHORTEST_LINE = 1e-12;

/** Four points that span less volume than this (m³) lie in one plane. */
const FLATNESS = 1e-12;

export function solidOf(shape: SceneShape, pose: Pose): Solid {
  const { corners, edges, normals, radius } = localSolidOf(shape);
  const turn = (direction: Vec3): Vec3 => rotate(pose.rotation, direction);
  return {
    corners: corners.map((corner) => pointInWorld(pose, corner)),
    edges: edges.map(turn),
    normals: normals.map(turn),
    radius,
  };
}

/**
 * The signed distance between two solids: in overlap, minus the shortest move that parts them.
 * A result above `enough` is only a lower bound.
 */
export function separation(a: Solid, b: Solid, enough: number = Infinity): number {
  // Cores that meet at a point may offer no line, and are no farther apart than this.
  let widest = a.normals.length + b.normals.length ? -Infinity : -a.radius - b.radius;
  for (const line of linesBetween(a, b)) {
    const span = length(line);
    if (span < SHORTEST_LINE) continue;
    const [[lowA, highA], [lowB, highB]] = [shadowOf(a, line), shadowOf(b, line)];
    widest = Math.max(widest, Math.max(lowB - highA, lowA - highB) / span - a.radius - b.radius);
    if (widest > enough) break;
  }
  return widest;
}

/** A solid's extent along X, Y and Z. */
export function boundsOf(solid: Solid): { low: number; high: number }[] {
  return AXES.map((axis) => {
    const [low, high] = shadowOf(solid, axis);
    return { low: low - solid.radius, high: high + solid.radius };
  });
}

/** The least and the greatest reach of the corners along a line. */
function shadowOf({ corners }: Solid, line: Vec3): [low: number, high: number] {
  let [low, high] = [Infinity, -Infinity];
  for (const corner of corners) {
    const reach = dot(corner, line);
    low = Math.min(low, reach);
    high = Math.max(high, reach);
  }
  return [low, high];
}

function* linesBetween(a: Solid, b: Solid): Generator<Vec3> {
  yield* a.normals;
  yield* b.normals;
  for (const edge of a.edges) for (const other of b.edges) yield cross(edge, other);
  const edges = [...a.edges, ...b.edges];
  for (const corner of a.corners) {
    for (const other of b.corners) {
      const between = subtract(other, corner);
      yield between;
      for (const edge of edges) yield cross(edge, cross(between, edge));
    }
  }
}

function localSolidOf(shape: SceneShape): Solid {
  switch (shape.kind) {
    case "sphere":
      return { corners: [[0, 0, 0]], edges: [], normals: [], radius: shape.radius };
    case "capsule": {
      const corners = [-1, 1].map((end): Vec3 => [0, (end * shape.length) / 2, 0]);
      return { corners, edges: [UP], normals: [], radius: shape.radius };
    }
    case "box":
      return { corners: boxCorners(shape.halfExtents), edges: AXES, normals: AXES, radius: 0 };
    case "hull":
      return hullOf(shape.points);
  }
}

/** The convex hull of a few points: three make a face if none lies above them, and two in a face make an edge. */
function hullOf(corners: readonly Vec3[]): Solid {
  const edges = [];
  const normals = [];
  for (const [i, origin] of corners.entries()) {
    const spokes = corners.map((corner) => subtract(corner, origin));
    for (let j = i + 1; j < corners.length; j++) {
      let isEdge = false;
      for (const [k, spoke] of spokes.entries()) {
        const normal = cross(spokes[j], spoke);
        if (k === i || k === j || spokes.some((other) => dot(other, normal) > FLATNESS)) continue;
        isEdge = true;
        if (k > i) normals.push(normal);
      }
      if (isEdge) edges.push(spokes[j]);
    }
  }
  return { corners, edges, normals, radius: 0 };
}
