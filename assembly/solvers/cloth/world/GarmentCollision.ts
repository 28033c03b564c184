// Garments against each other: each particle of one against the nearest face of the other, both ways round. With p the
// particle and q the point of the face, a contact is C = n · (p − q) − clearance ≥ 0, and moves both by their masses.
//
// Cloth has no inside, so the side of the face that a particle belongs on must come from elsewhere:
//
//   layers     Garments of one model keep the order that they were modelled in, and may stay as close. A fold that
//              faces the other way is no layer.
//   crossed    Two garments that meet lining to lining have gone through each other, and are pushed back out.
//   otherwise  A particle stays on the side where it is.
import { List, Records, newList, newRecords } from "../../../base/Buffer";
import { Memory } from "../../../base/memory";
import { TrianglePoint } from "../../../geometry/particles/TrianglePoint";
import { Bounds } from "../../../math/Bounds";
import { TINY, splat } from "../../../math/floats";
import { PointsView } from "../../../math/Particles";
import { Vec3, dot, lengthSquared } from "../../../math/vec3";
import { FaceFinder } from "./FaceFinder";
import { Layering } from "./Layering";
import { SPECULATIVE_DISTANCE, eased } from "./tolerances";
import { WornSheet } from "./WornSheet";

/** The most faces that one particle is tested against, so that cloth crushed to a point still takes linear time. */
const MAX_FACES = 400;

@unmanaged
class SheetContact {
  point: TrianglePoint;
  /** From the face to the side that the particle belongs on. */
  normal: Vec3;
  /** The clearance, less what the two cloths' origins put between them. */
  offset: f32;
  /** How much of that may still be missing. It starts as the overlap that the search finds. */
  allowance: f32;
  particle: i32;
  /** The sheets of the particle and of the face. */
  sheet: WornSheet;
  other: WornSheet;

  /** Moves the particle by this much relative to the face's point. Their centre of mass stays. */
  part(ofSheet: PointsView, ofOther: PointsView, move: Vec3): void {
    const particle = this.particle;
    const inverseMass = this.sheet.rest[particle].w();
    const push = (move * splat(1 / (inverseMass + this.point.inverseMass))).xyz();
    ofSheet[particle] += push * splat(inverseMass);
    this.point.push(ofOther, -push);
  }
}

@unmanaged
export class GarmentCollision {
  private contacts: Records<SheetContact>;
  private layerings: List<Layering>;
  private finder: FaceFinder;

  static create(): GarmentCollision {
    const collision = Memory.allocate<GarmentCollision>();
    collision.contacts = newRecords<SheetContact>();
    collision.layerings = newList<Layering>();
    collision.finder = FaceFinder.create();
    return collision;
  }

  release(): void {
    for (let i = 0; i < this.layerings.length; i++) this.layerings[i].release();
    this.layerings.release();
    this.contacts.release();
    this.finder.release();
    Memory.release(this);
  }

  /** Takes in a new sheet, given each other sheet of its world in turn. */
  introduce(sheet: WornSheet, other: WornSheet, meter: f32): void {
    if (sheet.wearer != other.wearer) return;
    this.layerings.push(Layering.create(sheet, other, this.finder, meter));
    this.layerings.push(Layering.create(other, sheet, this.finder, meter));
  }

  /** Call it before a sheet is released. */
  forget(sheet: WornSheet): void {
    let kept = 0;
    for (let i = 0; i < this.layerings.length; i++) {
      const layering = this.layerings[i];
      if (layering.sheet == sheet || layering.other == sheet) layering.release();
      else this.layerings[kept++] = layering;
    }
    this.layerings.length = kept;
  }

  /** At the start of a substep, lists what may touch within this many substeps. */
  findContacts(sheets: List<WornSheet>, moves: f32, meter: f32): void {
    this.contacts.clear();
    for (let i = 0; i < sheets.length; i++) {
      sheets[i].findOutwards();
      sheets[i].boundFaces(moves);
      sheets[i].tree.build();
    }
    for (let i = 0; i < sheets.length; i++) {
      for (let k = 0; k < sheets.length; k++)
        if (i != k && mayMeet(sheets[i], sheets[k])) this.search(sheets[i], sheets[k], moves, meter);
    }
  }

  solve(substep: f32, meter: f32): void {
    for (let i = 0; i < this.contacts.length; i++) {
      const contact = this.contacts[i];
      const x = contact.sheet.positions.view;
      const particle = contact.particle;
      const apart = x[particle] - contact.point.of(contact.other.positions.view);
      contact.allowance = eased(contact.allowance, substep, meter);
      const gap = dot(apart, contact.normal).x() - contact.offset + contact.allowance;
      if (gap >= 0) continue;
      const move = apart - (contact.sheet.previous[particle] - contact.point.of(contact.other.previous.view));
      const parting = dot(move, contact.normal);
      const depth = max<f32>(0, min(-gap, -parting.x()));
      // Overlap from before the substep is undone without giving the cloth speed.
      const easing = contact.normal * splat(-gap - depth);
      const slide = move - contact.normal * parting;
      const friction = min(contact.sheet.friction, contact.other.friction);
      const stuck = min<f32>(1, (friction * depth) / sqrt(max(lengthSquared(slide), TINY)));
      const correction = contact.normal * splat(depth) - slide * splat(stuck);
      contact.part(x, contact.other.positions.view, correction + easing);
      contact.part(contact.sheet.previous.view, contact.other.previous.view, easing);
    }
  }

  private search(sheet: WornSheet, other: WornSheet, moves: f32, meter: f32): void {
    const finder = this.finder;
    const shift = sheet.origin - other.origin;
    const layering = this.layeringOf(sheet, other);
    const aside = min(sheet.thickness, SPECULATIVE_DISTANCE * meter);
    const reach = other.greatestRoom + SPECULATIVE_DISTANCE * meter;
    for (let i = 0; i < sheet.count; i++) {
      if (sheet.rest[i].w() == 0) continue;
      const path = sheet.pathOf(i, moves).grown(splat(max(sheet.roomOf(i, 1), sheet.roomOf(i, -1)) + reach));
      const point = sheet.previous[i] + shift;
      if (!finder.find(other, other.previous, point, path.lower + shift, path.upper + shift, aside, MAX_FACES))
        continue;

      const face = other.faces[finder.face];
      const isAlike = dot(sheet.outwards[i], finder.normal).x() > 0;
      let side: f32 = finder.height < 0 && isAlike ? -1 : 1;
      if (layering) side = isAlike ? layering.side : finder.height < 0 ? -1 : 1;
      let clearance = other.roomAt(face, finder.weights, side) + sheet.roomOf(i, isAlike ? -side : side);
      if (layering && isAlike) clearance = min(clearance, layering.room[i]);
      // Farther on the wrong side, the contact would hook the two together.
      if (side * finder.height < min<f32>(0, clearance) - SPECULATIVE_DISTANCE * meter) continue;
      const contact = this.contacts.append();
      contact.point.place(face.a, face.b, face.c, finder.weights, other.rest.view);
      contact.normal = finder.normal * splat(side);
      contact.offset = clearance - dot(shift, contact.normal).x();
      contact.allowance = max<f32>(0, clearance - side * finder.height);
      contact.particle = i;
      contact.sheet = sheet;
      contact.other = other;
    }
  }

  /** Null unless the two are layers. */
  private layeringOf(sheet: WornSheet, other: WornSheet): Layering | null {
    for (let i = 0; i < this.layerings.length; i++) {
      const layering = this.layerings[i];
      if (layering.sheet == sheet && layering.other == other && layering.side != 0) return layering;
    }
    return null;
  }
}

export function mayMeet(sheet: WornSheet, other: WornSheet): bool {
  const shift = sheet.origin - other.origin;
  return Bounds.of(sheet.bounds.lower + shift, sheet.bounds.upper + shift).overlaps(other.bounds);
}
