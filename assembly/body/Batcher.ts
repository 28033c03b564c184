// Groups constraints in fours that share no dynamic body, so that four lanes never write the same velocity.
// Each takes the first free lane after the last batch that holds one of its bodies. Constraints that share no body
// commute, so a pass over the batches gives exactly what solving them one by one, in the order given, would.
import { Body } from "./Body";
import { List, newList } from "../base/Buffer";
import { Memory } from "../base/memory";

@unmanaged
export class Batcher {
  /** Batches are numbered across all sets, so that a body's `nextBatch` never needs clearing. */
  private firstBatch: i64;
  /** For each batch of this set: its lanes in use, and a batch at or before the next one with room. */
  private filled: List<i32>;
  private skips: List<i32>;

  static create(): Batcher {
    const batcher = Memory.allocate<Batcher>();
    batcher.filled = newList<i32>();
    batcher.skips = newList<i32>();
    return batcher;
  }

  release(): void {
    this.filled.release();
    this.skips.release();
    Memory.release(this);
  }

  /** Starts a new set of batches. */
  begin(): void {
    this.firstBatch += this.filled.length;
    this.filled.clear();
    this.skips.clear();
  }

  /** Replaces `lanes` with a new set of batches. */
  arrange<Constraint>(constraints: List<Constraint>, lanes: List<Constraint>, dummy: Constraint): void {
    lanes.clear();
    this.begin();
    for (let i = 0; i < constraints.length; i++)
      this.place(constraints[i], constraints[i].bodyA, constraints[i].bodyB, lanes, dummy);
  }

  /** @param lanes Ends with this set's batches. Lanes left over hold `dummy`. */
  place<Constraint>(constraint: Constraint, a: Body, b: Body, lanes: List<Constraint>, dummy: Constraint): void {
    const filled = this.filled;
    const batch = this.firstWithRoom(<i32>max<i64>(0, max(a.nextBatch, b.nextBatch) - this.firstBatch));
    if (batch == filled.length) {
      filled.push(0);
      this.skips.push(batch + 1);
      for (let lane = 0; lane < 4; lane++) lanes.push(dummy);
    }
    lanes[lanes.length - 4 * (filled.length - batch) + filled[batch]] = constraint;
    filled[batch] += 1;
    a.nextBatch = select<i64>(this.firstBatch + batch + 1, 0, a.isDynamic);
    b.nextBatch = select<i64>(this.firstBatch + batch + 1, 0, b.isDynamic);
  }

  /** Full batches that were passed once are skipped from then on. */
  @inline private firstWithRoom(from: i32): i32 {
    let batch = from;
    while (batch < this.filled.length && this.filled[batch] == 4) batch = this.skips[batch];
    if (batch > from) this.skips[from] = batch;
    return batch;
  }
}
