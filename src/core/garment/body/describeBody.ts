// The body that a garment keeps off: capsules fitted to the skin as it is drawn, and rigid bodies where there is none.
import { add, copyVec3, dot, length, scale, subtract, transformPoint } from "../../../support/algebra.js";
import type { Four, Vec3 } from "../../../support/tuples.js";
import type { CapsuleDef, ObstacleDef, TaperedCapsule } from "../../../wasm/records.generated.js";
import type { RigDef } from "../../rig/RigDef.js";
import { NO_BONE } from "../../skeleton/SkeletonDef.js";
import type { BodySelection } from "../selection.js";
import { fitCapsules } from "./fitCapsules.js";

/** A capsule fits well enough if the skin is this near to it on average (model units, 4 mm). */
const FIT_TOLERANCE = 0.05;

/** Skin this near to the cloth at rest (model units) is fitted closely. The rest gets one capsule for each bone. */
const NEAR = 1;
const MAX_CUTS = 3;

/** A capsule is under the cloth if the cloth around it faces away from it, by at least this mean cosine. */
const COVERED_COSINE = 0.3;

/** A free particle at rest, in model space. */
export interface ClothPoint {
  readonly position: Vec3;
  readonly outward: Vec3;
}

export interface Body {
  readonly capsules: readonly CapsuleDef[];
  readonly obstacles: readonly ObstacleDef[];
}

/**
 * @param clouds Each bone's skin.
 * @param obstacles The rigid bodies that the garment would keep out of if the model had no skin.
 */
export function describeBody(
  rig: RigDef,
  { allowed, isListed }: BodySelection,
  clouds: readonly (readonly number[])[],
  obstacles: readonly ObstacleDef[],
  cloth: readonly ClothPoint[],
): Body {
  // Leaving a bone's rigid bodies out leaves its skin out too.
  const bonesWhere = (isAllowed: boolean): Set<number> =>
    new Set(
      rig.bodies.flatMap(({ bone, collider }, body) => (collider && allowed.has(body) === isAllowed ? [bone] : [])),
    );
  const [wanted, unwanted] = [bonesWhere(true), bonesWhere(false)];
  const fitted = clouds.flatMap((cloud, bone) => {
    if (!wanted.has(bone) && (isListed || unwanted.has(bone))) return [];
    const rough = fitCapsules(cloud, Infinity, 0);
    const isNear = rough.some((capsule) => cloth.some(({ position }) => nearestOn(capsule, position).gap < NEAR));
    return (isNear ? fitCapsules(cloud, FIT_TOLERANCE, MAX_CUTS) : rough).map((shape) => ({ bone, shape }));
  });

  const skinned = new Set(fitted.map(({ bone }) => bone));
  const kept = obstacles.filter(
    ({ body }) => isListed || !rig.bodies[body].isAnchor || !skinned.has(rig.bodies[body].bone),
  );
  // As capsules, round anchors meet edges and faces too.
  const isRound = ({ body, core }: ObstacleDef): boolean =>
    rig.bodies[body].isAnchor && rig.bodies[body].bone !== NO_BONE && core[0] === 0 && core[2] === 0;
  const round = kept.filter(isRound).map(({ body, core, radius }) => {
    const end = (side: number): Four =>
      times([...transformPoint(rig.bodies[body].pose, scale(core, side)), radius], 1 / rig.scale);
    return { bone: rig.bodies[body].bone, shape: { a: end(-1), b: end(1) } };
  });
  const capsules = [...round, ...fitted].map(({ bone, shape }) => ({
    rest: { a: times(shape.a, rig.scale), b: times(shape.b, rig.scale) },
    bone,
    isCovered: isCovered(shape, cloth),
  }));
  return {
    // Where capsules overlap the last one wins, so that a hand does not press the cloth into a leg.
    capsules: capsules.sort((a, b) => Number(a.isCovered) - Number(b.isCovered)),
    obstacles: kept.filter((obstacle) => !isRound(obstacle)),
  };
}

function isCovered(capsule: TaperedCapsule, cloth: readonly ClothPoint[]): boolean {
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

function times([x, y, z, w]: Four, factor: number): Four {
  return [x * factor, y * factor, z * factor, w * factor];
}
