// Constraint batching: packs constraints in fours that share no dynamic body, so that four SIMD lanes never write the
// same velocity. Each constraint takes the first free lane after the last batch that holds one of its bodies.
// Constraints that share no body commute, so a pass over the batches gives exactly the result of solving them one by
// one in the order given.
import { BodySim } from "./BodySim";
import { List, newList } from "../base/Buffer";
import { Memory } from "../base/memory";

/** Packs constraints into batches of four that share no dynamic body, and keeps their order of effect. */
@unmanaged
export class Batcher {
  /** The number of the present set's first batch. Numbers run on across sets, so `nextBatch` never needs clearing. */
  private firstBatch: i64;
  /** For each batch of the present set, the number of its lanes in use. */
  private filled: List<i32>;
  /** For each batch, a later one with only full batches between them. The search for a free lane jumps there. */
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

  /** Replaces `lanes` with the constraints in a new set of batches. Unused lanes hold `dummy`. */
  arrange<Constraint>(constraints: List<Constraint>, lanes: List<Constraint>, dummy: Constraint): void {
    lanes.clear();
    this.begin();
    for (let i = 0; i < constraints.length; i++)
      this.add(constraints[i], constraints[i].bodyA, constraints[i].bodyB, lanes, dummy);
  }

  /**
   * Adds a constraint between two bodies to the present set.
   *
   * @param lanes A list that ends with the present set's batches. Unused lanes hold `dummy`.
   */
  add<Constraint>(constraint: Constraint, a: BodySim, b: BodySim, lanes: List<Constraint>, dummy: Constraint): void {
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

  /**
   * The first batch at or after `from` that has a free lane. Later searches skip the full batches that it has passed.
   */
  @inline private firstWithRoom(from: i32): i32 {
    let batch = from;
    while (batch < this.filled.length && this.filled[batch] == 4) batch = this.skips[batch];
    if (batch > from) this.skips[from] = batch;
    return batch;
  }
}
