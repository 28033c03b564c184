import { type Hierarchy, Rigging } from "./Hierarchy.js";
import type { BoneDef } from "./SkeletonDef.js";

/** Returns the bones that rigs place, that follow those or that are solved after physics, and all the bones below them. */
export function findPhysicsReach(bones: readonly BoneDef[], hierarchy: Hierarchy, rigging: Uint8Array): Set<number> {
  const solvedLate = bones.flatMap(({ afterPhysics, ik }, bone) => {
    if (afterPhysics) return [bone, ...(ik ? [ik.effector, ...ik.links.map((link) => link.bone)] : [])];
    return rigging[bone] & Rigging.simulated ? [bone] : [];
  });
  const followers = hierarchy.followers(rigging).filter((bone) => bone >= 0);
  return new Set(hierarchy.subtrees([...solvedLate, ...followers]));
}
