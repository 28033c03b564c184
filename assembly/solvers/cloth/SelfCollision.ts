// Particles as spheres against each other (Müller, Ten Minute Physics 15). Pairs that may meet are found through a
// spatial hash a few times in a step, and are kept apart in every substep.
import { List, Records, newList, newRecords } from "../../base/Buffer";
import { Memory } from "../../base/memory";
import { splat } from "../../math/floats";
import { Vec3, lengthSquared } from "../../math/vec3";
import { Points, PointsView } from "../../math/Particles";

/** Pairs are gathered within this many contact distances, which allows for the motion until the next search. */
const SEARCH_RANGE = <f32>2;

/**
 * The limits on one particle's pairs and distance tests, so that a cloth crushed to a point still takes linear time.
 */
const MAX_PAIRS = 24;
const MAX_TESTS = 400;

const NONE = -1;

@unmanaged
class ParticlePair {
  a: i32;
  b: i32;
  /** The least distance that the two particles keep. */
  distance: f32;
  /** The share of the correction that A takes. */
  shareA: f32;
}

/** Keeps the particles of one cloth apart. */
@unmanaged
export class SelfCollision {
  /** The particles' rest positions, with the inverse mass in the fourth lane. */
  private rest: Points;
  private count: i32;
  private pairs: Records<ParticlePair>;
  /** The spatial hash. Each slot's particles form a linked list, from `heads` through `next`. */
  private heads: List<i32>;
  private next: List<i32>;

  /** Takes ownership of `rest`, which holds the rest positions of `count` particles. */
  static create(rest: Points, count: i32): SelfCollision {
    const self = Memory.allocate<SelfCollision>();
    self.rest = rest;
    self.count = count;
    self.pairs = newRecords<ParticlePair>();
    self.heads = newList<i32>();
    self.next = newList<i32>();
    return self;
  }

  release(): void {
    this.rest.release();
    this.pairs.release();
    this.heads.release();
    this.next.release();
    Memory.release(this);
  }

  findPairs(x: PointsView, distance: f32): void {
    const range = SEARCH_RANGE * distance;
    // Cells are twice the range wide, so the range about a point touches only eight.
    const perCell = splat(1 / (2 * range));
    this.pairs.clear();
    this.next.resize(this.count);
    this.heads.resize(2 << (32 - clz(this.count)));
    memory.fill(this.heads.data, <u8>NONE, <usize>this.heads.length * sizeof<i32>());

    // A particle meets only those entered before it, so each pair is found once.
    for (let i = 0; i < this.count; i++) {
      const lowest = cellOf(x[i] * perCell - splat(0.5));
      const pairLimit = this.pairs.length + MAX_PAIRS;
      let tests = 0;
      for (let corner = 0; corner < 8; corner++) {
        const cell = i32x4.add(lowest, i32x4(corner & 1, (corner >> 1) & 1, corner >> 2, 0));
        for (let other = this.heads[this.slotOf(cell)]; other != NONE && tests < MAX_TESTS; other = this.next[other]) {
          tests++;
          if (lengthSquared(x[other] - x[i]) < range * range && this.pairs.length < pairLimit)
            this.addPair(i, other, distance);
        }
      }
      const slot = this.slotOf(cellOf(x[i] * perCell));
      this.next[i] = this.heads[slot];
      this.heads[slot] = i;
    }
  }

  solve(x: PointsView): void {
    for (let i = 0; i < this.pairs.length; i++) {
      const pair = this.pairs[i];
      const between = x[pair.b] - x[pair.a];
      const squared = lengthSquared(between);
      if (squared >= pair.distance * pair.distance || squared == 0) continue;
      const correction = between * splat(pair.distance / sqrt(squared) - 1);
      x[pair.a] -= correction * splat(pair.shareA);
      x[pair.b] += correction * splat(1 - pair.shareA);
    }
  }

  /**
   * Adds a pair. Particles that are close at rest keep only 0.8 of their rest distance, so that they do not fight the
   * edges.
   */
  private addPair(a: i32, b: i32, distance: f32): void {
    const restA = this.rest[a];
    const restB = this.rest[b];
    if (restA.w() + restB.w() == 0) return;
    const pair = this.pairs.append();
    pair.a = a;
    pair.b = b;
    pair.distance = min(distance, <f32>0.8 * sqrt(lengthSquared(restB - restA)));
    pair.shareA = restA.w() / (restA.w() + restB.w());
  }

  /** The hash of Teschner et al., Optimized Spatial Hashing for Collision Detection of Deformable Objects. */
  @inline private slotOf(cell: v128): i32 {
    const mixed = i32x4.mul(cell, i32x4(73856093, 19349663, 83492791, 0));
    return (
      (i32x4.extract_lane(mixed, 0) ^ i32x4.extract_lane(mixed, 1) ^ i32x4.extract_lane(mixed, 2)) &
      (this.heads.length - 1)
    );
  }
}

function cellOf(scaled: Vec3): v128 {
  return i32x4.trunc_sat_f32x4_s(f32x4.floor(scaled));
}
