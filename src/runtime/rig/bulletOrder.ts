// Ten passes leave some error, and the order of the joints decides where: which strand sags, and which one trembles.
// Authors tune against Bullet's order, which is the file's, sorted by island with an unstable quicksort. Bullet
// finds its islands anew in every step; those of the rest pose stand in for them here.
import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { roundedBoxOf } from "../../physics/shapes.js";
import type { RigBodyDef, RigJointDef } from "./RigDef.js";

/** Bullet pads the bounds in its broad phase by this much (units). */
const BOUNDS_PADDING = 0.02;

/** The sweep ends after this many pairs, so that a heap on one spot takes bounded time. It only decides an order. */
const MOST_PAIRS = 20_000_000;

const NO_ISLAND = -1;

export function inBulletOrder(joints: readonly RigJointDef[], bodies: readonly RigBodyDef[]): RigJointDef[] {
  const isDynamic = (body: number): boolean => bodies[body].body.mass > 0;
  const parents = [...bodies.keys()];
  const rootOf = (body: number): number => {
    while (parents[body] !== body) body = parents[body] = parents[parents[body]];
    return body;
  };
  const join = (a: number, b: number): void => {
    if (isDynamic(a) && isDynamic(b)) parents[rootOf(a)] = rootOf(b);
  };
  forEachOverlap(bodies, join);
  for (const { a, b } of joints) join(a, b);

  const islandOf = ({ a, b }: RigJointDef): number => (isDynamic(a) ? rootOf(a) : isDynamic(b) ? rootOf(b) : NO_ISLAND);
  return quicksort(joints.map((joint) => ({ joint, key: islandOf(joint) }))).map(({ joint }) => joint);
}

/** Visits the pairs that the masks allow and whose bounds overlap at rest, found by a sweep along Y. */
function forEachOverlap(bodies: readonly RigBodyDef[], visit: (a: number, b: number) => void): void {
  const boxes = bodies
    .flatMap(({ collider, pose }, body) => {
      if (!collider) return [];
      const { core, radius } = roundedBoxOf(collider.shape);
      const axes = Matrix.FromArray(new Quaternion(...pose.rotation).toRotationMatrix(new Matrix()).m.map(Math.abs));
      const half = Vector3.TransformNormal(new Vector3(...core).addInPlaceFromFloats(radius, radius, radius), axes);
      half.addInPlaceFromFloats(BOUNDS_PADDING, BOUNDS_PADDING, BOUNDS_PADDING);
      const center = new Vector3(...pose.position);
      return [{ body, collider, lower: center.subtract(half), upper: center.add(half) }];
    })
    .sort((a, b) => a.lower.y - b.lower.y);

  let pairs = 0;
  for (const [i, a] of boxes.entries()) {
    for (let k = i + 1; k < boxes.length && boxes[k].lower.y <= a.upper.y; k++) {
      if (++pairs > MOST_PAIRS) return;
      const b = boxes[k];
      if (!(a.collider.groups & b.collider.mask && b.collider.groups & a.collider.mask)) continue;
      if (a.lower.x > b.upper.x || b.lower.x > a.upper.x || a.lower.z > b.upper.z || b.lower.z > a.upper.z) continue;
      visit(Math.min(a.body, b.body), Math.max(a.body, b.body));
    }
  }
}

/** Hoare's partition about the middle item, which swaps items with equal keys too. */
function quicksort<Item extends { readonly key: number }>(items: Item[]): Item[] {
  const ranges = [[0, items.length - 1]];
  for (const [first, last] of ranges) {
    if (first >= last) continue;
    const pivot = items[(first + last) >> 1].key;
    let [low, high] = [first, last];
    while (low <= high) {
      while (items[low].key < pivot) low++;
      while (items[high].key > pivot) high--;
      if (low > high) break;
      [items[low], items[high]] = [items[high], items[low]];
      low++;
      high--;
    }
    ranges.push([first, high], [low, last]);
  }
  return items;
}
