import { type ObstacleDef, PosedBox } from "../../wasm/records.generated.js";
import type { Workspace } from "../../wasm/Workspace.js";
import { roundedBoxOf } from "../../solver/shapes.js";
import type { BulletColliderDef } from "../../solver/bulletDefs.js";
import type { RigDef } from "../rig/RigDef.js";
import { NO_BONE } from "../skeleton/SkeletonDef.js";
import { subtract } from "../../support/algebra.js";
import type { BodySelection } from "./selection.js";

/** A body that would have to lose more than this share of its thickness is no part of the figure under the cloth. */
const LARGEST_INSET_SHARE = 0.7;

/** An anchor that meets only one or two of MMD's groups is a guard, such as a wall that keeps the hair off the face. */
function isGuardMask(mask: number): boolean {
  const groups = mask & 0xffff;
  const allButOne = groups & (groups - 1);
  return groups !== 0 && (allButOne & (allButOne - 1)) === 0;
}

/**
 * The bodies that a garment keeps out of, by their index in the rig: those asked for, or all but the ones that used to
 * swing it and the ones that those passed through, such as a tie over a skirt. If none swung it, guards are left out.
 * Authors make bodies fatter than the figure, so each is thinned until the cloth at rest lies outside it.
 *
 * @param freePoints The cloth's unpinned points at rest, in the rig's units.
 */
export function chooseObstacles(
  space: Workspace,
  { bodies }: RigDef,
  { allowed, isListed }: BodySelection,
  clothBones: ReadonlySet<number>,
  freePoints: Float32Array,
): ObstacleDef[] {
  const swinging = bodies.flatMap(({ collider, bone, isAnchor }) =>
    collider && !isAnchor && clothBones.has(bone) ? [collider] : [],
  );
  const usedToMeet = ({ groups, mask }: BulletColliderDef, isAnchor: boolean): boolean =>
    swinging.length === 0
      ? !(isAnchor && isGuardMask(mask))
      : swinging.some((other) => other.mask & groups && other.groups & mask);
  const obstacles = bodies.flatMap(({ collider, bone, isAnchor, pose }, body): ObstacleDef[] => {
    if (!collider || (bone === NO_BONE && !isAnchor)) return [];
    if (!allowed.has(body) || !(isListed || ((isAnchor || !clothBones.has(bone)) && usedToMeet(collider, isAnchor))))
      return [];
    const { core, radius } = roundedBoxOf(collider.shape);
    const box = space.lendRecords(PosedBox, [{ pose, half: core }]);
    const inset = Math.max(0, radius - space.run("clearanceOf", box, freePoints));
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
