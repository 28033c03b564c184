// Sweep and prune: colliders stay sorted along one axis, and each is tested against those after it, four at a time.
import { Archive } from "../../core/Archive";
import { List, Records, newList, newRecords } from "../../core/Buffer";
import { Memory } from "../../core/memory";
import { Mask, splat, zero } from "../../math/floats";
import { Mat4 } from "../../math/Mat4";
import { Vec3x4 } from "../../math/Vec3x4";
import { Shape } from "../../shapes/Solid";
import { Collider } from "../../collision/Collider";
import { ColliderQuad } from "./ColliderQuad";
import { PairList } from "./PairList";

/** The sweep ends at this many pairs for each collider, so that a heap on one spot costs linear time. A gown has under 3. */
const MOST_PAIRS_EACH = 24;

/** The bounds and filters of four neighbours in the sweep. */
@unmanaged
class Block {
  lower: Vec3x4;
  upper: Vec3x4;
  groups: v128;
  masks: v128;
  isDynamic: Mask;
}

@unmanaged
export class BroadPhase {
  private sweepAxis: i32;
  /** Sorted by the lower bound on the sweep axis, then padded with `beyond`. */
  private sorted: List<Collider>;
  private count: i32;
  private blocks: Records<Block>;
  /** Its bounds are NaN, so it ends a sweep even from a collider whose own reach infinity. */
  private beyond: Collider;
  /** Indexed by the number of boxes in a pair. */
  private pairsByBoxes: List<PairList>;

  static create(): BroadPhase {
    const broadPhase = Memory.allocate<BroadPhase>();
    broadPhase.sorted = newList<Collider>();
    broadPhase.blocks = newRecords<Block>();
    broadPhase.beyond = Memory.allocate<Collider>();
    broadPhase.beyond.lower = splat(NaN);
    broadPhase.pairsByBoxes = newList<PairList>();
    for (let boxes = 0; boxes <= 2; boxes++) broadPhase.pairsByBoxes.push(PairList.create());
    return broadPhase;
  }

  release(): void {
    for (let boxes = 0; boxes <= 2; boxes++) this.pairsByBoxes[boxes].release();
    this.pairsByBoxes.release();
    this.sorted.release();
    this.blocks.release();
    Memory.release(this.beyond);
    Memory.release(this);
  }

  /** The pairs found by `update` that hold this many boxes. A box comes first in its pair. */
  @inline pairsWithBoxes(boxes: i32): PairList {
    return this.pairsByBoxes[boxes];
  }

  /** Takes the colliders to sweep, less those that no mask lets meet anything. Free slots hold null. */
  track(colliders: List<Collider | null>): void {
    let groups: u32 = 0;
    let masks: u32 = 0;
    for (let i = 0; i < colliders.length; i++) {
      const collider = colliders[i];
      if (!collider || !collider.body.def.isTuned) continue;
      groups |= collider.def.groups;
      masks |= collider.def.mask;
    }
    this.sorted.clear();
    for (let i = 0; i < colliders.length; i++) {
      const collider = colliders[i];
      if (collider && collider.body.def.isTuned && collider.def.mask & groups && collider.def.groups & masks)
        this.sorted.push(collider);
    }
    this.count = this.sorted.length;
    this.chooseSweepAxis();
    // One whole block of padding ends every sweep.
    for (let i = 0; i < 4; i++) this.sorted.push(this.beyond);
    this.sorted.padToQuads(this.beyond);
  }

  update(): void {
    const order = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    const sweepFirst = this.sweepAxis == 0 ? order : this.sweepAxis == 1 ? order.yzx() : order.zxy();
    for (let i = 0; i < this.count; i++) this.place(this.sorted[i], sweepFirst);
    this.sort();
    this.fillBlocks();
    for (let boxes = 0; boxes <= 2; boxes++) this.pairsByBoxes[boxes].clear();
    this.sweep();
    for (let boxes = 0; boxes <= 2; boxes++) this.pairsByBoxes[boxes].close();
  }

  /** The order itself follows from the poses. */
  transcribe(archive: Archive): void {
    this.sweepAxis = archive.int(this.sweepAxis);
  }

  /** The axis along which the colliders are spread most. */
  private chooseSweepAxis(): void {
    let sum = zero();
    let squares = zero();
    for (let i = 0; i < this.count; i++) {
      const position = this.sorted[i].body.state.pose.position;
      sum += position;
      squares += position * position;
    }
    const spread = squares * splat(<f32>this.count) - sum * sum;
    this.sweepAxis = spread.x() > max(spread.y(), spread.z()) ? 0 : spread.z() > spread.y() ? 2 : 1;
  }

  /** @param sweepFirst Byte indices that move the sweep axis of a vector to its first lane. */
  @inline private place(collider: Collider, sweepFirst: v128): void {
    const pose = collider.body.state.pose;
    const frame = Mat4.compose(pose.rotation, pose.position);
    const half = frame.extents(collider.size) + splat(collider.padding);
    collider.frame = frame;
    collider.lower = i8x16.swizzle(frame.origin - half, sweepFirst);
    collider.upper = i8x16.swizzle(frame.origin + half, sweepFirst);
  }

  /** Insertion sort, since the order changes little from one step to the next. */
  private sort(): void {
    const sorted = this.sorted;
    for (let i = 1, count = this.count; i < count; i++) {
      const collider = sorted[i];
      let slot = i;
      for (; slot > 0 && comesAfter(sorted[slot - 1], collider); slot--) sorted[slot] = sorted[slot - 1];
      sorted[slot] = collider;
    }
  }

  private fillBlocks(): void {
    this.blocks.resize(this.sorted.length >> 2);
    for (let i = 0; i < this.blocks.length; i++) {
      const quad = this.sorted.quad<ColliderQuad>(i << 2);
      const a = quad.a;
      const b = quad.b;
      const c = quad.c;
      const d = quad.d;
      const block = this.blocks[i];
      block.lower = Vec3x4.gather(a.lower, b.lower, c.lower, d.lower);
      block.upper = Vec3x4.gather(a.upper, b.upper, c.upper, d.upper);
      block.groups = i32x4(a.def.groups, b.def.groups, c.def.groups, d.def.groups);
      block.masks = i32x4(a.def.mask, b.def.mask, c.def.mask, d.def.mask);
      block.isDynamic = i32x4(dynamicBits(a), dynamicBits(b), dynamicBits(c), dynamicBits(d));
    }
  }

  private sweep(): void {
    let room = MOST_PAIRS_EACH * this.count;
    for (let i = 0, count = this.count; i < count && room > 0; i++) {
      const collider = this.sorted[i];
      const lower = Vec3x4.repeat(collider.lower);
      const upper = Vec3x4.repeat(collider.upper);
      const groups = i32x4.splat(collider.def.groups);
      const mask = i32x4.splat(collider.def.mask);
      const isDynamic = i32x4.splat(dynamicBits(collider));

      let laterLanes = 0b1110 << (i & 3);
      let first = i & ~3;
      for (let block = this.blocks[i >> 2]; ; block = Memory.after(block, 1)) {
        const begun = block.lower.x <= upper.x;
        const overlaps =
          begun &
          (block.lower.y <= upper.y) &
          (block.upper.y >= lower.y) &
          (block.lower.z <= upper.z) &
          (block.upper.z >= lower.z);
        const filtered = i32x4.eq(block.groups & mask, zero()) | i32x4.eq(block.masks & groups, zero());
        let lanes = (overlaps & (block.isDynamic | isDynamic)).unless(filtered).bits() & laterLanes;
        room -= popcnt(lanes);
        for (; lanes; lanes &= lanes - 1) this.addPair(collider, this.sorted[first + ctz(lanes)]);
        if (begun.bits() != 0b1111) break;
        laterLanes = 0b1111;
        first += 4;
      }
    }
  }

  @inline private addPair(a: Collider, b: Collider): void {
    if (a.body == b.body) return;
    const inOrder = a.rank < b.rank;
    const pairs = this.pairsByBoxes[i32(a.shape == Shape.Box) + i32(b.shape == Shape.Box)];
    pairs.add(select(a, b, inOrder), select(b, a, inOrder));
  }
}

/** Ties go by id, so that the order owes nothing to the past. */
function comesAfter(a: Collider, b: Collider): bool {
  return a.lower.x() >= b.lower.x() && (a.lower.x() > b.lower.x() || a.id > b.id);
}

function dynamicBits(collider: Collider): i32 {
  return collider.def.groups ? -i32(collider.body.isDynamic) : 0;
}
