import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { roundedBoxOf } from "../../physics/shapes.js";
import type { Hierarchy } from "../skeleton/Hierarchy.js";
import { NO_BONE } from "../skeleton/SkeletonDef.js";
import type { RigBodyDef, RigDef } from "./RigDef.js";

/** The cosine of the widest angle between a leg and the vertical, in the bind pose. Arms lean further. */
const UPRIGHT = 0.9;

/** A model has at most this many legs. It bounds the work of finding and watching them. */
const MOST_LEGS = 32;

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
  const legs = [...bodies.keys()].filter((leg) => isUprightCapsule(bodies[leg])).slice(0, MOST_LEGS);
  return legs.flatMap((leg) => {
    const legBone = bodies[leg].bone;
    const findLegBone = hierarchy.searchUp((bone) => bone === legBone);
    const aboveLeg = new Set(hierarchy.lineage(legBone));
    return [...hanging].flatMap(([body, carrier]) => {
      const snag = measure(bodies[body], bodies[leg]);
      const { bone } = bodies[carrier];
      if (!snag || findLegBone(bone) !== NO_BONE) return [];
      return bodies[body].collider?.shape.kind === "box" || aboveLeg.has(bone) ? [{ body, leg, ...snag }] : [];
    });
  });
}

function isUprightCapsule({ isAnchor, collider, pose }: RigBodyDef): boolean {
  if (!isAnchor || collider?.shape.kind !== "capsule") return false;
  return Math.abs(Vector3.Up().applyRotationQuaternion(new Quaternion(...pose.rotation)).y) > UPRIGHT;
}

function measure(body: RigBodyDef, leg: RigBodyDef): Omit<Snag, "body" | "leg"> | undefined {
  const [own, other] = [body.collider, leg.collider];
  if (!own || !other || !(own.mask & other.groups) || !(other.mask & own.groups)) return undefined;
  const [size, capsule] = [roundedBoxOf(own.shape), roundedBoxOf(other.shape)];
  const { x, y, z } = new Vector3(...body.pose.position)
    .subtractFromFloats(...leg.pose.position)
    .applyRotationQuaternion(new Quaternion(...leg.pose.rotation).conjugate());
  const distance = Math.hypot(x, z);
  const halfLength = capsule.core[1] + capsule.radius;
  if (Math.abs(y) > halfLength || distance < capsule.radius) return undefined;
  const reach = capsule.radius + size.radius + [...size.core].sort((a, b) => a - b)[1];
  return { side: [x / distance, z / distance], halfLength, reach };
}
