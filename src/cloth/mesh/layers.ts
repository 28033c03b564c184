import type { PackedRecords } from "../../wasm/Layout.js";
import type { SkinnedPoint } from "../../wasm/records.generated.js";
import type { Workspace } from "../../wasm/Workspace.js";
import type { Graph } from "./Graph.js";
import { Groups } from "./Groups.js";
import type { Sheet } from "./Sheet.js";

/** A sheet with its layers tied: each point is also a neighbour of the corners of the triangle that it lies on. */
export interface Layers extends Graph {
  /** For each point: it lies on a larger piece, which can carry it. */
  readonly isCarried: Uint8Array;
  /** The sheet's own pieces, the largest by area first. */
  readonly pieces: Groups;
  /** The area that nothing carries. */
  readonly area: number;
}

/** Finds what lies on what, and has its bones in common with that. See assembly/garment/plan/layers.ts. */
export function findLayers(space: Workspace, sheet: Sheet, skins: PackedRecords<SkinnedPoint>): Layers {
  const [tied, isCarried, pieces] = [space.list(), space.list(), space.list()];
  const area = space.run(
    "findLayers",
    sheet.positions,
    sheet.triangles,
    sheet.adjacency.packed,
    skins,
    tied,
    isCarried,
    pieces,
  );
  return {
    positions: sheet.positions,
    adjacency: new Groups(space, tied),
    isCarried: space.take(Uint8Array, isCarried),
    pieces: new Groups(space, pieces),
    area,
  };
}
