// @inline-all
import { List, newList } from "../base/Buffer";
import { blockSize } from "../base/checkedHeap";
import { Floats, Mask, zero } from "./floats";
import { Vec3 } from "./vec3";
import { Vec3x4 } from "./Vec3x4";
import { Vec4x4 } from "./Vec4x4";

/** Four particles in motion: what collision works on. */
@unmanaged
export class ParticleBlock {
  position: Vec3x4;
  /** The positions at the start of the substep. */
  previous: Vec3x4;
  /** The inverse mass is zero for a pinned particle, and in the lanes past the last particle. */
  inverseMass: Floats;

  @inline get isFree(): Mask {
    return this.inverseMass > zero();
  }
}

/** Four particle indices. */
@value
export class IndexQuad {
  a: i32;
  b: i32;
  c: i32;
  d: i32;

  lane(lane: i32): i32 {
    return load<i32>(changetype<usize>(this) + <usize>lane * sizeof<i32>());
  }

  setLane(lane: i32, index: i32): void {
    store<i32>(changetype<usize>(this) + <usize>lane * sizeof<i32>(), index);
  }
}

/** A vector for each particle, for work that picks particles by index. */
@unmanaged
export class Points extends List<Vec3> {
  @inline static create(blocks: i32): Points {
    const points = changetype<Points>(newList<Vec3>());
    points.zero(4 * blocks);
    return points;
  }

  block(index: i32): Vec3x4 {
    const first = index << 2;
    return Vec3x4.gather(this[first], this[first + 1], this[first + 2], this[first + 3]);
  }

  setBlock(index: i32, value: Vec3x4): void {
    const first = index << 2;
    const each = Vec4x4.scatter(value);
    const points = this.view;
    points[first] = each.x;
    points[first + 1] = each.y;
    points[first + 2] = each.z;
    points[first + 3] = each.w;
  }

  pick(indices: IndexQuad): Vec3x4 {
    const points = this.view;
    return Vec3x4.gather(points[indices.a], points[indices.b], points[indices.c], points[indices.d]);
  }

  /** The bare array, which spares a hot loop from reading its address again after every store. */
  @inline get view(): PointsView {
    return changetype<PointsView>(this.data);
  }
}

/** One vector of a `Points`, by its address. */
@unmanaged
export class Point {
  value: Vec3;
}

@unmanaged
export class PointsView {
  /**
   * A loop that changes several points should take them all before it stores to one. An index that is read after a store
   * may have to wait for that store's address, and so each store would wait for the one before it.
   */
  @inline at(index: i32): Point {
    assert(this.holds(index), "The index is outside the list.");
    return changetype<Point>(changetype<usize>(this) + <usize>index * sizeof<v128>());
  }

  @inline @operator("[]") get(index: i32): Vec3 {
    return this.at(index).value;
  }

  @inline @operator("[]=") set(index: i32, value: Vec3): void {
    this.at(index).value = value;
  }

  /** Only for asserts: the bare array has no length, but the checked heap knows the size of its block. */
  private holds(index: i32): bool {
    return <usize>index < blockSize(changetype<usize>(this)) / sizeof<v128>();
  }
}

export function blocksFor(particles: i32): i32 {
  return (particles + 3) >> 2;
}

/** Makes the lanes past the last of `count` particles repeat the first lane of their block, so that they never stray. */
export function fillSpareLanes(lastBlock: Vec3x4, count: i32): void {
  const isSpare = i32x4.gt_s(i32x4(0, 1, 2, 3), i32x4.splat((count - 1) & 3));
  lastBlock.set(Vec3x4.choose(isSpare, Vec3x4.repeat(lastBlock.lane(0)), lastBlock));
}
