import type { Vec3 } from "../support/tuples.js";

/** A hull or a mesh, as the kernel takes it. */
export interface GeometryData {
  readonly isMesh: boolean;
  /** The x, y and z of each vertex. */
  readonly vertices: Float32Array;
  /**
   * Three for each triangle of a mesh. For each face of a hull, the number of its corners and then those, in the order
   * that makes cross products point out.
   */
  readonly indices: Int32Array;
}

/** A hull or a mesh that another world of the same solver holds: that world's id, and the geometry's there. */
export interface LentGeometry {
  readonly lender: number;
  readonly lentId: number;
}

export function vertexAt(vertices: ArrayLike<number>, index: number): Vec3 {
  return [vertices[3 * index], vertices[3 * index + 1], vertices[3 * index + 2]];
}

/** The vertex numbers of each face, as views of the indices. */
export function* facesOf({ isMesh, indices }: GeometryData): Generator<Int32Array> {
  for (let at = 0; at < indices.length;) {
    const count = isMesh ? 3 : indices[at++];
    yield indices.subarray(at, (at += count));
  }
}

/** A copy that is scaled about the origin, by a factor above zero, and perhaps has x negated. */
export function transformGeometry(data: GeometryData, scale: number, mirrorsX: boolean): GeometryData {
  const vertices = data.vertices.map((value, i) => value * (mirrorsX && i % 3 === 0 ? -scale : scale));
  const result = { isMesh: data.isMesh, vertices, indices: data.indices.slice() };
  if (mirrorsX) for (const face of facesOf(result)) face.reverse();
  return result;
}

/** The two vertex numbers of each edge. */
export function edgesOf(data: GeometryData): number[] {
  const count = data.vertices.length / 3;
  const keys = new Set<number>();
  for (const face of facesOf(data)) {
    face.forEach((from, i) => {
      const to = face[(i + 1) % face.length];
      keys.add(Math.min(from, to) * count + Math.max(from, to));
    });
  }
  return [...keys].flatMap((key) => [Math.floor(key / count), key % count]);
}
