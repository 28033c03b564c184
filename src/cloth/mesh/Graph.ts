import type { Workspace } from "../../wasm/Workspace.js";
import { Groups } from "./Groups.js";

/** Points in space, each with the points that it is joined to. */
export interface Graph {
  readonly positions: Float32Array;
  readonly adjacency: Groups;
}

/** Each point's distance to its nearest source along the edges, and that source. They are ∞ and −1 where none is reached. */
export interface Geodesics {
  readonly distances: Float64Array;
  readonly sources: Int32Array;
}

/** The sets of points that hang together. */
export function piecesOf(space: Workspace, { adjacency }: Graph): Groups {
  const pieces = space.list();
  space.run("findPieces", adjacency.packed, pieces);
  return new Groups(space, pieces);
}

export function geodesicsFrom(space: Workspace, { positions, adjacency }: Graph, sources: Int32Array): Geodesics {
  const [distances, nearest] = [space.list(), space.list()];
  space.run("findGeodesics", positions, adjacency.packed, sources, distances, nearest);
  return { distances: space.take(Float64Array, distances), sources: space.take(Int32Array, nearest) };
}
