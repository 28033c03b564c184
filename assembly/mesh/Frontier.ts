import { Records } from "../base/Buffer";
import { Memory } from "../base/memory";

@unmanaged
export class Arrival {
  distance: f64;
  point: i32;
}

/** The points that a search has come to, as a binary heap. The nearest is `first`. */
@unmanaged
export class Frontier extends Records<Arrival> {
  push(point: i32, distance: f64): void {
    let hole = this.length;
    this.append();
    while (hole > 0) {
      const parent = (hole - 1) >> 1;
      if (this[parent].distance <= distance) break;
      Memory.copy(this[hole], this[parent]);
      hole = parent;
    }
    this[hole].point = point;
    this[hole].distance = distance;
  }

  removeFirst(): void {
    const count = this.length - 1;
    const last = this[count];
    let hole = 0;
    for (let child = 1; child < count; child = 2 * hole + 1) {
      if (child + 1 < count) child += i32(this[child + 1].distance < this[child].distance);
      if (this[child].distance >= last.distance) break;
      Memory.copy(this[hole], this[child]);
      hole = child;
    }
    Memory.copy(this[hole], last);
    this.length = count;
  }
}
