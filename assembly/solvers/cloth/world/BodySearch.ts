// Finds where a garment may touch props and the bodies of other models. A convex shape is tested against whole faces, by
// the rigid solvers' routines, so that none is too small to be felt. A plane or a mesh is tested against the particles.
import { List, Records, newRecords } from "../../../base/Buffer";
import { Memory } from "../../../base/memory";
import { Collider } from "../../../body/Collider";
import { StepSettings } from "../../../body/StepSettings";
import { collide } from "../../../geometry/collide";
import { boundsOf, centerOf } from "../../../geometry/measure";
import { collidePolytope } from "../../../geometry/pairs/convex";
import { builder } from "../../../geometry/pairs/ManifoldBuilder";
import { TrianglePoint, nearestOnTriangle } from "../../../geometry/particles/TrianglePoint";
import { Patch } from "../../../geometry/Patch";
import { triangleFacing } from "../../../geometry/scratchPolytopes";
import { Shape, Solid } from "../../../geometry/Solid";
import { MAX_ANCHOR_DEPTH } from "../../../geometry/tolerances";
import { Bounds } from "../../../math/Bounds";
import { TINY, splat, zero } from "../../../math/floats";
import { Mat4 } from "../../../math/Mat4";
import { Transform } from "../../../math/Transform";
import { Vec3, dot, lengthSquared, normalize, vec3 } from "../../../math/vec3";
import { Face } from "../../../protocol/clothRecords";
import { BodyProxy } from "./BodyProxy";
import { SPECULATIVE_DISTANCE } from "./tolerances";
import { WornSheet, areaOf } from "./WornSheet";

/** MMD's sixteen collision groups. A shape meets garments if its mask accepts any of them. */
const MODEL_GROUPS: u32 = 0xffff;

/** The radius (m) of the ball that stands for a particle against a plane or a mesh. Only their tolerances depend on it. */
const PROBE_RADIUS = <f32>0.002;

/** A face that a body cuts is freed only along a way that is within 45° of its normal. */
const MIN_OVERLAP_COSINE = <f32>0.7;

/** Another model's body lets go of a face that is this deep (m) in it. Authors make bodies fatter than their figures. */
const MAX_MODEL_DEPTH = <f32>0.01;

/** A point with less of its weight on free corners makes no contact. It would lever them far to move a little. */
const MIN_FREE_WEIGHT = <f32>0.5;

/** A point of the cloth that is to stay in front of a plane, which moves with a body. */
@unmanaged
export class BodyContact {
  point: TrianglePoint;
  /** From the body to the cloth. */
  normal: Vec3;
  /** From the body's centre of mass to its surface at the contact. */
  lever: Vec3;
  /** The plane's offset along the normal, with the room that the cloth needs, at the time of the search. */
  offset: f32;
  /** How far the point may still be behind the plane. It starts as the overlap that the search finds. */
  allowance: f32;
  proxy: i32;
}

@unmanaged
class NearCollider {
  collider: Collider;
  proxy: i32;
}

/** Scratch: the collider that is being searched, at its proxy's pose; a particle; and where those two touch. */
const solid = Memory.allocate<Solid>();
const probe = Memory.allocate<Solid>();
const patches = newRecords<Patch>();

@unmanaged
export class BodySearch {
  proxies: Records<BodyProxy>;
  contacts: Records<BodyContact>;
  private near: Records<NearCollider>;
  private sheet: WornSheet;
  private meter: f32;
  /** For the collider that is being searched: the farthest that it can push the cloth before the next search. */
  private mostClosing: f32;

  static create(sheet: WornSheet): BodySearch {
    const search = Memory.allocate<BodySearch>();
    search.sheet = sheet;
    search.proxies = newRecords<BodyProxy>();
    search.contacts = newRecords<BodyContact>();
    search.near = newRecords<NearCollider>();
    return search;
  }

  release(): void {
    this.proxies.release();
    this.contacts.release();
    this.near.release();
    Memory.release(this);
  }

  /** The broad phase: gives a proxy to each body that may come within the sheet's bounds in this step or the next. */
  findBodies(colliders: List<Collider | null>, replaced: List<i32>, settings: StepSettings): void {
    const sheet = this.sheet;
    this.meter = settings.meter;
    this.proxies.clear();
    this.contacts.clear();
    this.near.clear();
    for (let id = 0; id < colliders.length; id++) {
      const collider = colliders[id];
      if (!collider || sheet.isWornOn(collider.body) || replaced.find(collider.body.id)) continue;
      const body = collider.body;
      if (body.def.isFloor || collider.def.isTrigger || !(collider.def.mask & MODEL_GROUPS)) continue;
      const centre = body.state.pose.position - sheet.origin;
      const travel = body.state.velocity.linear.abs() * splat(2 * settings.timeStep);
      const ball = Bounds.of(centre, centre).grown(travel + splat(collider.maxExtent));
      if (!ball.overlaps(sheet.bounds) || this.hangsBehind(collider)) continue;
      const near = this.near.append();
      near.collider = collider;
      near.proxy = this.proxies.length - 1;
      while (near.proxy >= 0 && this.proxies[near.proxy].body != body) near.proxy--;
      if (near.proxy >= 0) continue;
      near.proxy = this.proxies.length;
      this.proxies.append().start(body, sheet.origin, sheet.pushesBodies, settings);
    }
  }

  /** The narrow phase, at the start of a substep: lists what may touch within this many substeps. */
  findContacts(moves: f32, substep: f32): void {
    this.contacts.clear();
    this.sheet.boundFaces(moves);
    for (let i = 0; i < this.proxies.length; i++) this.proxies[i].settle();
    for (let i = 0; i < this.near.length; i++) {
      const collider = this.near[i].collider;
      const index = this.near[i].proxy;
      const proxy = this.proxies[index];
      placeSolid(collider, proxy.pose);
      const path = proxy.velocity.linear * splat(moves * substep);
      this.mostClosing = proxy.pushSpeed * moves * substep;
      const turn = min<f32>(1, sqrt(lengthSquared(proxy.velocity.angular)) * moves * substep);
      const swing = collider.shape == Shape.Plane ? <f32>0 : min(turn * collider.maxExtent, this.mostClosing);
      const margin = this.sheet.greatestRoom + SPECULATIVE_DISTANCE * this.meter + swing;
      if (solid.isConvex) this.searchFaces(index, path, moves, margin);
      else this.searchParticles(index, path, moves, margin);
    }
  }

  /**
   * Whether the collider is a plane that the garment hangs from far behind, and which therefore lets it through.
   *
   * @cold
   */
  private hangsBehind(collider: Collider): bool {
    if (collider.shape != Shape.Plane) return false;
    const pose = collider.body.state.pose * collider.def.pose;
    return pose.localPoint(this.sheet.pinPosition + this.sheet.origin).y() < -MAX_ANCHOR_DEPTH * this.meter;
  }

  private searchFaces(proxy: i32, path: Vec3, moves: f32, margin: f32): void {
    const sheet = this.sheet;
    const reach = boundsOf(solid).swept(path).grown(splat(margin));
    for (let i = 0; i < sheet.faces.length; i++) {
      if (!sheet.tree.items[i].overlaps(reach)) continue;
      const face = sheet.faces[i];
      const closing = max(
        this.closingOf(face.a, path, moves),
        max(this.closingOf(face.b, path, moves), this.closingOf(face.c, path, moves)),
      );
      this.collideFace(face, proxy, margin + closing);
    }
  }

  private collideFace(face: Face, proxy: i32, maxSeparation: f32): void {
    const x = this.sheet.previous;
    if (!(lengthSquared(areaOf(face, x)) > TINY)) return;
    builder.frameB = solid.frame;
    builder.maxSeparation = maxSeparation;
    builder.scaleTo(SPECULATIVE_DISTANCE * this.meter);
    collidePolytope(triangleFacing(x[face.a], x[face.b], x[face.c], solid.frame.point(centerOf(solid))), solid);
    const cosine = dot(builder.normal, normalize(areaOf(face, x))).x();
    if (builder.separation < 0 && !this.canBeFreed(face, this.proxies[proxy], -builder.separation, cosine)) return;
    if (builder.points.count > 4) builder.reduce();
    for (let i = 0; i < builder.points.count; i++) {
      const middle = builder.points[i];
      const half = builder.normal * middle.wwww() * splat(0.5);
      const weights = nearestOnTriangle(middle - half, x[face.a], x[face.b], x[face.c]);
      const room = this.sheet.roomAt(face, weights, cosine);
      this.addContact(face.a, face.b, face.c, weights, proxy, -builder.normal, middle.w(), room);
    }
  }

  /**
   * Whether a contact can take a face out of a body that cuts it. One that cannot would only shake the cloth: a limb that
   * has gone through would try for ever to open a hole, and a body about the waist to pull the cloth from its pins.
   *
   * @param cosine From the face's normal to the way out.
   */
  private canBeFreed(face: Face, proxy: BodyProxy, depth: f32, cosine: f32): bool {
    const rest = this.sheet.rest;
    if (abs(cosine) < MIN_OVERLAP_COSINE || min(rest[face.a].w(), min(rest[face.b].w(), rest[face.c].w())) == 0)
      return false;
    return !proxy.body.def.isBulletBody || depth < MAX_MODEL_DEPTH * this.meter;
  }

  private searchParticles(proxy: i32, path: Vec3, moves: f32, margin: f32): void {
    const sheet = this.sheet;
    const reach = boundsOf(solid).swept(path).grown(splat(margin));
    const radius = PROBE_RADIUS * this.meter;
    probe.shape = Shape.Sphere;
    probe.size = zero().withW(splat(radius));
    probe.frame = Mat4.identity();
    for (let i = 0; i < sheet.count; i++) {
      if (!sheet.pathOf(i, moves).overlaps(reach)) continue;
      probe.frame.origin = sheet.previous[i].withW(splat(1));
      collide(solid, probe, margin + this.closingOf(i, path, moves), patches);
      for (let k = 0; k < patches.length; k++)
        this.addContact(
          i,
          i,
          i,
          vec3(1, 0, 0),
          proxy,
          patches[k].normal,
          patches[k].distances.x() + radius,
          sheet.thickness,
        );
    }
  }

  /** How far a particle may move relative to a body that takes this path. */
  private closingOf(particle: i32, path: Vec3, moves: f32): f32 {
    const move = (this.sheet.positions[particle] - this.sheet.previous[particle]) * splat(moves);
    return min(sqrt(lengthSquared(move - path)), sqrt(lengthSquared(move)) + this.mostClosing);
  }

  private addContact(a: i32, b: i32, c: i32, weights: Vec3, proxy: i32, normal: Vec3, distance: f32, room: f32): void {
    const rest = this.sheet.rest;
    const isFree = vec3(rest[a].w(), rest[b].w(), rest[c].w()) > zero();
    if (dot(weights & isFree, splat(1)).x() < MIN_FREE_WEIGHT) return;
    const contact = this.contacts.append();
    contact.point.place(a, b, c, weights, this.sheet.rest.view);
    const onBody = contact.point.of(this.sheet.previous.view) - normal * splat(distance);
    contact.normal = normal.xyz();
    contact.lever = onBody - this.proxies[proxy].pose.position;
    contact.offset = dot(onBody, normal).x() + room;
    contact.allowance = max<f32>(0, room - distance);
    contact.proxy = proxy;
    // Shapes of absurd size can give a contact that is not finite.
    if (!isFinite(contact.offset)) this.contacts.length--;
  }
}

function placeSolid(collider: Collider, bodyPose: Transform): void {
  const pose = bodyPose * collider.def.pose;
  solid.frame = Mat4.compose(pose.rotation, pose.position);
  solid.size = collider.size;
  solid.shape = collider.shape;
  solid.geometry = collider.geometry;
}
