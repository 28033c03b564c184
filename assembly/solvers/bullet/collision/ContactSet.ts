// Contact points persist from step to step, up to four for a pair, as in Bullet's manifolds. One new point a step
// is then enough for a shape to rest on a face, and each point keeps its impulse for the warm start.
import { BodySim } from "../../../body/BodySim";
import { Archive } from "../../../protocol/Archive";
import { List, Records, newList, newRecords } from "../../../base/Buffer";
import { Memory } from "../../../base/memory";
import { ReportKind, report, reportPoint } from "../../../protocol/reports";
import { splat } from "../../../math/floats";
import { rotate } from "../../../math/quat";
import { Vec3, Vec4, cross, dot, lengthSquared } from "../../../math/vec3";
import { Collider } from "../../../body/Collider";

/** The capacity of Bullet's persistent manifold. */
const POINTS_PER_PAIR = 4;

/** Bullet's bound on the product of two frictions. */
const MAX_FRICTION = <f32>10;

/** A persistent contact point between two Bullet colliders. */
@unmanaged
export class ContactPoint {
  /** The point on each surface, in its body's frame. */
  localA: Vec3;
  localB: Vec3;
  /** The normal from A to B, in world space. A cached point keeps it as the bodies turn. */
  normal: Vec3;
  /** The vector from each body's centre of mass to its point, in world space. */
  offsetA: Vec3;
  offsetB: Vec3;

  /** The distance between the surfaces along the normal. It is negative in overlap. */
  distance: f32;
  /** The normal impulse of the last step. */
  impulse: f32;
  friction: f32;
  /** The speed at which the point must separate to bounce. `ContactSolver` sets it. */
  restitutionSpeed: f32;

  /** The key of the pair: the id of collider A in the high half, and that of B in the low half. */
  pair: u64;
  bodyA: BodySim;
  bodyB: BodySim;
  restitution: f32;
  /** The number of steps that have had the point, this one included. It stops growing at 2²⁴. */
  age: f32;

  @inline get colliderA(): i32 {
    return <i32>(this.pair >> 32);
  }

  @inline get colliderB(): i32 {
    return <i32>this.pair;
  }

  /** The fields (distance, impulse, friction, restitutionSpeed) as one vector. */
  @inline get scalars(): Vec4 {
    return load<v128>(changetype<usize>(this), offsetof<ContactPoint>("distance"));
  }
}

/** The contact points of one step. For each pair, call `open`, then `add` for its new points, then `close`. */
@unmanaged
export class ContactSet {
  /** The points of this step. Those of one pair lie together. */
  points: Records<ContactPoint>;
  private previous: Records<ContactPoint>;
  /**
   * A hash table with open addressing: for a pair, one more than the index of its first point in `previous`, or zero.
   */
  private table: List<i32>;

  private a: Collider;
  private b: Collider;
  private firstPoint: i32;
  private breakingThreshold: f32;

  static create(): ContactSet {
    const contacts = Memory.allocate<ContactSet>();
    contacts.points = newRecords<ContactPoint>();
    contacts.previous = newRecords<ContactPoint>();
    contacts.table = newList<i32>();
    return contacts;
  }

  release(): void {
    this.points.release();
    this.previous.release();
    this.table.release();
    Memory.release(this);
  }

  /** Turns the last step's points into the cache, and starts this step with none. */
  beginStep(): void {
    const previous = this.points;
    this.points = this.previous;
    this.points.clear();
    this.previous = previous;

    // The table is at most a quarter full, so that probes are short.
    this.table.zero(4 << (32 - clz(previous.length)));
    for (let i = 0; i < previous.length; i++) {
      const slot = this.slotOf(previous[i].pair);
      if (!this.table[slot]) this.table[slot] = i + 1;
    }
  }

  /** Starts on a pair with no points. */
  @inline openEmpty(a: Collider, b: Collider): void {
    this.a = a;
    this.b = b;
    this.firstPoint = this.points.length;
    this.breakingThreshold = min(a.breakingThreshold, b.breakingThreshold);
  }

  /** Starts on a pair with the points that it had in the last step. */
  open(a: Collider, b: Collider): void {
    this.openEmpty(a, b);
    if (a.body.hasJumped || b.body.hasJumped) return;
    const pair = pairKey(a, b);
    const previous = this.previous;
    let i = this.table[this.slotOf(pair)] - 1;
    if (i < 0) return;
    for (; i < previous.length && previous[i].pair == pair; i++) Memory.copy(this.points.append(), previous[i]);
  }

  /**
   * Adds a point on A's surface. It replaces a cached point within the breaking threshold, and takes over its impulse
   * and its age.
   */
  add(onA: Vec3, normal: Vec3, distance: f32): void {
    const a = this.a;
    const b = this.b;
    const localA = a.body.state.pose.localPoint(onA);
    let index = this.nearestCached(localA);
    const impulse = index < 0 ? <f32>0 : this.points[index].impulse;
    const age = index < 0 ? <f32>0 : this.points[index].age;
    if (index < 0 && this.points.length - this.firstPoint == POINTS_PER_PAIR)
      index = this.pointToReplace(localA, distance);

    const point = index < 0 ? this.points.append() : this.points[index];
    point.localA = localA;
    point.localB = b.body.state.pose.localPoint(onA + normal * splat(distance));
    point.normal = normal;
    point.distance = distance;
    point.impulse = impulse;
    point.age = age;
    point.friction = max(-MAX_FRICTION, min(a.def.friction * b.def.friction, MAX_FRICTION));
    point.restitution = a.def.restitution * b.def.restitution;
    point.pair = pairKey(a, b);
    point.bodyA = a.body;
    point.bodyB = b.body;
  }

  /**
   * Refreshes the pair's points at the present poses, and drops those that have separated or slid beyond the breaking
   * threshold.
   */
  close(): void {
    const points = this.points;
    const poseA = this.a.body.state.pose;
    const poseB = this.b.body.state.pose;
    const breakingThreshold = this.breakingThreshold;
    for (let i = points.length - 1; i >= this.firstPoint; i--) {
      const point = points[i];
      point.offsetA = rotate(poseA.rotation, point.localA);
      point.offsetB = rotate(poseB.rotation, point.localB);
      const gap = poseB.position - poseA.position + (point.offsetB - point.offsetA);
      const distance = dot(gap, point.normal);
      point.distance = distance.x();
      point.age += 1;
      if (
        point.distance <= breakingThreshold &&
        lengthSquared(gap - point.normal * distance) <= breakingThreshold * breakingThreshold
      )
        continue;
      points.swapRemove(i);
    }
  }

  /** Reports each pair as two hits of the query with this tag. The second has the points. */
  listContacts(tag: i32, colliders: List<Collider | null>): void {
    const points = this.points;
    for (let i = 0; i < points.length; i++) {
      const point = points[i];
      const a = colliders.find(point.colliderA);
      const b = colliders.find(point.colliderB);
      if (!a || !b || a.body.hasJumped || b.body.hasJumped) continue;
      if (i == 0 || points[i - 1].pair != point.pair) {
        report(ReportKind.Hit, tag, a.def.tag);
        report(ReportKind.Hit, tag, b.def.tag);
      }
      reportPoint(a.body.state.pose.point(point.localA), point.normal, point.distance, point.impulse);
    }
  }

  /** Saves or loads the points. To load, the set must be empty. */
  serialize(archive: Archive, colliders: List<Collider | null>): void {
    for (let i = 0, count = archive.count(this.points.length); i < count; i++) {
      const point = archive.isLoading ? this.points.appendZeroed() : this.points[i];
      const a = colliders.find(archive.int(point.colliderA));
      const b = colliders.find(archive.int(point.colliderB));
      point.localA = archive.three(point.localA);
      point.localB = archive.three(point.localB);
      point.normal = archive.three(point.normal);
      point.distance = archive.float(point.distance);
      point.impulse = archive.float(point.impulse);
      point.friction = archive.float(point.friction);
      point.restitution = archive.float(point.restitution);
      point.age = archive.float(point.age);
      // A point of a collider that has gone stays under a key that no pair has.
      if (!archive.isLoading || !a || !b) continue;
      point.pair = pairKey(a, b);
      point.bodyA = a.body;
      point.bodyB = b.body;
    }
  }

  /** The slot that holds this pair, or the free one where it belongs. */
  @inline private slotOf(pair: u64): i32 {
    const table = this.table;
    const wrap = table.length - 1;
    let slot = (<i32>((pair * 0x9e3779b97f4a7c15) >> 40)) & wrap;
    while (table[slot] && this.previous[table[slot] - 1].pair != pair) slot = (slot + 1) & wrap;
    return slot;
  }

  @inline private nearestCached(localA: Vec3): i32 {
    let nearest = -1;
    let least = this.breakingThreshold * this.breakingThreshold;
    for (let i = this.firstPoint; i < this.points.length; i++) {
      const squared = lengthSquared(this.points[i].localA - localA);
      if (squared >= least) continue;
      least = squared;
      nearest = i;
    }
    return nearest;
  }

  /** Manifold reduction: the index of the point, other than the deepest, whose replacement leaves the largest area. */
  private pointToReplace(localA: Vec3, distance: f32): i32 {
    const first = this.points[this.firstPoint];
    let deepest = -1;
    for (let i = 0; i < POINTS_PER_PAIR; i++) {
      if (Memory.after(first, i).distance >= distance) continue;
      distance = Memory.after(first, i).distance;
      deepest = i;
    }
    let replaced = 0;
    let widest = <f32>-1;
    for (let i = 0; i < POINTS_PER_PAIR; i++) {
      if (i == deepest) continue;
      const p0 = Memory.after(first, i > 0 ? 0 : 1).localA;
      const p1 = Memory.after(first, i > 1 ? 1 : 2).localA;
      const p2 = Memory.after(first, i > 2 ? 2 : 3).localA;
      const area = lengthSquared(cross(localA - p0, p2 - p1));
      if (area <= widest) continue;
      widest = area;
      replaced = i;
    }
    return this.firstPoint + replaced;
  }
}

function pairKey(a: Collider, b: Collider): u64 {
  return ((<u64>a.id) << 32) | (<u64>b.id);
}
