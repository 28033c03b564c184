import type { Body } from "../../rigid/Body.js";
import type { AnyRenderer, RendererTypes } from "../../rigid/renderers.js";
import { add, cross, length, scale } from "../../support/algebra.js";
import * as is from "../../support/checks.js";
import type { Vec3 } from "../../support/tuples.js";
import { type Vector, fromVec3, toVec3 } from "../../support/vectors.js";
import type { Model } from "../frame/Model.js";
import type { RigWorld } from "../rig/RigWorld.js";
import { garments, owners } from "./owners.js";

export interface TouchOptions {
  /** How far the ray reaches, in scene units. The default is no limit. */
  readonly maxDistance?: number;
  /** If the ray finds no body, others are tried up to this far beside it, since strands are thin. The default is 0. */
  readonly radius?: number;
}

/** What a ray has met: a body or a garment. */
export interface RayTouch<Types extends RendererTypes = AnyRenderer> {
  /** Undefined for a prop, scenery or the ground. */
  readonly model: Types["model"] | undefined;
  /** Undefined for a garment. */
  readonly body: Body | undefined;
  /** The body's bone, if it has one. */
  readonly bone: Types["bone"] | undefined;
  readonly garment: Types["garment"] | undefined;
  /** In the scene. */
  readonly position: Vector;
  /** Along the ray, in scene units. */
  readonly distance: number;
}

/** A touch, with the world that it was found in. */
export interface Found {
  readonly touch: RayTouch;
  readonly rigWorld: RigWorld;
}

/** The bodies under a garment, and those that used to swing it, stand out from it by up to this much (model units). */
const HIDDEN_DEPTH = 0.7;

/** The rays beside the first lie on two rings: their shares of the radius, and their numbers of rays. */
const RINGS = [
  [0.5, 8],
  [1, 16],
] as const;

const OPTIONS: is.Checks<TouchOptions> = { maxDistance: is.upToInfinity, radius: is.between(0, 1e6) };

/**
 * Lists what lies on a ray, the nearest first, and then does the same for each ray beside it. Cloth is broad, so only
 * the first ray looks for it.
 *
 * @param getModels Is asked again once the solvers have answered, since the app may have destroyed a model by then.
 */
export async function findTouches(
  getModels: () => readonly Model[],
  origin: Readonly<Vector>,
  direction: Readonly<Vector>,
  options: TouchOptions,
): Promise<Found[][]> {
  const [from, along] = [is.vector("origin", origin), is.direction("direction", direction)];
  const { maxDistance = Infinity, radius = 0 } = is.checked("options", options, OPTIONS);
  const rigWorlds = [...new Set(getModels().flatMap(({ physics }) => physics?.rigWorld ?? []))];
  const cast = async (start: Vector): Promise<Found[]> => {
    const lists = rigWorlds.map(async (rigWorld) => {
      const hits = await rigWorld.environment.actors.castRayAll(start, along, { maxDistance });
      return hits.map(({ body, position, distance }) => ({
        touch: { model: body.model, body, bone: body.bone, garment: undefined, position, distance },
        rigWorld,
      }));
    });
    return (await Promise.all(lists)).flat();
  };
  const starts = [from, ...offsetsBeside(toVec3(along), radius).map((offset) => fromVec3(add(toVec3(from), offset)))];
  const rays = await Promise.all(starts.map(cast));

  const models = getModels();
  const homes = new Map(models.map(({ skeleton, physics }) => [owners.get(skeleton)?.model, physics?.rigWorld]));
  const cloths = models.flatMap((model) => findCloths(model, from, along, maxDistance));
  const isSeen = ({ touch: { model, body, distance }, rigWorld }: Found): boolean => {
    // A model's copy in another's world is met in its own too.
    if (body?.isRemoved || (model && homes.get(model) !== rigWorld)) return false;
    const depth = HIDDEN_DEPTH * rigWorld.origin.scale;
    return !cloths.some(({ touch }) => touch.model === model && touch.distance < distance + depth);
  };
  return rays.map((found, ray) =>
    [...found.filter(isSeen), ...(ray === 0 ? cloths : [])].sort((a, b) => a.touch.distance - b.touch.distance),
  );
}

/** Where a ray meets each of a model's garments that has not faded out. */
function findCloths({ skeleton, physics }: Model, origin: Vector, direction: Vector, maxDistance: number): Found[] {
  const model = owners.get(skeleton)?.model;
  return (physics?.rig.attachments ?? []).flatMap((attachment) => {
    const garment = garments.get(attachment);
    const hit = garment?.weight ? garment.castRay(origin, direction) : undefined;
    if (!physics || !hit || hit.distance > maxDistance) return [];
    return [{ touch: { model, body: undefined, bone: undefined, garment, ...hit }, rigWorld: physics.rigWorld }];
  });
}

function offsetsBeside(direction: Vec3, radius: number): Vec3[] {
  if (radius === 0) return [];
  const toRadius = (vector: Vec3): Vec3 => scale(vector, radius / length(vector));
  const u = toRadius(cross(direction, Math.abs(direction[0]) > Math.abs(direction[1]) ? [0, 1, 0] : [1, 0, 0]));
  const v = toRadius(cross(direction, u));
  return RINGS.flatMap(([share, count]) =>
    Array.from({ length: count }, (_, i) => {
      const angle = (2 * Math.PI * i) / count;
      return add(scale(u, share * Math.cos(angle)), scale(v, share * Math.sin(angle)));
    }),
  );
}
