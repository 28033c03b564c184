import { Records } from "../base/Buffer";
import { scratch, scratchRecord } from "../base/scratch";
import { Vec3d } from "../math/Vec3d";
import { HashChains, NONE, hashOf } from "./HashChains";

/** Cells are this many tolerances wide, so that most searches look into one only. */
const CELL_WIDTH: f64 = 32;

@unmanaged
class Entry {
  position: Vec3d;
  /** The hash of its cell. */
  hash: u32;
}

/** Points that can be found again by position, to within a tolerance. */
@unmanaged
export class PointSet {
  private entries: Records<Entry>;
  private chains: HashChains;
  private tolerance: f64;
  private perCell: f64;

  /** @param capacity About how many points there will be. */
  static create(tolerance: f64, capacity: i32): PointSet {
    const set = scratchRecord<PointSet>();
    set.entries = scratch<Records<Entry>>();
    set.chains = HashChains.create(capacity);
    set.tolerance = tolerance;
    set.perCell = 1 / (CELL_WIDTH * tolerance);
    return set;
  }

  get count(): i32 {
    return this.entries.length;
  }

  at(index: i32): Vec3d {
    return this.entries[index].position;
  }

  /** The index of a point within the tolerance of this one, or NONE. */
  find(point: Vec3d): i32 {
    return this.findAt(point.x, point.y, point.z);
  }

  /** Returns the index of the point, which is new unless one was there already. */
  include(point: Vec3d): i32 {
    const known = this.find(point);
    return known == NONE ? this.add(point.x, point.y, point.z) : known;
  }

  private add(x: f64, y: f64, z: f64): i32 {
    const entry = this.entries.append();
    entry.position = Vec3d.of(x, y, z);
    entry.hash = hashOf(this.cellOf(x), this.cellOf(y), this.cellOf(z));
    this.chains.add(entry.hash);
    return this.count - 1;
  }

  /** Of several, it finds the oldest in the lowest cell. */
  private findAt(x: f64, y: f64, z: f64): i32 {
    const reach = this.tolerance;
    for (let i = this.cellOf(x - reach), lastI = this.cellOf(x + reach); i <= lastI; i++) {
      for (let j = this.cellOf(y - reach), lastJ = this.cellOf(y + reach); j <= lastJ; j++) {
        for (let k = this.cellOf(z - reach), lastK = this.cellOf(z + reach); k <= lastK; k++) {
          const hash = hashOf(i, j, k);
          let found = NONE;
          for (let index = this.chains.first(hash); index != NONE; index = this.chains.next(index)) {
            const entry = this.entries[index];
            if (entry.hash == hash && (entry.position - Vec3d.of(x, y, z)).length() <= reach) found = index;
          }
          if (found != NONE) return found;
        }
      }
    }
    return NONE;
  }

  /** Cells are centred on round numbers, where modelled points tend to lie. The last is one that a loop can pass. */
  @inline private cellOf(coordinate: f64): i32 {
    return <i32>min(floor(coordinate * this.perCell + 0.5), <f64>(i32.MAX_VALUE - 1));
  }
}
