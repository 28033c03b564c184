import { length, scale } from "../support/algebra.js";
import * as is from "../support/checks.js";
import type { Placement, Vector } from "../support/vectors.js";
import { CommandKind, ColliderDef, RayQuery } from "../wasm/records.generated.js";
import { transformGeometry } from "../solver/GeometryData.js";
import type { Body } from "./Body.js";
import type { ActorRegistry } from "./ActorRegistry.js";
import { type Contact, contactOf, pointOf } from "./events.js";
import type { Shape } from "./Shape.js";
import { ALL_GROUPS, type ShapeGeometry, describeCollider, planShape } from "./shapeOptions.js";
import { newQuat, newVec3 } from "./SolverSpace.js";

export interface QueryFilter {
  /** Only shapes whose groups share a bit with this mask are found. The default is all 32 bits. */
  readonly mask?: number;
  /** Whether triggers are found too. The default is false. */
  readonly includeTriggers?: boolean;
}

export interface RayOptions extends QueryFilter {
  /** How far the ray reaches. The default is no limit. */
  readonly maxDistance?: number;
}

export interface RayHit {
  readonly body: Body;
  readonly shape: Shape;
  readonly position: Vector;
  /** The surface's normal at the hit. */
  readonly normal: Vector;
  readonly distance: number;
}

/** No two points of a world are farther apart than this, in the solver's units. */
const MAX_RAY_LENGTH = 1e10;

const FILTER: is.Checks<QueryFilter> = { mask: is.bits, includeTriggers: is.flag };
const RAY: is.Checks<RayOptions> = { ...FILTER, maxDistance: is.upToInfinity };

/** Asks the solver for a ray's hits, and sorts them with the nearest first. */
export function castRay(
  registry: ActorRegistry,
  origin: Readonly<Vector>,
  direction: Readonly<Vector>,
  options: RayOptions,
  findsAll: boolean,
): Promise<RayHit[]> {
  const { space, world } = registry;
  const { maxDistance = Infinity, mask = ALL_GROUPS, includeTriggers = false } = is.checked("options", options, RAY);
  const along = space.vector(is.direction("direction", direction), newVec3());
  const ray: RayQuery = {
    origin: space.point(is.vector("origin", origin), newVec3()),
    direction: scale(along, 1 / length(along)),
    maxDistance: Math.min(maxDistance / space.scale, MAX_RAY_LENGTH),
    mask,
    findsTriggers: includeTriggers,
    findsAll,
  };
  return world.channel.ask(
    (tag) => world.write(CommandKind.CastRay, tag, RayQuery, ray),
    (hits) =>
      hits
        .flatMap(({ other, points }) => {
          const shape = registry.find<Shape>(other);
          const { position, normal, distance } = pointOf(registry, points[0]);
          return shape ? [{ body: shape.body, shape, position, normal, distance }] : [];
        })
        .sort((a, b) => a.distance - b.distance),
  );
}

export function findOverlaps(
  registry: ActorRegistry,
  probe: ShapeGeometry & Placement,
  filter: QueryFilter,
): Promise<Shape[]> {
  const { space, world } = registry;
  const { mask = ALL_GROUPS, includeTriggers = false } = is.checked("options", filter, FILTER);
  const plan = planShape("shape", probe);
  const { position = { x: 0, y: 0, z: 0 }, rotation = { x: 0, y: 0, z: 0, w: 1 } } = is.checked(
    "shape",
    plan.settings,
    is.PLACEMENT,
  );
  const { solid } = plan;
  if (solid.kind === "mesh") throw new TypeError('shape.kind cannot be "mesh" in an overlap query.');
  const pose = { position: space.point(position, newVec3()), rotation: space.rotation(rotation, newQuat()) };
  const def = { ...describeCollider(plan, space), pose, mask, isTrigger: includeTriggers, body: -1, tag: 0 };
  return world.channel.ask(
    (tag) => {
      const geometry =
        "geometry" in solid
          ? world.geometries.add(transformGeometry(solid.geometry, 1 / space.scale, space.mirror < 0))
          : -1;
      world.write(CommandKind.FindOverlaps, tag, ColliderDef, { ...def, geometry });
      if (geometry >= 0) world.geometries.remove(geometry);
    },
    (hits) => hits.flatMap(({ other }) => registry.find<Shape>(other) ?? []),
  );
}

export function listContacts(registry: ActorRegistry): Promise<Contact[]> {
  const { world } = registry;
  return world.channel.ask(
    (tag) => world.send(CommandKind.ListContacts, tag),
    // A contact is two hits, of which the second has the points.
    (hits) =>
      hits.flatMap(({ other, points }, i) => {
        const a = points.length > 0 && registry.find<Shape>(hits[i - 1].other);
        const b = registry.find<Shape>(other);
        return a && b ? [contactOf(registry, a, b, points)] : [];
      }),
  );
}
