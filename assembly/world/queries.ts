// @cold-all
// Scene queries. Each reports its hits in the order of the colliders' ids, and then the answer that ends it.
import { BodySim } from "../body/BodySim";
import { Collider, ColliderDef } from "../body/Collider";
import { newRecords } from "../base/Buffer";
import { Memory } from "../base/memory";
import { ReportKind, report, reportPoint } from "../protocol/reports";
import { Bounds } from "../math/Bounds";
import { splat, zero } from "../math/floats";
import { Vec3 } from "../math/vec3";
import { castRay } from "../geometry/cast";
import { collide } from "../geometry/collide";
import { boundsOf } from "../geometry/measure";
import { Patch } from "../geometry/Patch";
import { WorldSim } from "./WorldSim";

/** A ray to cast, and the filter on what it may hit. */
@shared
@value
export class RayQuery {
  origin: Vec3;
  /** The ray's direction, of unit length. */
  direction: Vec3;
  /** The ray's length, which must be finite. */
  maxDistance: f32;
  /** The groups that the ray may hit, a bit for each. */
  mask: u32;
  findsTriggers: bool;
  /** Whether to report every hit, and not only the nearest. */
  findsAll: bool;
}

const patches = newRecords<Patch>();
/** A body at the world's origin, which holds the collider of an overlap query. */
const origin = BodySim.create();

export function answerRay(world: WorldSim, tag: i32, ray: RayQuery): void {
  const broadPhase = world.coupling.prepareQuery();
  const ids = broadPhase.find(Bounds.of(ray.origin, ray.origin), ray.direction * splat(ray.maxDistance));
  let nearest: Collider | null = null;
  let nearestHit = splat(ray.maxDistance);
  for (let i = 0; i < ids.length; i++) {
    const collider = broadPhase.collider(ids[i]);
    if (!isWanted(collider, ray.mask, ray.findsTriggers)) continue;
    const hit = castRay(collider, ray.origin, ray.direction, nearestHit.w());
    if (hit.w() == Infinity) continue;
    if (ray.findsAll) {
      reportHit(tag, collider, ray, hit);
      continue;
    }
    nearest = collider;
    nearestHit = hit;
  }
  if (nearest) reportHit(tag, nearest, ray, nearestHit);
  report(ReportKind.Answer, tag);
}

/**
 * Reports the colliders that overlap a shape.
 *
 * @param def The shape. Its pose is in world space, and its `isTrigger` says whether triggers are found too.
 */
export function answerOverlap(world: WorldSim, tag: i32, def: ColliderDef): void {
  const broadPhase = world.coupling.prepareQuery();
  const probe = Collider.create(-1, origin);
  probe.define(def, world.geometries.find(def.geometry));
  probe.updateFrame();
  const ids = broadPhase.find(boundsOf(probe), zero());
  for (let i = 0; i < ids.length; i++) {
    const collider = broadPhase.collider(ids[i]);
    if (!isWanted(collider, def.mask, def.isTrigger)) continue;
    collide(collider, probe, 0, patches);
    if (patches.length) report(ReportKind.Hit, tag, collider.def.tag);
  }
  Memory.release(probe);
  report(ReportKind.Answer, tag);
}

/** Reports every contact as two hits, one for each collider. The second has the points. */
export function answerContacts(world: WorldSim, tag: i32): void {
  world.coupling.listContacts(tag);
  report(ReportKind.Answer, tag);
}

function isWanted(collider: Collider, mask: u32, findsTriggers: bool): bool {
  return (collider.def.groups & mask) != 0 && (findsTriggers || !collider.def.isTrigger);
}

/** @param hit The surface normal, with the distance along the ray in the fourth lane. */
function reportHit(tag: i32, collider: Collider, ray: RayQuery, hit: v128): void {
  report(ReportKind.Hit, tag, collider.def.tag);
  reportPoint(ray.origin + ray.direction * hit.wwww(), hit, hit.w(), 0);
}
