import { List } from "../base/Buffer";
import { scratch } from "../base/scratch";
import { Groups, Memberships } from "./Groups";
import { HashChains, NONE, hashOf } from "./HashChains";

/**
 * Fills the lists of a sheet, which src/cloth/mesh/Sheet.ts describes. Triangles that repeat a corner, or another
 * triangle in either direction, are dropped. All that is listed is in the order in which the triangles come to it.
 */
export function connectSheet(
  pointCount: i32,
  corners: List<i32>,
  triangles: List<i32>,
  ends: List<i32>,
  wings: Groups,
  neighbours: Groups,
): void {
  dropRepeats(corners, triangles);
  const edges = HashChains.create(triangles.length / 2);
  const winged = scratch<Memberships>();
  for (let i = 0; i < triangles.length; i += 3) {
    const a = triangles[i];
    const b = triangles[i + 1];
    const c = triangles[i + 2];
    winged.add(includeEdge(edges, ends, a, b), c);
    winged.add(includeEdge(edges, ends, b, c), a);
    winged.add(includeEdge(edges, ends, c, a), b);
  }
  wings.collect(ends.length / 2, winged);

  const joined = winged;
  joined.clear();
  for (let i = 0; i < ends.length; i++) joined.add(ends[i], ends[i ^ 1]);
  neighbours.collect(pointCount, joined);
}

function dropRepeats(corners: List<i32>, triangles: List<i32>): void {
  const faces = HashChains.create(corners.length / 3);
  for (let i = 0; i < corners.length; i += 3) {
    const a = corners[i];
    const b = corners[i + 1];
    const c = corners[i + 2];
    if (a == b || b == c || c == a) continue;
    const hash = hashOf(min(min(a, b), c), max(max(a, b), c), a + b + c);
    let face = faces.first(hash);
    while (face != NONE && !(has(triangles, face, a) && has(triangles, face, b) && has(triangles, face, c)))
      face = faces.next(face);
    if (face != NONE) continue;
    faces.add(hash);
    for (let corner = i; corner < i + 3; corner++) triangles.push(corners[corner]);
  }
}

function has(triangles: List<i32>, face: i32, point: i32): bool {
  return triangles[3 * face] == point || triangles[3 * face + 1] == point || triangles[3 * face + 2] == point;
}

/** Returns the number of an edge, which is new unless it was there already in either direction. */
function includeEdge(edges: HashChains, ends: List<i32>, a: i32, b: i32): i32 {
  const hash = hashOf(min(a, b), max(a, b), 0);
  for (let edge = edges.first(hash); edge != NONE; edge = edges.next(edge)) {
    const from = ends[2 * edge];
    const to = ends[2 * edge + 1];
    if ((from == a && to == b) || (from == b && to == a)) return edge;
  }
  edges.add(hash);
  ends.push(a);
  ends.push(b);
  return ends.length / 2 - 1;
}
