// Distances between shapes in plain f64, by one method for all pairings. A shape is the set of points
// centre + Σ tᵢ · edgeᵢ with |tᵢ| ≤ 1, grown by a radius; so is the difference of two shapes.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { AXES, box, capsule, sphere } from "./Lab.js";

export const KINDS = ["sphere", "capsule", "box"];

export function randomShape(dice, kind) {
  const [a, b, c] = dice.triple(0.2, 1);
  return { sphere: sphere(a), capsule: capsule(a / 2, 2 * b), box: box(a, b, c) }[kind];
}

function solidOf({ shape, position, rotation }, roundsBoxes) {
  const edge = (axis, length) => AXES[axis].scale(length).applyRotationQuaternion(rotation);
  if (shape.kind !== "box")
    return { position, edges: shape.length ? [edge(1, shape.length / 2)] : [], radius: shape.radius };
  const radius = roundsBoxes ? Math.min(0.04, 0.1 * Math.min(...shape.halfExtents)) : 0;
  return { position, edges: shape.halfExtents.map((half, axis) => edge(axis, half - radius)), radius };
}

/** As in Bullet, a box has rounded edges unless it meets another box. */
export function solidsOf(a, b) {
  return [a, b].map((body) => solidOf(body, a.shape.kind !== b.shape.kind));
}

export function widthAlong({ edges, radius }, direction) {
  return edges.reduce((sum, edge) => sum + Math.abs(edge.dot(direction)), radius);
}

/** The gap between the two shapes' shadows on a line, B being the farther along it. */
export function gapAlong(a, b, direction) {
  return direction.dot(b.position.subtract(a.position)) - widthAlong(a, direction) - widthAlong(b, direction);
}

/** In overlap, minus the length of the shortest move that parts them. */
export function signedDistance(a, b) {
  const edges = [...a.edges, ...b.edges];
  const between = b.position.subtract(a.position);
  const radii = a.radius + b.radius;
  const normals = edges.flatMap((edge, i) => edges.slice(0, i).map((other) => edge.cross(other)));
  const gaps = normals
    .filter((normal) => normal.length() > 1e-9)
    .map((normal) => gapAlong(a, b, normal.normalize().scale(normal.dot(between) < 0 ? -1 : 1)));
  const widest = Math.max(...gaps);
  if (edges.length >= 3 && widest <= -radii) return widest;

  // The cores are apart: shorten the vector between them along one edge at a time.
  const shares = edges.map(() => 0);
  for (let round = 0, change = 1; round < 1e6 && change > 1e-10; round++) {
    change = 0;
    edges.forEach((edge, i) => {
      const share = Math.min(1, Math.max(-1, shares[i] + between.dot(edge) / edge.lengthSquared()));
      edge.scaleAndAddToRef(shares[i] - share, between);
      change += Math.abs(share - shares[i]);
      shares[i] = share;
    });
  }
  return between.length() - radii;
}

export function distanceFromPoint(solid, position) {
  return signedDistance(solid, { position, edges: [], radius: 0 });
}

/** From the centre to a farthest point in a direction: anywhere on the edge or face, if that is what lies there. */
export function farthestPoint(dice, { edges, radius }, direction) {
  const share = (edge) =>
    Math.abs(edge.dot(direction)) < 1e-9 ? dice.between(-0.9, 0.9) : Math.sign(edge.dot(direction));
  return edges.reduce((sum: Vector3, edge) => sum.add(edge.scale(share(edge))), direction.scale(radius));
}
