/** A cloth, or the part of a model that becomes one, may have this many vertices and twice as many triangles. */
const MAX_VERTICES = 250_000;

export function checkSize(vertices: number, triangles: number): void {
  if (vertices > MAX_VERTICES)
    throw new RangeError(`A cloth may have ${MAX_VERTICES} vertices, and this has ${vertices}.`);
  if (triangles > 2 * MAX_VERTICES)
    throw new RangeError(`A cloth may have ${2 * MAX_VERTICES} triangles, and this has ${triangles}.`);
}
