// The part of a model's meshes that becomes cloth, as one triangle mesh.
import { checkSize } from "../../cloth/limits.js";
import type { Points } from "../../cloth/mesh/points.js";
import { checkPositions } from "../../support/checks.js";
import type { Workspace } from "../../wasm/Workspace.js";
import type { MeshVertex } from "./GarmentShape.js";
import type { MeshAdapter } from "./MeshAdapter.js";
import { type Triangles, lendMesh } from "./Triangles.js";

/** A vertex of one of a model's meshes, at rest and in model space. */
export type Vertex = MeshVertex<MeshAdapter>;

/** One mesh's share of a region. */
export interface Portion extends Triangles {
  /** Its vertices, by their index in the mesh. They are the region's from `start` on. */
  readonly vertices: Int32Array;
  readonly start: number;
}

export interface Region {
  /** One for each mesh that has any of the triangles. */
  readonly portions: readonly Portion[];
  readonly positions: Float32Array;
  /** Three of the region's vertices for each triangle. */
  readonly indices: Int32Array;
}

/** Each corner must name a vertex of its mesh. */
export function regionOf(space: Workspace, chosen: readonly Triangles[]): Region {
  const [positions, indices] = [space.list(), space.list()];
  const portions: Portion[] = [];
  let start = 0;
  for (const { mesh, corners } of chosen) {
    if (corners.length === 0) continue;
    const vertices = space.collect(Int32Array, (vertices) =>
      space.run("addToRegion", lendMesh(space, mesh), corners, vertices, positions, indices),
    );
    portions.push({ mesh, corners, vertices, start });
    start += vertices.length;
  }
  if (portions.length === 0)
    throw new RangeError("The garment has no triangles: none has all three corners among the chosen vertices.");
  const region = { portions, positions: space.take(Float32Array, positions), indices: space.take(Int32Array, indices) };
  checkSize(start, region.indices.length / 3);
  checkPositions("The garment's mesh", region.positions);
  return region;
}

/** Returns one of a region's vertices. */
export function vertexIn({ portions, positions }: Region, vertex: number): Vertex {
  const { mesh, vertices, start } = portions.find(({ vertices, start }) => vertex < start + vertices.length) as Portion;
  return vertexOf(mesh, vertices[vertex - start], positions, vertex);
}

/** @param place Which of `positions` is the vertex's. */
export function vertexOf(mesh: MeshAdapter, index: number, positions: Points, place = index): Vertex {
  return { mesh, index, x: positions[3 * place], y: positions[3 * place + 1], z: positions[3 * place + 2] };
}

/** Returns a vertex as the app's tests are given it: with the renderer's own mesh, and in its axes. */
export function forApp<Mesh>({ mesh, index, x, y, z }: Vertex): MeshVertex<Mesh> {
  return { mesh: mesh.mesh as Mesh, index, x, y, z: mesh.mirrorsZ ? -z : z };
}
