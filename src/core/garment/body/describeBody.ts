// The body that a garment keeps off: capsules fitted to the skin as it is drawn, and rigid bodies where there is none.
import { RELIEF_SIZE, type SkinCapsule } from "../../../solver/ClothData.js";
import { add, copyVec3, dot, length, rotate, scale, subtract, transformPoint } from "../../../support/algebra.js";
import type { Four, Vec3 } from "../../../support/tuples.js";
import type { ObstacleDef, TaperedCapsule } from "../../../wasm/records.generated.js";
import type { RigDef } from "../../rig/RigDef.js";
import { type BoneDef, NO_BONE } from "../../skeleton/SkeletonDef.js";
import type { BodySelection } from "../selection.js";
import { carveRelief } from "./carveRelief.js";
import { type Cloud, fitCapsule } from "./fitCapsule.js";

/** A capsule is under the cloth if the cloth around it faces away from it, by at least this mean cosine. */
const COVERED_COSINE = 0.3;

/** In that mean, cloth counts for less and less beyond this distance from the capsule (model units). */
const NEAR = 1;

/**
 * Skin that the cloth is not worn over pushes it no faster than this (model units a second). Dances are made for other
 * figures, and put hands deep into skirts. Such a hand dents the cloth, and does not drag it along.
 */
const SOFT_PUSH_SPEED = 10;

/** A free particle at rest, in model space. */
export interface ClothPoint {
  readonly position: Vec3;
  readonly outward: Vec3;
}

export interface Figure {
  readonly rig: RigDef;
  readonly bones: readonly BoneDef[];
  /** Each bone's skin. */
  readonly clouds: readonly Cloud[];
}

export interface Body {
  readonly capsules: readonly SkinCapsule[];
  readonly obstacles: readonly ObstacleDef[];
}

/**
 * @param obstacles The rigid bodies that the garment would keep out of if the model had no skin.
 * @param anchorBone The bone that the cloth hangs from. The cloth is worn over all that branches from it.
 */
export function describeBody(
  { rig, bones, clouds }: Figure,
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
  const branches = (bone: number): boolean => bone === anchorBone || (!!bones[bone] && branches(bones[bone].parent));
  const fitted = clouds.flatMap((cloud, bone): SkinCapsule[] => {
    if (cloud.length === 0 || (!wanted.has(bone) && (isListed || unwanted.has(bone)))) return [];
    const shape = fitCapsule(cloud);
    const isCovered = branches(bone) || facesAwayFrom(shape, cloth);
    return [{ ...carveRelief(shape, cloud), bone, isCovered, pushSpeed: isCovered ? Infinity : SOFT_PUSH_SPEED }];
  });

  const isInSkin = (point: Vec3): boolean => fitted.some(({ rest }) => nearestOn(rest, point).gap < 0);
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
    return { rest, insets, bone, isCovered: facesAwayFrom(rest, cloth), pushSpeed: Infinity };
  });
  const capsules = [...round, ...fitted].map((capsule) => scaled(capsule, rig.scale));
  return {
    // Where capsules overlap the last one wins, so that a hand does not press the cloth into a leg.
    capsules: capsules.sort((a, b) => Number(a.isCovered) - Number(b.isCovered)),
    obstacles: kept.filter((obstacle) => !isRound(obstacle)),
  };
}

function facesAwayFrom(capsule: TaperedCapsule, cloth: readonly ClothPoint[]): boolean {
  let [sum, total] = [0, 0];
  for (const { position, outward } of cloth) {
    const { gap, normal } = nearestOn(capsule, position);
    const weight = 1 / (NEAR + Math.max(0, gap)) ** 4;
    sum += weight * dot(normal, outward);
    total += weight;
  }
  return sum > COVERED_COSINE * total;
}

function nearestOn({ a, b }: TaperedCapsule, point: Vec3): { gap: number; normal: Vec3 } {
  const start = copyVec3(a);
  const axis = subtract(copyVec3(b), start);
  const share = Math.max(0, Math.min(1, dot(subtract(point, start), axis) / dot(axis, axis) || 0));
  const offset = subtract(point, add(start, scale(axis, share)));
  const distance = length(offset);
  return { gap: distance - (a[3] + (b[3] - a[3]) * share), normal: scale(offset, 1 / (distance || 1)) };
}

function scaled({ rest, insets, pushSpeed, ...others }: SkinCapsule, factor: number): SkinCapsule {
  return {
    ...others,
    rest: { a: times(rest.a, factor), b: times(rest.b, factor), side: rest.side },
    insets: insets.map((inset) => inset * factor),
    pushSpeed: pushSpeed * factor,
  };
}

function times([x, y, z, w]: Four, factor: number): Four {
  return [x * factor, y * factor, z * factor, w * factor];
}
