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
  #neighbours: number[][] | undefined;

  /** Triangles that repeat a corner, or another triangle in either direction, are dropped. */
  constructor(space: Workspace, positions: Float32Array, corners: Int32Array) {
    const [triangles, ends, wings, adjacency] = [space.list(), space.list(), space.list(), space.list()];
    space.exports.connectSheet(positions.length / 3, space.lend(corners), triangles, ends, wings, adjacency);
    this.positions = positions;
    this.triangles = space.take(Int32Array, triangles);
    this.ends = space.take(Int32Array, ends);
    this.wings = new Groups(space, wings);
    this.adjacency = new Groups(space, adjacency);
  }

  get neighbours(): readonly (readonly number[])[] {
    return (this.#neighbours ??= Array.from(this.adjacency, (group) => Array.from(group)));
  }

  get edges(): { a: number; b: number; wings: Int32Array }[] {
    return Array.from(this.wings, (wings, edge) => ({ a: this.ends[2 * edge], b: this.ends[2 * edge + 1], wings }));
  }

  get pointCount(): number {
    return this.adjacency.count;
  }
}
