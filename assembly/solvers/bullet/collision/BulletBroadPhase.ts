// A tree of bounds over the colliders in the order of their ids, four to a node. Rigs list their bodies strand by
// strand, so neighbours in that order stay neighbours in space, and share their groups. The tree therefore needs no
// sorting and has no memory: each step refits it and walks it against itself, and whole strands that the masks keep
// apart cost one test.
import { Collider } from "../../../body/Collider";
import { List, Records, newList, newRecords } from "../../../base/Buffer";
import { Memory } from "../../../base/memory";
import { Bounds } from "../../../math/Bounds";
import { Mask, splat, zero } from "../../../math/floats";
import { Mat4 } from "../../../math/Mat4";
import { Vec3x4 } from "../../../math/Vec3x4";
import { Shape } from "../../../geometry/Solid";
import { PairList } from "./PairList";

/**
 * The search ends at this many pairs for each collider, so that a heap on one spot costs linear time. A gown has under
 * 5.
 */
const MAX_PAIRS_EACH = 24;

/** Bit masks over the sixteen pairs (i, j) of a node's own lanes: those with i < j, and those with i ≤ j. */
const RISING_PAIRS = 0b0000_1000_1100_1110;
const RISING_OR_EQUAL_PAIRS = 0b1000_1100_1110_1111;

/** Four colliders, or four nodes of the level below. A lane with no groups is unused. */
@unmanaged
class BroadPhaseNode {
  lower: Vec3x4;
  upper: Vec3x4;
  /** The union of the groups, and that of the masks, of all the colliders under each lane. */
  groups: v128;
  masks: v128;
  isDynamic: Mask;

  get bounds(): Bounds {
    return Bounds.around(this.lower, this.upper);
  }

  setBounds(a: Bounds, b: Bounds, c: Bounds, d: Bounds): void {
    this.lower = Vec3x4.gather(a.lower, b.lower, c.lower, d.lower);
    this.upper = Vec3x4.gather(a.upper, b.upper, c.upper, d.upper);
  }

  /** Adds a collider's filter to a lane's. */
  addFilter(lane: i32, collider: Collider): void {
    const isLane = i32x4.eq(i32x4.splat(lane), i32x4(0, 1, 2, 3));
    this.groups |= i32x4.splat(collider.def.groups) & isLane;
    this.masks |= i32x4.splat(collider.def.mask) & isLane;
    if (collider.body.isDynamic) this.isDynamic |= isLane;
  }

  /** Bit 4i + j is set if this node's lane i overlaps lane j of `other`, and the filters let the two collide. */
  @inline overlapsOf(other: BroadPhaseNode): i32 {
    const lower = Vec3x4.of(other.lower.x, other.lower.y, other.lower.z);
    const upper = Vec3x4.of(other.upper.x, other.upper.y, other.upper.z);
    const groups = other.groups;
    const masks = other.masks;
    const isDynamic = other.isDynamic;
    let pairs = 0;
    for (let lane = 0; lane < 4; lane++) {
      const overlaps = lower.allAtMost(this.upper.spread(lane)) & this.lower.spread(lane).allAtMost(upper);
      const isFiltered =
        i32x4.eq(groups & this.spread(offsetof<BroadPhaseNode>("masks"), lane), zero()) |
        i32x4.eq(masks & this.spread(offsetof<BroadPhaseNode>("groups"), lane), zero());
      const canMove = isDynamic | this.spread(offsetof<BroadPhaseNode>("isDynamic"), lane);
      pairs |= (overlaps & canMove).unless(isFiltered).bits() << (4 * lane);
    }
    return pairs;
  }

  /** One lane of the field at an offset, in all four lanes. */
  @inline private spread(field: usize, lane: i32): v128 {
    return v128.load32_splat(changetype<usize>(this) + <usize>lane * sizeof<u32>() + field);
  }
}

/** Finds the pairs of Bullet colliders whose bounds overlap and whose filters accept each other. */
@unmanaged
export class BulletBroadPhase {
  /** The colliders of kinematic bodies and then those of dynamic ones, padded with repeats to a multiple of four. */
  private colliders: List<Collider>;
  /** The nodes, level by level from the leaves to the root. Each level is padded to a multiple of four. */
  private nodes: Records<BroadPhaseNode>;
  private levelStarts: List<i32>;
  /** The pairs that the last `update` found, indexed by the number of boxes in a pair. */
  private pairsByBoxes: List<PairList>;
  private pairsLeft: i32;

  static create(): BulletBroadPhase {
    const broadPhase = Memory.allocate<BulletBroadPhase>();
    broadPhase.colliders = newList<Collider>();
    broadPhase.nodes = newRecords<BroadPhaseNode>();
    broadPhase.levelStarts = newList<i32>();
    broadPhase.pairsByBoxes = newList<PairList>();
    for (let boxes = 0; boxes <= 2; boxes++) broadPhase.pairsByBoxes.push(PairList.create());
    return broadPhase;
  }

  release(): void {
    for (let boxes = 0; boxes <= 2; boxes++) this.pairsByBoxes[boxes].release();
    this.pairsByBoxes.release();
    this.colliders.release();
    this.nodes.release();
    this.levelStarts.release();
    Memory.release(this);
  }

  /** The pairs found by `update` that hold this many boxes. A box comes first in its pair. */
  @inline pairsWithBoxes(boxes: i32): PairList {
    return this.pairsByBoxes[boxes];
  }

  /** Lays the tree out over these colliders, leaving out those that no filter lets collide with anything. */
  rebuild(all: List<Collider>): void {
    const colliders = this.colliders;
    let groups: u32 = 0;
    let masks: u32 = 0;
    for (let i = 0; i < all.length; i++) {
      groups |= all[i].def.groups;
      masks |= all[i].def.mask;
    }
    colliders.clear();
    for (let isDynamic = 0; isDynamic <= 1; isDynamic++) {
      for (let i = 0; i < all.length; i++) {
        const collider = all[i];
        if (i32(collider.body.isDynamic) != isDynamic) continue;
        if (collider.def.mask & groups && collider.def.groups & masks) colliders.push(collider);
      }
    }
    this.layOut(colliders.length);
    if (colliders.length) colliders.padToQuads(colliders[colliders.length - 1]);
  }

  /** Updates the colliders' frames, refits the tree and finds the pairs. */
  update(): void {
    for (let boxes = 0; boxes <= 2; boxes++) this.pairsByBoxes[boxes].clear();
    if (this.colliders.length) {
      this.refit();
      this.pairsLeft = MAX_PAIRS_EACH * this.colliders.length;
      this.walk(this.levelStarts.length - 1, 0, 0);
    }
    for (let boxes = 0; boxes <= 2; boxes++) this.pairsByBoxes[boxes].close();
  }

  @inline private node(level: i32, index: i32): BroadPhaseNode {
    return this.nodes[this.levelStarts[level] + index];
  }

  private layOut(count: i32): void {
    this.nodes.clear();
    this.levelStarts.clear();
    for (let level = 0; level == 0 || count > 1 << (2 * level); level++) {
      this.levelStarts.push(this.nodes.length);
      const lastNode = (count - 1) >> (2 * level + 2);
      for (let i = 0; i <= (lastNode | 3); i++)
        this.nodes.appendZeroed().setBounds(Bounds.empty(), Bounds.empty(), Bounds.empty(), Bounds.empty());
      for (let i = 0; i < count; i++)
        this.node(level, i >> (2 * level + 2)).addFilter((i >> (2 * level)) & 3, this.colliders[i]);
    }
  }

  private refit(): void {
    const colliders = this.colliders;
    let count = colliders.length >> 2;
    for (let i = 0; i < count; i++) {
      const first = i << 2;
      this.nodes[i].setBounds(
        updateFrame(colliders[first]),
        updateFrame(colliders[first + 1]),
        updateFrame(colliders[first + 2]),
        updateFrame(colliders[first + 3]),
      );
    }
    for (let level = 1; level < this.levelStarts.length; level++) {
      count = (count + 3) >> 2;
      for (let i = 0; i < count; i++) {
        const first = this.node(level - 1, i << 2);
        this.node(level, i).setBounds(
          first.bounds,
          Memory.after(first, 1).bounds,
          Memory.after(first, 2).bounds,
          Memory.after(first, 3).bounds,
        );
      }
    }
  }

  /** Finds the pairs between two branches of one level, or within one. */
  private walk(level: i32, indexA: i32, indexB: i32): void {
    let pairs = this.node(level, indexA).overlapsOf(this.node(level, indexB));
    if (indexA == indexB) pairs &= level ? RISING_OR_EQUAL_PAIRS : RISING_PAIRS;
    for (; pairs && this.pairsLeft > 0; pairs &= pairs - 1) {
      const childA = 4 * indexA + (ctz(pairs) >> 2);
      const childB = 4 * indexB + (ctz(pairs) & 3);
      if (level) this.walk(level - 1, childA, childB);
      else this.addPair(this.colliders[childA], this.colliders[childB]);
    }
  }

  @inline private addPair(a: Collider, b: Collider): void {
    if (a.body == b.body) return;
    const inOrder = sortKey(a) < sortKey(b);
    const pairs = this.pairsByBoxes[i32(a.shape == Shape.Box) + i32(b.shape == Shape.Box)];
    pairs.add(select(a, b, inOrder), select(b, a, inOrder));
    this.pairsLeft--;
  }
}

/** Orders the two colliders of a pair: a box before a round shape, and otherwise by id. */
function sortKey(collider: Collider): i32 {
  return collider.id | (i32(collider.shape != Shape.Box) << 30);
}

/** Brings a collider's frame to its body's pose, and returns its bounds. */
function updateFrame(collider: Collider): Bounds {
  const pose = collider.body.state.pose;
  const frame = Mat4.compose(pose.rotation, pose.position);
  const half = frame.extents(collider.size) + splat(collider.boundsMargin);
  collider.frame = frame;
  return Bounds.of(frame.origin - half, frame.origin + half);
}
