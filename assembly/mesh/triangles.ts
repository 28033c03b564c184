// Passes over a mesh's triangles as a renderer has them. A corner may name a vertex that the mesh does not have.
import { List } from "../base/Buffer";
import { scratchList } from "../base/scratch";
import { NONE } from "./HashChains";
import { Positions } from "./Positions";

/** Returns the place of the first corner that names no vertex, or NONE. */
export function findStrayCorner(corners: List<i32>, vertexCount: i32): i32 {
  for (let i = 0; i < corners.length; i++) if (<u32>corners[i] >= <u32>vertexCount) return i;
  return NONE;
}

/** Lists each vertex that the corners name once, in the order of its first use. */
export function listDistinct(corners: List<i32>, vertexCount: i32, vertices: List<i32>): void {
  const isListed = scratchList<bool>(vertexCount);
  for (let i = 0; i < corners.length; i++) {
    const vertex = corners[i];
    if (<u32>vertex >= <u32>vertexCount || isListed[vertex]) continue;
    isListed[vertex] = true;
    vertices.push(vertex);
  }
}

/** Adds each triangle to `inside` if all its corners are marked, and otherwise to `outside`. */
export function sortTriangles(corners: List<i32>, marks: List<bool>, inside: List<i32>, outside: List<i32>): void {
  for (let i = 0; i + 2 < corners.length; i += 3) {
    const a = corners[i];
    const b = corners[i + 1];
    const c = corners[i + 2];
    addTriangle(isMarked(marks, a) && isMarked(marks, b) && isMarked(marks, c) ? inside : outside, a, b, c);
  }
}

/** The length of the longest edge from one of these vertices to one that is not among them. */
export function longestEdgeOutOf(vertices: List<i32>, corners: List<i32>, positions: Positions): f64 {
  const isInside = scratchList<bool>(positions.count);
  for (let i = 0; i < vertices.length; i++) isInside[vertices[i]] = true;
  let longest: f64 = 0;
  for (let first = 0; first + 2 < corners.length; first += 3) {
    for (let i = first, a = corners[first + 2]; i < first + 3; a = corners[i++]) {
      const b = corners[i];
      if (max(<u32>a, <u32>b) >= <u32>isInside.length || isInside[a] == isInside[b]) continue;
      const length = positions.distance(a, b);
      if (length > longest && length < Infinity) longest = length;
    }
  }
  return longest;
}

export function addTriangle(corners: List<i32>, a: i32, b: i32, c: i32): void {
  const end = corners.length;
  corners.resize(end + 3);
  corners[end] = a;
  corners[end + 1] = b;
  corners[end + 2] = c;
}

/** An index outside the list counts as unmarked. */
export function isMarked(marks: List<bool>, index: i32): bool {
  return <u32>index < <u32>marks.length && marks[index];
}
