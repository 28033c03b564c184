// Solids for tests, and their distances by brute force in plain numbers.
import { edgesOf, facesOf, vertexAt } from "../../src/solver/GeometryData.js";
import { hullOf } from "../../src/rigid/geometry/hullOf.js";
import { meshOf } from "../../src/rigid/geometry/meshOf.js";
import { add, cross, dot, length, scale, subtract, transformPoint } from "../../src/support/algebra.js";

export const CONVEX = ["box", "capsule", "sphere", "hull"];

export const box = (...halfExtents) => ({ kind: "box", halfExtents });
export const sphere = (radius) => ({ kind: "sphere", radius });
export const capsule = (radius, length) => ({ kind: "capsule", radius, length });
export const hull = (points) => ({ kind: "hull", geometry: hullOf("points", points.flat()) });
export const mesh = (points, indices) => ({ kind: "mesh", geometry: meshOf("mesh", points.flat(), indices) });
export const PLANE = { kind: "plane" };

export const unit = (v) => scale(v, 1 / length(v));
export const turn = (axis, angle) => [...scale(unit(axis), Math.sin(angle / 2)), Math.cos(angle / 2)];
export const cornersOf = (half) => [0, 1, 2, 3, 4, 5, 6, 7].map((i) => half.map((x, k) => ((i >> k) & 1 ? x : -x)));

export function prism(sides, radius, halfHeight) {
  const angles = Array.from({ length: sides }, (_, i) => (2 * Math.PI * i) / sides);
  return hull(
    angles.flatMap((t) => [-halfHeight, halfHeight].map((y) => [radius * Math.cos(t), y, radius * Math.sin(t)])),
  );
}

/** A square of cells × cells over ±half. */
export function terrain(cells, half, height = () => 0) {
  const [points, indices] = [[], []];
  for (let i = 0; i <= cells; i++) {
    for (let j = 0; j <= cells; j++) {
      const [x, z] = [i, j].map((step) => half * ((2 * step) / cells - 1));
      const at = points.push([x, height(x, z), z]) - 1;
      if (i && j) indices.push(at, at - 1, at - cells - 2, at, at - cells - 1, at - cells - 2);
    }
  }
  return mesh(points, indices);
}

export function randomSolid(dice, kind, size = 1) {
  const between = (lower, upper) => size * dice.between(lower, upper);
  if (kind === "box") return box(between(0.2, 1), between(0.2, 1), between(0.2, 1));
  if (kind === "sphere") return sphere(between(0.2, 1));
  if (kind === "capsule") return capsule(between(0.1, 0.5), between(0.2, 2));
  if (dice.between(0, 1) < 0.25) return prism(dice.pick([3, 5, 8]), between(0.4, 1), between(0.2, 1));
  const shift = dice.triple(-0.3 * size, 0.3 * size);
  return hull(
    Array.from({ length: dice.pick([6, 10, 14]) }, () => add(shift, scale(dice.direction().asArray(), size))),
  );
}

const SKEW = [0.3, 0.5, 0.7];
const cores = new WeakMap();

/** The vertices, edges and face normals of a convex solid in the world, before it is grown by its radius. */
function coreOf(solid) {
  if (!cores.has(solid)) cores.set(solid, solid.radius ? roundCore(solid) : polytopeCore(solid));
  return cores.get(solid);
}

function roundCore(solid) {
  const vertices = [-0.5, 0.5].map((end) => transformPoint(solid, [0, end * (solid.length ?? 0), 0]));
  return { vertices, edges: [vertices], normals: [], radius: solid.radius };
}

const CUBE = hull(cornersOf([1, 1, 1])).geometry;

function polytopeCore(solid) {
  const data = solid.geometry ?? { ...CUBE, vertices: CUBE.vertices.map((x, i) => x * solid.halfExtents[i % 3]) };
  const at = (index) => transformPoint(solid, vertexAt(data.vertices, index));
  const vertices = Array.from({ length: data.vertices.length / 3 }, (_, i) => at(i));
  const edges = edgesOf(data).flatMap((from, i, all) => (i % 2 ? [] : [[vertices[from], vertices[all[i + 1]]]]));
  const normals = [...facesOf(data)].map(([a, b, c]) => cross(subtract(at(b), at(a)), subtract(at(c), at(a))));
  return { vertices, edges, normals, radius: 0 };
}

export function extent(solid, direction) {
  const { vertices, radius } = coreOf(solid);
  let most = -Infinity;
  for (const vertex of vertices) most = Math.max(most, dot(vertex, direction));
  return most + radius;
}

export const separationAlong = (a, b, axis) => -extent(b, scale(axis, -1)) - extent(a, axis);

/** Negative in overlap. It is the best separation along any axis that two features define. A mesh is one triangle. */
export function distance(a, b) {
  const [first, second] = [coreOf(a), coreOf(b)];
  const axes = [...first.normals, ...second.normals, SKEW];
  // Cores that lie in one line define no axis across it.
  for (const [p, q] of [first.edges[0], second.edges[0]]) axes.push(cross(subtract(q, p), SKEW));
  for (const [p, q] of first.edges) for (const [r, s] of second.edges) axes.push(cross(subtract(q, p), subtract(s, r)));
  for (const p of first.vertices) for (const q of second.vertices) axes.push(subtract(q, p));
  for (const [one, other] of [
    [first, second],
    [second, first],
  ]) {
    for (const [p, q] of one.edges) {
      for (const r of other.vertices) axes.push(cross(subtract(q, p), cross(subtract(q, p), subtract(r, p))));
    }
  }
  let best = -Infinity;
  for (const axis of axes.filter((v) => length(v) > 0).map(unit)) {
    best = Math.max(best, separationAlong(a, b, axis), separationAlong(a, b, scale(axis, -1)));
  }
  return best;
}

export const pointAt = (position) => ({ ...sphere(1e-30), position, rotation: [0, 0, 0, 1] });
export const distanceToPoint = (solid, point) => distance(solid, pointAt(point));
export const moved = (solid, move) => ({ ...solid, position: add(solid.position, move) });
