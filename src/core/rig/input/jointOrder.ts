// Ten passes leave some error, and the order of the joints decides where: which strand sags, and which one trembles.
// Authors tune against Bullet's order, which is the file's, sorted by island with an unstable quicksort. Bullet
// finds its islands anew in every step; those of the rest pose stand in for them here.
import { roundedBoxOf } from "../../../solver/shapes.js";
import type { BulletColliderDef } from "../../../solver/bulletDefs.js";
import { rotate, scale, subtract } from "../../../support/algebra.js";
import type { Transform } from "../../../support/tuples.js";
import type { RigBodyDef, RigJointDef } from "../RigDef.js";

/** Bullet pads the bounds in its broad phase by this much (units). */
const BOUNDS_PADDING = 0.02;

/** The sweep ends after this many pairs, so that a heap on one spot takes bounded time. It only decides an order. */
const MAX_PAIRS = 20_000_000;

const NO_ISLAND = -1;

/** A body's filter, and its bounds along X, Y and Z. */
type Box = Readonly<
  Record<"body" | "groups" | "mask" | "left" | "right" | "bottom" | "top" | "front" | "back", number>
>;

export function inBulletOrder(joints: readonly RigJointDef[], bodies: readonly RigBodyDef[]): RigJointDef[] {
  const isDynamic = (body: number): boolean => bodies[body].body.mass > 0;
  const parents = bodies.map((_, body) => body);
  const rootOf = (body: number): number => {
    while (parents[body] !== body) body = parents[body] = parents[parents[body]];
    return body;
  };
  const join = (a: number, b: number): void => {
    if (isDynamic(a) && isDynamic(b)) parents[rootOf(a)] = rootOf(b);
  };
  forEachOverlap(bodies, join);
  joints.forEach(({ a, b }) => join(a, b));

  const islandOf = ({ a, b }: RigJointDef): number => (isDynamic(a) ? rootOf(a) : isDynamic(b) ? rootOf(b) : NO_ISLAND);
  return quicksort(joints.map((joint) => ({ joint, key: islandOf(joint) }))).map(({ joint }) => joint);
}

/** Visits the pairs of dynamic bodies that the masks allow and whose bounds overlap at rest, found by a sweep along Y. */
function forEachOverlap(bodies: readonly RigBodyDef[], visit: (a: number, b: number) => void): void {
  const boxes: Box[] = [];
  bodies.forEach(
    ({ body, collider, pose }, index) => collider && body.mass > 0 && boxes.push(boxOf(index, collider, pose)),
  );
  boxes.sort((a, b) => a.bottom - b.bottom);
  // In most rigs, most bodies meet no other dynamic one.
  const groups = boxes.reduce((all, box) => all | box.groups, 0);
  const masks = boxes.reduce((all, box) => all | box.mask, 0);
  const meeting = boxes.filter((box) => box.mask & groups && box.groups & masks);

  let pairs = 0;
  for (let i = 0; i < meeting.length; i++) {
    const { body, groups, mask, top, left, right, front, back } = meeting[i];
    for (let k = i + 1; k < meeting.length && meeting[k].bottom <= top; k++) {
      if (++pairs > MAX_PAIRS) return;
      const other = meeting[k];
      if (left > other.right || other.left > right || front > other.back || other.front > back) continue;
      if (groups & other.mask && other.groups & mask) visit(Math.min(body, other.body), Math.max(body, other.body));
    }
  }
}

function boxOf(body: number, { shape, groups, mask }: BulletColliderDef, { position, rotation }: Transform): Box {
  const { core, radius } = roundedBoxOf(shape);
  const x = rotate(rotation, [core[0] + radius, 0, 0]);
  const y = rotate(rotation, [0, core[1] + radius, 0]);
  const z = rotate(rotation, [0, 0, core[2] + radius]);
  const half = (axis: number): number => Math.abs(x[axis]) + Math.abs(y[axis]) + Math.abs(z[axis]) + BOUNDS_PADDING;
  const lower = subtract(position, [half(0), half(1), half(2)]);
  const upper = subtract(scale(position, 2), lower);
  return {
    body,
    groups,
    mask,
    left: lower[0],
    right: upper[0],
    bottom: lower[1],
    top: upper[1],
    front: lower[2],
    back: upper[2],
  };
}

/** Hoare's partition about the middle item, which swaps items with equal keys too. */
function quicksort<Item extends { readonly key: number }>(items: Item[]): Item[] {
  const ranges = [0, items.length - 1];
  for (let range = 0; range < ranges.length; range += 2) {
    const first = ranges[range];
    const last = ranges[range + 1];
    if (first >= last) continue;
    const pivot = items[(first + last) >> 1].key;
    let low = first;
    let high = last;
    while (low <= high) {
      while (items[low].key < pivot) low++;
      while (items[high].key > pivot) high--;
      if (low > high) break;
      const lower = items[high];
      items[high--] = items[low];
      items[low++] = lower;
    }
    ranges.push(first, high, low, last);
  }
  return items;
}
