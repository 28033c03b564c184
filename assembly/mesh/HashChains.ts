import { List } from "../base/Buffer";
import { scratchList, scratchRecord } from "../base/scratch";

export const NONE = -1;

/** Finds entries by their hash. They are numbered in the order of their adding, and their owner keeps what they are. */
@unmanaged
export class HashChains {
  private heads: List<i32>;
  private links: List<i32>;
  private shift: u32;

  /** @param capacity About how many entries there will be. */
  static create(capacity: i32): HashChains {
    const chains = scratchRecord<HashChains>();
    chains.shift = clz(capacity | 1);
    chains.heads = scratchList<i32>(0);
    chains.heads.fill(1 << (32 - chains.shift), NONE);
    chains.links = scratchList<i32>(0);
    return chains;
  }

  add(hash: u32): void {
    const slot = this.slotOf(hash);
    this.links.push(this.heads[slot]);
    this.heads[slot] = this.links.length - 1;
  }

  /** The newest entry that may have this hash, or NONE. */
  @inline first(hash: u32): i32 {
    return this.heads[this.slotOf(hash)];
  }

  /** The next older one, or NONE. */
  @inline next(entry: i32): i32 {
    return this.links[entry];
  }

  /** Fibonacci hashing. */
  @inline private slotOf(hash: u32): i32 {
    return (hash * 0x9e3779b9) >>> this.shift;
  }
}

/** The spatial hash of Teschner et al. (2003). */
export function hashOf(x: i32, y: i32, z: i32): u32 {
  return (x * 73856093) ^ (y * 19349663) ^ (z * 83492791);
}
