// The part of a model's meshes that becomes cloth, as one triangle mesh.
import { checkSize } from "../../cloth/limits.js";
import { type Points, copyPoint, pointAt } from "../../cloth/mesh/points.js";
import { checkPositions } from "../../support/checks.js";
import type { MeshVertex } from "./GarmentShape.js";
import type { MeshAdapter } from "./MeshAdapter.js";
import { MeshPatch } from "./MeshPatch.js";

/** A vertex of one of a model's meshes, at rest and in model space. */
export type Vertex = MeshVertex<MeshAdapter>;

export interface Region {
  /** Mesh by mesh. */
  readonly vertices: readonly Vertex[];
  readonly positions: Float32Array;
  /** Three of `vertices` for each triangle. */
  readonly indices: readonly number[];
}

/** Some of the triangles of one mesh. */
export interface Triangles {
  readonly mesh: MeshAdapter;
  /** Three of the mesh's vertices for each triangle. */
  readonly corners: readonly number[];
}

export function regionOf(chosen: readonly Triangles[]): Region {
  const vertices: Vertex[] = [];
  const indices = chosen.flatMap(({ mesh, corners }) => {
    const rest = MeshPatch.original(mesh, "position");
    const numbers = new Map(
      [...new Set(corners)].map((index) => [index, vertices.push(vertexOf(mesh, rest, index)) - 1]),
    );
    return corners.map((index) => numbers.get(index) as number);
  });
  if (indices.length === 0)
    throw new RangeError("The garment has no triangles: none has all three corners among the chosen vertices.");
  checkSize(vertices.length, indices.length / 3);
  const positions = new Float32Array(3 * vertices.length);
  vertices.forEach(({ x, y, z }, i) => copyPoint([x, y, z], 0, positions, 3 * i));
  checkPositions("The garment's mesh", positions);
  return { vertices, positions, indices };
}

export function vertexOf(mesh: MeshAdapter, positions: Points, index: number): Vertex {
  const [x, y, z] = pointAt(positions, index);
  return { mesh, index, x, y, z };
}

/** Returns a vertex as the app's tests are given it: with the renderer's mesh in place of its adapter. */
export function forApp<Mesh>({ mesh, index, x, y, z }: Vertex): MeshVertex<Mesh> {
  return { mesh: mesh.mesh as Mesh, index, x, y, z };
}
