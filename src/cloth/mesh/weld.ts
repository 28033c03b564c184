import type { Workspace } from "../../wasm/Workspace.js";
import type { Points } from "./points.js";
import { Sheet } from "./Sheet.js";

export interface Welded {
  readonly sheet: Sheet;
  /** The sheet's point for each vertex of the mesh. */
  readonly pointOf: Int32Array;
}

/** Joins a mesh's seams and doubled faces. The positions must be finite, and each index must name one of them. */
export function weld(space: Workspace, positions: Points, indices: ArrayLike<number>): Welded {
  const [points, pointOf, corners] = [space.list(), space.list(), space.list()];
  space.run(
    "weldVertices",
    new Float64Array(positions),
    indices instanceof Int32Array ? indices : new Int32Array(indices),
    points,
    pointOf,
    corners,
  );
  const sheet = new Sheet(space, space.take(Float32Array, points), space.take(Int32Array, corners));
  return { sheet, pointOf: space.take(Int32Array, pointOf) };
}
