import { List, newList } from "../../../base/Buffer";
import { Memory } from "../../../base/memory";
import { Collider } from "../../../body/Collider";

/** Pairs of colliders that may touch, all of one kind, stored so that four can be read at once. */
@unmanaged
export class PairList {
  first: List<Collider>;
  second: List<Collider>;
  /** The number of pairs, not counting padding. */
  count: i32;

  static create(): PairList {
    const pairs = Memory.allocate<PairList>();
    pairs.first = newList<Collider>();
    pairs.second = newList<Collider>();
    return pairs;
  }

  release(): void {
    this.first.release();
    this.second.release();
    Memory.release(this);
  }

  clear(): void {
    this.first.clear();
    this.second.clear();
  }

  @inline add(first: Collider, second: Collider): void {
    this.first.push(first);
    this.second.push(second);
  }

  /** Ends the list, and pads it to a multiple of four with copies of a real pair. */
  close(): void {
    this.count = this.first.length;
    if (!this.count) return;
    this.first.padToQuads(this.first[0]);
    this.second.padToQuads(this.second[0]);
  }

  /** A bit for each of the four pairs from `index` on that is not padding. */
  @inline realLanes(index: i32): i32 {
    return (1 << min(4, this.count - index)) - 1;
  }
}
