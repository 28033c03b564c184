import type { Workspace } from "../../wasm/Workspace.js";
import { Groups } from "./Groups.js";

/** A triangle mesh in which no two points coincide and no face is there twice, with its edges. */
export class Sheet {
  readonly positions: Float32Array;
  readonly triangles: Int32Array;
  /** Two points for each edge. */
  readonly ends: Int32Array;
  /** For each edge, the third corner of each triangle that has it: one on a border, two inside, more where sheets meet. */
  readonly wings: Groups;
  readonly adjacency: Groups;

  /** Triangles that repeat a corner, or another triangle in either direction, are dropped. */
  constructor(space: Workspace, positions: Float32Array, corners: Int32Array) {
    const [triangles, ends, wings, adjacency] = [space.list(), space.list(), space.list(), space.list()];
    space.run("connectSheet", positions.length / 3, corners, triangles, ends, wings, adjacency);
    this.positions = positions;
    this.triangles = space.take(Int32Array, triangles);
    this.ends = space.take(Int32Array, ends);
    this.wings = new Groups(space, wings);
    this.adjacency = new Groups(space, adjacency);
  }

  get pointCount(): number {
    return this.adjacency.count;
  }
}
