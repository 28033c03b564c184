import { Records } from "./Buffer";
import { Memory } from "./memory";

@unmanaged
export class QueueEntry {
  key: f64;
  index: i32;
}

/** A binary heap of indices. The one with the lowest key is `first`. */
@unmanaged
export class PriorityQueue extends Records<QueueEntry> {
  push(index: i32, key: f64): void {
    let hole = this.length;
    this.append();
    while (hole > 0) {
      const parent = (hole - 1) >> 1;
      if (this[parent].key <= key) break;
      Memory.copy(this[hole], this[parent]);
      hole = parent;
    }
    this[hole].index = index;
    this[hole].key = key;
  }

  removeFirst(): void {
    const count = this.length - 1;
    const last = this[count];
    let hole = 0;
    for (let child = 1; child < count; child = 2 * hole + 1) {
      if (child + 1 < count) child += i32(this[child + 1].key < this[child].key);
      if (this[child].key >= last.key) break;
      Memory.copy(this[hole], this[child]);
      hole = child;
    }
    Memory.copy(this[hole], last);
    this.length = count;
  }
}
