// A garment against props and the bodies of other models. With x a point of the cloth and n the normal of a plane that
// moves with the body, a contact is C = n · x − offset ≥ 0. It is projected by λ = −C / (w + W), where w is the point's
// inverse mass, and W the body's at that place, or zero if the cloth does not push it (Müller et al., Detailed Rigid Body
// Simulation with Extended Position Based Dynamics, 2020).
import { List, Records, newList, newRecords } from "../../../base/Buffer";
import { Memory } from "../../../base/memory";
import { TINY, splat } from "../../../math/floats";
import { blocksFor } from "../../../math/Particles";
import { dot, lengthSquared } from "../../../math/vec3";
import { Archive } from "../../../protocol/Archive";
import { ContactPlanes } from "../../../protocol/clothRecords";
import { BodyContact, BodySearch } from "./BodySearch";
import { SUBSTEPS_PER_SEARCH, eased } from "./tolerances";
import { WornSheet } from "./WornSheet";

/** A corner with less weight than this in a contact is not drawn against that contact's plane. */
const MIN_PLANE_WEIGHT = <f32>0.1;

@unmanaged
export class BodyCollision {
  search: BodySearch;
  /** For each block, the planes that its particles are to be drawn in front of. It is empty while nothing is near. */
  planes: Records<ContactPlanes>;
  /** Scratch: for each particle, how far behind its plane another step would take it. */
  private depths: List<f32>;
  private sheet: WornSheet;

  static create(sheet: WornSheet): BodyCollision {
    const collision = Memory.allocate<BodyCollision>();
    collision.sheet = sheet;
    collision.search = BodySearch.create(sheet);
    collision.planes = newRecords<ContactPlanes>();
    collision.depths = newList<f32>();
    return collision;
  }

  release(): void {
    this.search.release();
    this.planes.release();
    this.depths.release();
    Memory.release(this);
  }

  @inline get isNearAny(): bool {
    return this.search.proxies.length > 0;
  }

  /** Moves the bodies through the substep that follows `done` others. */
  advance(done: i32, substeps: i32, substep: f32): void {
    const left = substeps - done;
    // The last search also looks through the next step, which is drawn before it is solved.
    if (done % SUBSTEPS_PER_SEARCH == 0)
      this.search.findContacts(<f32>(left > SUBSTEPS_PER_SEARCH ? SUBSTEPS_PER_SEARCH : left + substeps), substep);
    const proxies = this.search.proxies;
    for (let i = 0; i < proxies.length; i++) proxies[i].advance(substep, (<f32>done + 0.5) / <f32>substeps);
  }

  /** One pass over the contacts with the bodies that the cloth pushes, or over those with the others. */
  solve(arePushed: bool, substep: f32, meter: f32): void {
    const friction = this.sheet.friction;
    const contacts = this.search.contacts;
    const x = this.sheet.positions.view;
    const previous = this.sheet.previous.view;
    for (let i = 0; i < contacts.length; i++) {
      const contact = contacts[i];
      const proxy = this.search.proxies[contact.proxy];
      if (proxy.isPushed != arePushed) continue;
      contact.allowance = eased(contact.allowance, substep, meter);
      const gap = this.gapOf(contact) + contact.allowance;
      if (gap >= 0) continue;
      const normal = contact.normal;
      const lever = contact.lever;
      const ownMove = contact.point.of(x) - contact.point.of(previous);
      const move = ownMove - proxy.velocity.at(lever) * splat(substep);
      const parting = dot(move, normal);
      const fresh = max<f32>(0, min(-gap, -parting.x()));
      const depth = min(fresh, max<f32>(0, proxy.pushSpeed * substep - dot(ownMove, normal).x()));
      contact.allowance += fresh - depth;
      const inverseMass = contact.point.inverseMass;
      // Overlap from before the substep is undone without giving the cloth speed.
      const easing = normal * splat((-gap - fresh) / inverseMass);
      contact.point.push(x, easing);
      contact.point.push(previous, easing);
      if (!(depth > 0)) continue;

      const pressure = depth / (inverseMass + proxy.inverseMassAlong(normal, lever));
      const slide = move - normal * parting;
      const length = sqrt(max(lengthSquared(slide), TINY));
      const tangent = slide * splat(1 / length);
      const drag = min(friction * pressure, length / (inverseMass + proxy.inverseMassAlong(tangent, lever)));
      const push = (normal * splat(pressure) - tangent * splat(drag)).xyz();
      contact.point.push(x, push);
      if (arePushed) proxy.push(-push, lever, substep);
    }
  }

  /** Ends a step, in whose last substep the sheet still is. Returns whether any body has been given a force. */
  finishStep(substep: f32, timeStep: f32): bool {
    const contacts = this.search.contacts;
    this.resetPlanes(contacts.length > 0);
    for (let i = 0; i < contacts.length; i++) this.offerPlane(contacts[i], substep, timeStep);
    let hasPushed = false;
    const proxies = this.search.proxies;
    for (let i = 0; i < proxies.length; i++) if (proxies[i].finish(timeStep)) hasPushed = true;
    return hasPushed;
  }

  serialize(archive: Archive): void {
    const hasPlanes = archive.flag(this.planes.length > 0);
    if (archive.isLoading) this.resetPlanes(hasPlanes);
    for (let i = 0; i < this.planes.length; i++) {
      archive.lanes(this.planes[i].normal);
      this.planes[i].gap = archive.four(this.planes[i].gap);
      this.planes[i].speed = archive.four(this.planes[i].speed);
    }
  }

  @inline private gapOf(contact: BodyContact): f32 {
    const travel = this.search.proxies[contact.proxy].travel.at(contact.lever);
    return dot(contact.point.of(this.sheet.positions.view) - travel, contact.normal).x() - contact.offset;
  }

  private resetPlanes(hasPlanes: bool): void {
    const blocks = hasPlanes ? blocksFor(this.sheet.count) : 0;
    this.planes.clear();
    this.depths.resize(4 * blocks);
    for (let i = 0; i < blocks; i++) {
      this.planes.appendZeroed();
      this.depths.setLanes(4 * i, splat(-Infinity));
    }
  }

  /** Gives a contact's plane to each of its corners that has none more pressing. */
  private offerPlane(contact: BodyContact, substep: f32, timeStep: f32): void {
    const proxy = this.search.proxies[contact.proxy];
    const speed = min(dot(proxy.velocity.at(contact.lever), contact.normal).x(), proxy.pushSpeed);
    const gap = max<f32>(0, this.gapOf(contact)) + speed * proxy.lead;
    const move = contact.point.of(this.sheet.positions.view) - contact.point.of(this.sheet.previous.view);
    const depth = (speed - dot(move, contact.normal).x() / substep) * timeStep - gap;
    for (let corner = 0; corner < 3; corner++) {
      const particle = contact.point.corner(corner);
      if (contact.point.weights.lane(corner) < MIN_PLANE_WEIGHT || this.sheet.rest[particle].w() == 0) continue;
      if (!(depth > this.depths[particle])) continue;
      const planes = this.planes[particle >> 2];
      this.depths[particle] = depth;
      planes.normal.setLane(particle & 3, contact.normal);
      planes.gap = planes.gap.withLane(particle & 3, gap);
      planes.speed = planes.speed.withLane(particle & 3, speed);
    }
  }
}
