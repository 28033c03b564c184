import type { Scratch, Workspace } from "../../wasm/Workspace.js";

/** Lists of numbers, such as each point's neighbours, in one array. assembly/mesh/Groups.ts has the layout. */
export class Groups {
  readonly packed: Int32Array;

  /** Takes a list that a pass has filled. */
  constructor(space: Workspace, list: Scratch) {
    this.packed = space.take(Int32Array, list);
  }

  get count(): number {
    return this.packed[0] - 1;
  }

  /** The members of all the groups, in their order. */
  get members(): Int32Array {
    return this.packed.subarray(this.packed[0]);
  }

  sizeOf(group: number): number {
    return this.packed[group + 1] - this.packed[group];
  }

  of(group: number): Int32Array {
    return this.packed.subarray(this.packed[group], this.packed[group + 1]);
  }

  *[Symbol.iterator](): Iterator<Int32Array> {
    for (let group = 0; group < this.count; group++) yield this.of(group);
  }
}
