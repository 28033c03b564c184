// Which bodies a garment of format 1 kept out of. Its blocks have a pose for each. Frozen: see layOut.ts.
import { cross, length, scale, subtract } from "../../../support/algebra.js";
import type { Vec3 } from "../../../support/tuples.js";
import type { RigBodyDef, RigDef } from "../../rig/RigDef.js";
import { NO_BONE } from "../../skeleton/SkeletonDef.js";
import type { BodySelection } from "../selection.js";

type Collider = NonNullable<RigBodyDef["collider"]>;

/** A body was left out if the cloth at rest lay deeper in it than this share of its thickness. */
const MAX_DEPTH_SHARE = 0.7;

/**
 * Returns the bodies by their index in the rig, the simulated ones first.
 *
 * @param clothBones The simulated bones of the chains that move the cloth.
 * @param freePoints The cloth's unpinned points at rest, in model units.
 */
export function findObstacles(
  rig: RigDef,
  { allowed, isListed }: BodySelection,
  clothBones: ReadonlySet<number>,
  freePoints: readonly Vec3[],
): number[] {
  const { bodies } = rig;
  const points = freePoints.map((point) => scale(point, rig.scale));
  const swinging = bodies.flatMap(({ collider, bone, isAnchor }) =>
    collider && !isAnchor && clothBones.has(bone) ? [collider] : [],
  );
  const meets = ({ groups, mask }: Collider): boolean =>
    swinging.length === 0 || swinging.some((other) => other.mask & groups && other.groups & mask);
  return [...bodies.keys()]
    .filter((body) => {
      const { collider, bone, isAnchor, pose } = bodies[body];
      if (!collider || !allowed.has(body) || (bone === NO_BONE && !isAnchor)) return false;
      return (isListed || isAnchor || (!clothBones.has(bone) && meets(collider))) && !engulfs(collider, pose, points);
    })
    .sort((a, b) => Number(bodies[a].isAnchor) - Number(bodies[b].isAnchor));
}

function engulfs(
  { shape }: Collider,
  { position, rotation: [x, y, z, w] }: RigBodyDef["pose"],
  points: readonly Vec3[],
): boolean {
  const core: Vec3 = shape.kind === "box" ? shape.halfExtents : [0, shape.kind === "capsule" ? shape.length / 2 : 0, 0];
  const radius = shape.kind === "box" ? 0 : shape.radius;
  return points.some((point) => {
    const offset = subtract(point, position);
    const twice = scale(cross([x, y, z], offset), 2);
    const local = subtract(subtract(offset, scale(twice, w)), cross(twice, [x, y, z]));
    const [a, b, c] = local.map((value, axis) => Math.abs(value) - core[axis]);
    const distance = length([Math.max(a, 0), Math.max(b, 0), Math.max(c, 0)]) + Math.min(0, Math.max(a, b, c));
    return radius - distance > MAX_DEPTH_SHARE * (radius || Math.min(...core));
  });
}
