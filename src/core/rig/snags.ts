import { roundedBoxOf } from "../../solver/shapes.js";
import type { BulletColliderDef } from "../../solver/bulletDefs.js";
import { conjugate, dot, rotate, subtract } from "../../support/algebra.js";
import type { Hierarchy } from "../skeleton/Hierarchy.js";
import { NO_BONE } from "../skeleton/SkeletonDef.js";
import type { RigBodyDef, RigDef } from "./RigDef.js";

/** The cosine of the widest angle between a leg and the vertical, in the bind pose. Arms lean further. */
const UPRIGHT = 0.9;

/** A model has at most this many legs. It bounds the work of finding and watching them. */
const MAX_LEGS = 32;

/** A body that a leg can pass through and then hold on its wrong side. See Snag in the kernel. */
export interface Snag {
  readonly body: number;
  readonly leg: number;
  readonly side: readonly [x: number, z: number];
  readonly halfLength: number;
  readonly reach: number;
}

/**
 * A leg is an upright capsule beside a body, on a bone below the one that the body hangs from. Hair may rest on either
 * side of a leg, but coats hang from the chest: so for a box, any bone will do but that one and those above it.
 *
 * @param hanging Bodies, each with the one that carries it.
 */
export function findSnags({ bodies }: RigDef, hierarchy: Hierarchy, hanging: ReadonlyMap<number, number>): Snag[] {
  const legs = [...bodies.keys()].filter((leg) => isUprightCapsule(bodies[leg])).slice(0, MAX_LEGS);
  const snags: Snag[] = [];
  for (const leg of legs) {
    const legBone = bodies[leg].bone;
    const findLegBone = hierarchy.searchUp((bone) => bone === legBone);
    const aboveLeg = new Set(hierarchy.lineage(legBone));
    const measure = measurerFor(bodies[leg]);
    hanging.forEach((carrier, body) => {
      const snag = measure(bodies[body]);
      const { bone } = bodies[carrier];
      if (!snag || findLegBone(bone) !== NO_BONE) return;
      if (bodies[body].collider?.shape.kind !== "box" && !aboveLeg.has(bone)) return;
      snags.push({ body, leg, side: snag.side, halfLength: snag.halfLength, reach: snag.reach });
    });
  }
  return snags;
}

function isUprightCapsule({ isAnchor, collider, pose }: RigBodyDef): boolean {
  return isAnchor && collider?.shape.kind === "capsule" && Math.abs(rotate(pose.rotation, [0, 1, 0])[1]) > UPRIGHT;
}

function measurerFor(leg: RigBodyDef): (body: RigBodyDef) => Omit<Snag, "body" | "leg"> | undefined {
  const { shape, groups, mask } = leg.collider as BulletColliderDef;
  const capsule = roundedBoxOf(shape);
  const halfLength = capsule.core[1] + capsule.radius;
  const toLeg = conjugate(leg.pose.rotation);
  const along = rotate(leg.pose.rotation, [0, 1, 0]);
  return ({ collider, pose }) => {
    if (!collider || !(collider.mask & groups) || !(mask & collider.groups)) return undefined;
    // Most of a long skirt is far above or below any one leg.
    const offset = subtract(pose.position, leg.pose.position);
    if (Math.abs(dot(offset, along)) > halfLength) return undefined;
    const place = rotate(toLeg, offset);
    const distance = Math.sqrt(place[0] * place[0] + place[2] * place[2]);
    if (distance < capsule.radius) return undefined;
    const { core, radius } = roundedBoxOf(collider.shape);
    const middleExtent = Math.max(Math.min(core[0], core[1]), Math.min(Math.max(core[0], core[1]), core[2]));
    return {
      side: [place[0] / distance, place[2] / distance],
      halfLength,
      reach: capsule.radius + radius + middleExtent,
    };
  };
}
