// The body that a garment keeps off: capsules fitted to the skin as it is drawn, and rigid bodies where there is none.
import { RELIEF_SIZE, type SkinCapsule } from "../../../solver/ClothData.js";
import { rotate, scale, transformPoint } from "../../../support/algebra.js";
import type { Four, Vec3 } from "../../../support/tuples.js";
import { ClothPoint, type ObstacleDef, TaperedCapsule } from "../../../wasm/records.generated.js";
import type { Workspace } from "../../../wasm/Workspace.js";
import type { RigDef } from "../../rig/RigDef.js";
import { type BoneDef, NO_BONE } from "../../skeleton/SkeletonDef.js";
import { isAtOrBelow } from "../ancestry.js";
import type { BodySelection } from "../selection.js";
import type { SkinSamples } from "./SkinSamples.js";

/** A capsule is under the cloth if the cloth around it faces away from it, by at least this mean cosine. */
const COVERED_COSINE = 0.3;

/**
 * Skin that the cloth is not worn over pushes it no faster than this (model units a second). Dances are made for other
 * figures, and put hands deep into skirts. Such a hand dents the cloth, and does not drag it along.
 */
const SOFT_PUSH_SPEED = 10;

/** A relief misses the skin by up to about this much (model units, 4 mm), so its capsule is made that much thicker. */
const SKIN_TOLERANCE = 0.05;

/** The standard names of the wrists, whose skin includes that of the fingers. */
const HAND = /^[左右]手首/;

export interface Figure {
  readonly rig: RigDef;
  readonly bones: readonly BoneDef[];
  readonly skin: SkinSamples;
}

export interface Body {
  readonly capsules: readonly SkinCapsule[];
  readonly obstacles: readonly ObstacleDef[];
}

/**
 * @param obstacles The rigid bodies that the garment would keep out of if the model had no skin.
 * @param cloth The free particles.
 * @param anchorBone The bone that the cloth hangs from. The cloth is worn over all that branches from it.
 */
export function describeBody(
  space: Workspace,
  { rig, bones, skin }: Figure,
  { allowed, isListed }: BodySelection,
  obstacles: readonly ObstacleDef[],
  cloth: readonly ClothPoint[],
  anchorBone: number,
): Body {
  // Leaving a bone's rigid bodies out leaves its skin out too.
  const bonesWhere = (isAllowed: boolean): Set<number> =>
    new Set(
      rig.bodies.flatMap(({ bone, collider }, body) => (collider && allowed.has(body) === isAllowed ? [bone] : [])),
    );
  const [wanted, unwanted] = [bonesWhere(true), bonesWhere(false)];
  const isUnderCloth = (capsule: TaperedCapsule): boolean =>
    space.run("facingAwayFrom", space.lendRecords(TaperedCapsule, [capsule]), space.lendRecords(ClothPoint, cloth)) >
    COVERED_COSINE;
  const fitted = bones.flatMap((_, bone): SkinCapsule[] => {
    if (!skin.has(bone) || (!wanted.has(bone) && (isListed || unwanted.has(bone)))) return [];
    const { shape, rest, insets } = skin.fit(bone);
    // A hand is fitted open, so inside a cuff its capsule would push where the fingers no longer are.
    const isHand = HAND.test(bones[bone].name);
    if (isHand && !isListed && isUnderCloth(shape)) return [];
    const isCovered = !isHand && (isAtOrBelow(bones, bone, anchorBone) || isUnderCloth(shape));
    return [{ rest: thickened(rest), insets, bone, isCovered, pushSpeed: isCovered ? Infinity : SOFT_PUSH_SPEED }];
  });

  const skinCapsules = space.lendRecords(
    TaperedCapsule,
    fitted.map(({ rest }) => rest),
  );
  const isInSkin = (point: Vec3): boolean => !!space.run("isInCapsules", skinCapsules, ...point);
  const kept = obstacles.filter(({ body }) => {
    const { isAnchor, pose } = rig.bodies[body];
    return isListed || !isAnchor || !isInSkin(scale(pose.position, 1 / rig.scale));
  });
  // As capsules, round anchors meet edges and faces too.
  const isRound = ({ body, core }: ObstacleDef): boolean =>
    rig.bodies[body].isAnchor && rig.bodies[body].bone !== NO_BONE && core[0] === 0 && core[2] === 0;
  const round = kept.filter(isRound).map(({ body, core, radius }): SkinCapsule => {
    const { pose, bone } = rig.bodies[body];
    const end = (way: number): Four => times([...transformPoint(pose, scale(core, way)), radius], 1 / rig.scale);
    const rest = { a: end(-1), b: end(1), side: rotate(pose.rotation, [1, 0, 0]) };
    const insets = new Float32Array(RELIEF_SIZE ** 2);
    return { rest, insets, bone, isCovered: isUnderCloth(rest), pushSpeed: Infinity };
  });
  const capsules = [...round, ...fitted].map((capsule) => scaled(capsule, rig.scale));
  return {
    // Where capsules overlap the last one wins, so that a hand does not press the cloth into a leg.
    capsules: capsules.sort((a, b) => Number(a.isCovered) - Number(b.isCovered)),
    obstacles: kept.filter((obstacle) => !isRound(obstacle)),
  };
}

function thickened({ a, b, side }: TaperedCapsule): TaperedCapsule {
  const grown = ([x, y, z, radius]: Four): Four => [x, y, z, radius + SKIN_TOLERANCE];
  return { a: grown(a), b: grown(b), side };
}

function scaled({ rest, insets, pushSpeed, ...others }: SkinCapsule, factor: number): SkinCapsule {
  return {
    ...others,
    rest: { a: times(rest.a, factor), b: times(rest.b, factor), side: rest.side },
    insets: factor === 1 ? insets : insets.map((inset) => inset * factor),
    pushSpeed: pushSpeed * factor,
  };
}

function times([x, y, z, w]: Four, factor: number): Four {
  return [x * factor, y * factor, z * factor, w * factor];
}
