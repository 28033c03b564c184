import type { ObstacleDef } from "../../wasm/records.generated.js";
import { roundedBoxOf } from "../../solver/shapes.js";
import type { BulletColliderDef } from "../../solver/bulletDefs.js";
import type { RigDef } from "../rig/RigDef.js";
import { NO_BONE } from "../skeleton/SkeletonDef.js";
import { cross, length, scale, subtract } from "../../support/algebra.js";
import type { Transform, Vec3 } from "../../support/tuples.js";
import type { BodySelection } from "./selection.js";

/** A body that would have to lose more than this share of its thickness is no part of the figure under the cloth. */
const LARGEST_INSET_SHARE = 0.7;

/**
 * The bodies that a garment keeps out of, by their index in the rig: those asked for, or all but the ones that used to
 * swing it and the simulated ones that those passed through, such as a tie over a skirt.
 * Authors make bodies fatter than the figure, so each is thinned until the cloth at rest lies outside it.
 *
 * @param freePoints The cloth's unpinned points at rest, in the rig's units.
 */
export function chooseObstacles(
  { bodies }: RigDef,
  { allowed, isListed }: BodySelection,
  clothBones: ReadonlySet<number>,
  freePoints: readonly Vec3[],
): ObstacleDef[] {
  const swinging = bodies.flatMap(({ collider, bone, isAnchor }) =>
    collider && !isAnchor && clothBones.has(bone) ? [collider] : [],
  );
  const usedToMeet = ({ groups, mask }: BulletColliderDef): boolean =>
    swinging.length === 0 || swinging.some((other) => other.mask & groups && other.groups & mask);
  const obstacles = bodies.flatMap(({ collider, bone, isAnchor, pose }, body): ObstacleDef[] => {
    if (!collider || (bone === NO_BONE && !isAnchor)) return [];
    if (!allowed.has(body) || !(isListed || ((isAnchor || !clothBones.has(bone)) && usedToMeet(collider)))) return [];
    const { core, radius } = roundedBoxOf(collider.shape);
    const inset = freePoints.reduce(
      (deepest, point) => Math.max(deepest, radius - distanceFromBox(toLocal(pose, point), core)),
      0,
    );
    if (inset > LARGEST_INSET_SHARE * (radius || Math.min(...core))) return [];
    return [
      radius > 0
        ? { body, core, radius: radius - inset }
        : { body, core: subtract(core, [inset, inset, inset]), radius },
    ];
  });
  // Where obstacles overlap the last one wins. Anchors come last, so that hair does not press cloth into the figure.
  return obstacles.sort((a, b) => Number(bodies[a.body].isAnchor) - Number(bodies[b.body].isAnchor));
}

function toLocal({ position, rotation: [x, y, z, w] }: Transform, point: Vec3): Vec3 {
  const offset = subtract(point, position);
  const twice = scale(cross([x, y, z], offset), 2);
  return subtract(subtract(offset, scale(twice, w)), cross(twice, [x, y, z]));
}

/** Returns the distance of a point from a box about the origin. It is negative inside. */
function distanceFromBox([x, y, z]: Vec3, half: Vec3): number {
  const beyond = subtract([Math.abs(x), Math.abs(y), Math.abs(z)], half);
  return (
    length([Math.max(beyond[0], 0), Math.max(beyond[1], 0), Math.max(beyond[2], 0)]) + Math.min(0, Math.max(...beyond))
  );
}
