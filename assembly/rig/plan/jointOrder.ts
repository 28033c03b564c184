// @cold-all
// Ten passes leave some error, and the order of the joints decides where: which strand sags, and which one trembles.
// Authors tune against Bullet's order, which is the file's, sorted by island with an unstable quicksort. Bullet
// finds its islands anew in every step; those of the rest pose stand in for them here.
import { List, Records } from "../../base/Buffer";
import { scratch, scratchList, scratchRecord } from "../../base/scratch";
import { sortInts } from "../../base/sortInts";
import { Doubles } from "./Doubles";
import { BodyRow, JointRow } from "./rows";

/** Bullet pads the bounds in its broad phase by this much (units). */
const BOUNDS_PADDING: f64 = 0.02;

/** The sweep ends after this many pairs, so that a heap on one spot takes bounded time. It only decides an order. */
const MAX_PAIRS = 20_000_000;

const NO_ISLAND = -1;

/** A body's bounds at rest. */
@unmanaged
class RestBounds {
  lower: Doubles;
  upper: Doubles;
  body: i32;

  /** The order of the sweep: along Y, and then as in the file. */
  @inline @operator(">") isAfter(other: RestBounds): bool {
    return this.lower.y == other.lower.y ? this.body > other.body : this.lower.y > other.lower.y;
  }
}

/** Sorts the joints' indices, which must be in the file's order. */
export function sortAsBullet(bodies: Records<BodyRow>, joints: Records<JointRow>, order: List<i32>): void {
  // A union-find forest of the dynamic bodies.
  const parents = scratchList<i32>(bodies.length);
  for (let body = 0; body < bodies.length; body++) parents[body] = bodies[body].mass ? body : NO_ISLAND;
  joinOverlapping(bodies, parents);
  for (let i = 0; i < joints.length; i++) join(parents, i32(joints[i].a), i32(joints[i].b));

  const islands = scratchList<i32>(joints.length);
  for (let i = 0; i < joints.length; i++) {
    const a = i32(joints[i].a);
    islands[i] = islandOf(parents, parents[a] == NO_ISLAND ? i32(joints[i].b) : a);
  }
  quicksort(order, islands);
}

function islandOf(parents: List<i32>, body: i32): i32 {
  if (parents[body] == NO_ISLAND) return NO_ISLAND;
  for (; parents[body] != body; body = parents[body]) parents[body] = parents[parents[body]];
  return body;
}

function join(parents: List<i32>, a: i32, b: i32): void {
  const first = islandOf(parents, a);
  const second = islandOf(parents, b);
  if (first != NO_ISLAND && second != NO_ISLAND) parents[first] = second;
}

/** Joins the pairs of dynamic bodies that the masks allow and whose bounds overlap at rest, found by a sweep along Y. */
function joinOverlapping(bodies: Records<BodyRow>, parents: List<i32>): void {
  // In most rigs, most bodies meet no other dynamic one. This stands for them all.
  const any = scratchRecord<BodyRow>();
  for (let body = 0; body < bodies.length; body++) {
    const row = bodies[body];
    if (!row.mass || row.shape < 0) continue;
    any.groups = i32(any.groups) | i32(row.groups);
    any.mask = i32(any.mask) | i32(row.mask);
  }
  const all = scratch<Records<RestBounds>>();
  const sorted = scratch<List<RestBounds>>();
  all.resize(bodies.length);
  for (let body = 0; body < bodies.length; body++) {
    const row = bodies[body];
    if (!row.mass || row.shape < 0 || !row.meets(any)) continue;
    all[body].body = body;
    measure(all[body], row);
    sorted.push(all[body]);
  }
  sortInts(sorted);

  let pairs = 0;
  for (let i = 0; i < sorted.length; i++) {
    const a = sorted[i];
    for (let k = i + 1; k < sorted.length && sorted[k].lower.y <= a.upper.y; k++) {
      if (++pairs > MAX_PAIRS) return;
      const b = sorted[k];
      if (a.lower.x > b.upper.x || b.lower.x > a.upper.x || a.lower.z > b.upper.z || b.lower.z > a.upper.z) continue;
      if (bodies[a.body].meets(bodies[b.body])) join(parents, min(a.body, b.body), max(a.body, b.body));
    }
  }
}

function measure(bounds: RestBounds, row: BodyRow): void {
  // Until the last loop, these hold the half extents and one half edge of the shape's own box.
  const half = bounds.lower;
  const edge = bounds.upper;
  half.setAlong(0, 0);
  for (let side = 0; side < 3; side++) {
    edge.setAlong(side, row.core[side] + row.radius);
    edge.rotate(row.rotation, 1);
    for (let axis = 0; axis < 3; axis++) half[axis] += abs(edge[axis]);
  }
  for (let axis = 0; axis < 3; axis++) {
    bounds.lower[axis] = row.position[axis] - (half[axis] + BOUNDS_PADDING);
    bounds.upper[axis] = row.position[axis] * 2 - bounds.lower[axis];
  }
}

/** Hoare's partition about the middle item, which swaps items with equal keys too. */
function quicksort(items: List<i32>, keys: List<i32>): void {
  const ranges = scratch<List<i32>>();
  for (let first = 0, last = items.length - 1; ;) {
    if (first >= last) {
      if (ranges.length == 0) return;
      last = ranges.pop();
      first = ranges.pop();
      continue;
    }
    const pivot = keys[items[(first + last) >> 1]];
    let low = first;
    let high = last;
    while (low <= high) {
      while (keys[items[low]] < pivot) low++;
      while (keys[items[high]] > pivot) high--;
      if (low > high) break;
      const lower = items[high];
      items[high] = items[low];
      items[low] = lower;
      low++;
      high--;
    }
    ranges.push(low);
    ranges.push(last);
    last = high;
  }
}
