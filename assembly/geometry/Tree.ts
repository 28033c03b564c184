// A bounding volume hierarchy with four children to a node, so that one vector comparison tests them all.
import { List, Records, newList, newRecords } from "../base/Buffer";
import { Memory } from "../base/memory";
import { Bounds } from "../math/Bounds";
import { Mask, one, splat, zero } from "../math/floats";
import { Vec3, largestAxis } from "../math/vec3";
import { Vec3x4 } from "../math/Vec3x4";

/** The slot above the root. Any other slot is one child of a node, and is numbered 4 · node + lane. */
const NO_SLOT = -1;

@unmanaged
class TreeNode {
  /** The corners of the four children's bounds. An unused lane holds NaN, which fails every test. */
  lower: Vec3x4;
  upper: Vec3x4;

  bounds(lane: i32): Bounds {
    return Bounds.of(this.lower.lane(lane), this.upper.lane(lane));
  }

  setBounds(lane: i32, bounds: Bounds): void {
    const isLane = i32x4.eq(i32x4.splat(lane), i32x4(0, 1, 2, 3));
    this.lower = Vec3x4.choose(isLane, Vec3x4.repeat(bounds.lower), this.lower);
    this.upper = Vec3x4.choose(isLane, Vec3x4.repeat(bounds.upper), this.upper);
  }
}

/** A bounding volume hierarchy over numbered boxes. */
@unmanaged
export class Tree {
  /** The bounds of the items, whose indices the searches give. Fill it, then call `build`. */
  items: Records<Bounds>;
  private nodes: Records<TreeNode>;
  /** For each slot, the index of a node, or the bitwise complement of an item's index. */
  private children: List<i32>;
  private slotOfNode: List<i32>;
  private slotOfItem: List<i32>;
  /** The items while the tree is built, and the nodes still to visit while it is searched. */
  private work: List<i32>;

  static create(): Tree {
    const tree = Memory.allocate<Tree>();
    tree.items = newRecords<Bounds>();
    tree.nodes = newRecords<TreeNode>();
    tree.children = newList<i32>();
    tree.slotOfNode = newList<i32>();
    tree.slotOfItem = newList<i32>();
    tree.work = newList<i32>();
    return tree;
  }

  release(): void {
    this.items.release();
    this.nodes.release();
    this.children.release();
    this.slotOfNode.release();
    this.slotOfItem.release();
    this.work.release();
    Memory.release(this);
  }

  build(): void {
    const count = this.items.length;
    this.nodes.clear();
    this.slotOfNode.clear();
    this.slotOfItem.resize(count);
    this.work.resize(count);
    for (let item = 0; item < count; item++) this.work[item] = item;
    this.addNode(NO_SLOT, 0, count);
  }

  /** Gives an item new bounds. The nodes above it only ever grow, so build the tree again after many moves. */
  move(item: i32, bounds: Bounds): void {
    this.items[item].set(bounds);
    let slot = this.slotOfItem[item];
    this.nodes[slot >> 2].setBounds(slot & 3, bounds);
    for (slot = this.slotOfNode[slot >> 2]; slot != NO_SLOT; slot = this.slotOfNode[slot >> 2]) {
      const node = this.nodes[slot >> 2];
      const outer = node.bounds(slot & 3);
      if (outer.contains(bounds)) break;
      node.setBounds(slot & 3, outer.union(bounds));
    }
  }

  /**
   * Replaces `found` with the items that overlap a box.
   *
   * @param maxFound The search stops once it has found more items than this.
   */
  findInBox(lower: Vec3, upper: Vec3, found: List<i32>, maxFound: i32 = i32.MAX_VALUE): void {
    const from = Vec3x4.repeat(lower);
    const to = Vec3x4.repeat(upper);
    for (let index = this.beginSearch(found); index >= 0 && found.length <= maxFound; index = this.nextNode()) {
      const node = this.nodes[index];
      this.visit(index, isAtMost(node.lower, to) & isAtMost(from, node.upper), found);
    }
  }

  /** Replaces `found` with the items that a box with these half extents meets as its centre moves from `origin`. */
  findOnPath(origin: Vec3, move: Vec3, half: Vec3, found: List<i32>, maxFound: i32 = i32.MAX_VALUE): void {
    const front = Vec3x4.repeat(origin + half);
    const back = Vec3x4.repeat(origin - half);
    // The inverse of the move is kept finite, so that a path along a face gives zero and not NaN.
    const rate = Vec3x4.repeat((one() / move).clamp(splat(-1e20), splat(1e20)));
    for (let index = this.beginSearch(found); index >= 0 && found.length <= maxFound; index = this.nextNode()) {
      const node = this.nodes[index];
      const first = (node.lower - front).times(rate);
      const second = (node.upper - back).times(rate);
      const entry = first.min(second).largest();
      const exit = -(-first.max(second)).largest();
      this.visit(index, (entry <= exit) & (entry <= one()) & (exit >= zero()), found);
    }
  }

  @inline private beginSearch(found: List<i32>): i32 {
    found.clear();
    this.work.clear();
    return this.nodes.length ? 0 : -1;
  }

  @inline private nextNode(): i32 {
    return this.work.length ? this.work.pop() : -1;
  }

  @inline private visit(node: i32, hits: Mask, found: List<i32>): void {
    for (let lanes = hits.bits(); lanes; lanes &= lanes - 1) {
      const child = this.children[4 * node + ctz(lanes)];
      if (child < 0) found.push(~child);
      else this.work.push(child);
    }
  }

  private addNode(slot: i32, from: i32, to: i32): i32 {
    const index = this.nodes.length;
    const node = this.nodes.append();
    node.lower = node.upper = Vec3x4.repeat(splat(NaN));
    this.children.resize(4 * this.nodes.length);
    this.slotOfNode.push(slot);
    const middle = this.split(from, to);
    const quarter = this.split(from, middle);
    const threeQuarters = this.split(middle, to);
    this.addChild(4 * index, from, quarter);
    this.addChild(4 * index + 1, quarter, middle);
    this.addChild(4 * index + 2, middle, threeQuarters);
    this.addChild(4 * index + 3, threeQuarters, to);
    return index;
  }

  private addChild(slot: i32, from: i32, to: i32): void {
    if (from == to) return;
    const bounds = Bounds.empty();
    for (let i = from; i < to; i++) bounds.set(bounds.union(this.items[this.work[i]]));
    this.nodes[slot >> 2].setBounds(slot & 3, bounds);
    const child = to - from > 1 ? this.addNode(slot, from, to) : ~this.work[from];
    if (child < 0) this.slotOfItem[~child] = slot;
    this.children[slot] = child;
  }

  /** Partitions a run of items at the middle of their widest spread, and returns where the second part starts. */
  private split(from: i32, to: i32): i32 {
    const half = (from + to) >> 1;
    if (to - from <= 4) return half;
    const order = this.work;
    const spread = Bounds.empty();
    for (let i = from; i < to; i++) {
      const center = this.items[order[i]].center();
      spread.set(spread.union(Bounds.of(center, center)));
    }
    const axis = largestAxis(spread.upper - spread.lower);
    const middle = spread.center();
    let border = from;
    for (let i = from; i < to; i++) {
      const item = order[i];
      order[i] = order[border];
      order[border] = item;
      border += ((this.items[item].center() < middle).bits() >> axis) & 1;
    }
    return border == from || border == to ? half : border;
  }
}

function isAtMost(a: Vec3x4, b: Vec3x4): Mask {
  return (a.x <= b.x) & (a.y <= b.y) & (a.z <= b.z);
}
