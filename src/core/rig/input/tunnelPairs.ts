import { roundedBoxOf } from "../../../solver/shapes.js";
import type { BulletColliderDef } from "../../../solver/bulletDefs.js";
import { conjugate, dot, rotate, subtract } from "../../../support/algebra.js";
import type { TunnelPair } from "../../../wasm/records.generated.js";
import type { Hierarchy } from "../../skeleton/Hierarchy.js";
import { NO_BONE } from "../../skeleton/SkeletonDef.js";
import type { RigBodyDef, RigDef } from "../RigDef.js";
import type { Tolerances } from "../tolerances.js";

/** A model has at most this many legs. It bounds the work of finding and watching them. */
const MAX_LEGS = 32;

/** Makes the part of a TunnelPair that depends only on the two shapes, or undefined if they never meet. */
type Measurer = (body: RigBodyDef) => Omit<TunnelPair, "body" | "leg" | "drag"> | undefined;

/**
 * The bodies that a leg may tunnel through and then hold on its wrong side. Both go by their index in the rig.
 *
 * A leg is an upright capsule beside a body, on a bone below the one that the body hangs from. Hair may rest on either
 * side of a leg, but coats hang from the chest: so for a box, any bone will do but that one and those above it.
 *
 * @param hanging Simulated bodies, each with the anchor that it hangs from.
 */
export function findTunnelPairs(
  { bodies }: RigDef,
  hierarchy: Hierarchy,
  hanging: ReadonlyMap<number, number>,
  { legCosine, timeStep }: Tolerances,
): TunnelPair[] {
  const legs = [...bodies.keys()].filter((leg) => isUprightCapsule(bodies[leg], legCosine)).slice(0, MAX_LEGS);
  const pairs: TunnelPair[] = [];
  const drags = new Map<number, number>();
  hanging.forEach((anchor, body) => {
    const drag = (1 - (1 - bodies[body].body.linearDamping) ** timeStep) / timeStep;
    drags.set(anchor, Math.max(drag, drags.get(anchor) ?? 0));
  });
  for (const leg of legs) {
    const legBone = bodies[leg].bone;
    const findLegBone = hierarchy.searchUp((bone) => bone === legBone);
    const aboveLeg = new Set(hierarchy.lineage(legBone));
    const measure = measurerFor(bodies[leg]);
    hanging.forEach((anchor, body) => {
      const pair = measure(bodies[body]);
      const { bone } = bodies[anchor];
      if (!pair || findLegBone(bone) !== NO_BONE) return;
      if (bodies[body].collider?.shape.kind !== "box" && !aboveLeg.has(bone)) return;
      const drag = drags.get(anchor) as number;
      pairs.push({ body, leg, side: pair.side, halfLength: pair.halfLength, reach: pair.reach, drag });
    });
  }
  return pairs;
}

function isUprightCapsule({ isAnchor, collider, pose }: RigBodyDef, cosine: number): boolean {
  return isAnchor && collider?.shape.kind === "capsule" && Math.abs(rotate(pose.rotation, [0, 1, 0])[1]) > cosine;
}

function measurerFor(leg: RigBodyDef): Measurer {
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
      side: [place[0] / distance, 0, place[2] / distance],
      halfLength,
      reach: capsule.radius + radius + middleExtent,
    };
  };
}
