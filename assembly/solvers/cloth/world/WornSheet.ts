import { List, Records, newList, newRecords } from "../../../base/Buffer";
import { Memory } from "../../../base/memory";
import { BodySim } from "../../../body/BodySim";
import { Tree } from "../../../geometry/Tree";
import { Bounds } from "../../../math/Bounds";
import { splat, zero } from "../../../math/floats";
import { ParticleBlock, Points, blocksFor } from "../../../math/Particles";
import { Vec3, cross, dot, vec3 } from "../../../math/vec3";
import { Vec3x4 } from "../../../math/Vec3x4";
import { Face, WearerDef } from "../../../protocol/clothRecords";
import { SPECULATIVE_DISTANCE } from "./tolerances";

/** A garment's cloth as the rest of its world sees it. Positions are relative to `origin`. */
@unmanaged
export class WornSheet {
  origin: Vec3;
  /** All that the cloth may reach in this step and the next. */
  bounds: Bounds;
  /** Where the cloth hangs from as the step begins. */
  pinPosition: Vec3;
  /** The garments of one model have the same number. */
  wearer: i32;
  pushesBodies: bool;
  friction: f32;
  thickness: f32;
  count: i32;
  /** One of the pins. */
  private pin: i32;
  /** The rest positions, with the inverse mass in the fourth lane. The cloth owns it, and `positions`. */
  rest: Points;
  /** The particles at the end and at the start of the present substep. */
  positions: Points;
  previous: Points;
  /** For each particle, how far what it carries stands out from it, and how far that lies under it. */
  private heights: List<f32>;
  private depths: List<f32>;
  /** The greatest of all those. */
  private bulk: f32;
  /** Wound so that their normals point away from the wearer. */
  faces: Records<Face>;
  /** Its items are the bounds of the faces' paths. Only a search that needs more than those builds it. */
  tree: Tree;
  /** The outward normals at the particles, of any length. */
  outwards: Points;
  /** The ids of the wearer's bodies that the cloth stands in for. */
  replacedBodies: List<i32>;
  /** For each body id, 1 if the body is the wearer's. */
  private ownBodies: List<i32>;

  static create(def: WearerDef, faces: Records<Face>, rest: Points, positions: Points): WornSheet {
    const sheet = Memory.allocate<WornSheet>();
    sheet.wearer = def.wearer;
    sheet.pushesBodies = def.pushesBodies;
    sheet.count = def.particleCount;
    sheet.rest = rest;
    sheet.positions = positions;
    sheet.previous = Points.create(blocksFor(sheet.count));
    sheet.outwards = Points.create(blocksFor(sheet.count));
    sheet.tree = Tree.create();
    sheet.heights = newList<f32>();
    sheet.depths = newList<f32>();
    for (let i = 0; i < sheet.count; i++) {
      const particle = Memory.after(def.particles, i);
      sheet.outwards[i] = particle.outward;
      sheet.heights.push(particle.height);
      sheet.depths.push(particle.depth);
      sheet.bulk = max(sheet.bulk, max(particle.height, particle.depth));
      if (rest[i].w() == 0) sheet.pin = i;
    }
    sheet.faces = newRecords<Face>();
    for (let i = 0; i < faces.length; i++) sheet.addFace(faces[i]);
    sheet.ownBodies = newList<i32>();
    sheet.replacedBodies = newList<i32>();
    for (let i = 0; i < def.bodyCount; i++) {
      const body = Memory.after(def.bodies, i);
      sheet.ownBodies.put(body.id, 1);
      if (body.isReplaced) sheet.replacedBodies.push(body.id);
    }
    return sheet;
  }

  release(): void {
    this.previous.release();
    this.outwards.release();
    this.tree.release();
    this.heights.release();
    this.depths.release();
    this.faces.release();
    this.ownBodies.release();
    this.replacedBodies.release();
    Memory.release(this);
  }

  @inline get greatestRoom(): f32 {
    return this.thickness + this.bulk;
  }

  /** The room that a particle needs in a direction, given the cosine from the outward normal to that direction. */
  roomOf(particle: i32, cosine: f32): f32 {
    return this.thickness + cosine * (cosine > 0 ? this.heights[particle] : -this.depths[particle]);
  }

  /** The same for a point of a face. */
  roomAt(face: Face, weights: Vec3, cosine: f32): f32 {
    const rooms = vec3(this.roomOf(face.a, cosine), this.roomOf(face.b, cosine), this.roomOf(face.c, cosine));
    return dot(rooms, weights).x();
  }

  @inline isWornOn(body: BodySim): bool {
    return this.ownBodies.find(body.id) != 0;
  }

  /** Sets `bounds` to hold the particles for this many more moves like their last. */
  locate(blocks: Records<ParticleBlock>, origin: Vec3, moves: f32, meter: f32): void {
    const margin = this.greatestRoom + 2 * SPECULATIVE_DISTANCE * meter;
    const lower = Vec3x4.repeat(splat(Infinity));
    const upper = Vec3x4.repeat(splat(-Infinity));
    for (let i = 0; i < blocks.length; i++) {
      const from = blocks[i].position;
      const to = from + (from - blocks[i].previous) * splat(moves);
      lower.set(lower.min(from.min(to)));
      upper.set(upper.max(from.max(to)));
    }
    this.origin = origin;
    this.bounds = Bounds.around(lower, upper).grown(splat(margin));
    this.pinPosition = blocks[this.pin >> 2].position.lane(this.pin & 3);
  }

  readPrevious(blocks: Records<ParticleBlock>): void {
    for (let i = 0; i < blocks.length; i++) this.previous.setBlock(i, blocks[i].previous);
  }

  writePrevious(blocks: Records<ParticleBlock>): void {
    for (let i = 0; i < blocks.length; i++) blocks[i].previous = this.previous.block(i);
  }

  /** The bounds of a particle's path, over this many moves like the present one. */
  pathOf(particle: i32, moves: f32): Bounds {
    const from = this.previous[particle];
    return Bounds.of(from, from).swept((this.positions[particle] - from) * splat(moves));
  }

  /** Sets the tree's items to the bounds of the faces' paths. */
  boundFaces(moves: f32): void {
    const items = this.tree.items;
    items.resize(this.faces.length);
    for (let i = 0; i < items.length; i++) {
      const face = this.faces[i];
      items[i].set(this.pathOf(face.a, moves).union(this.pathOf(face.b, moves)).union(this.pathOf(face.c, moves)));
    }
  }

  /** Sets `outwards` for the start of the substep. */
  findOutwards(): void {
    const outwards = this.outwards;
    for (let i = 0; i < this.count; i++) outwards[i] = zero();
    for (let i = 0; i < this.faces.length; i++) {
      const face = this.faces[i];
      const area = areaOf(face, this.previous);
      outwards[face.a] = outwards[face.a] + area;
      outwards[face.b] = outwards[face.b] + area;
      outwards[face.c] = outwards[face.c] + area;
    }
  }

  private addFace(given: Face): void {
    const outward = this.outwards[given.a] + this.outwards[given.b] + this.outwards[given.c];
    const isInward = dot(areaOf(given, this.rest), outward).x() < 0;
    const face = this.faces.append();
    face.a = given.a;
    face.b = isInward ? given.c : given.b;
    face.c = isInward ? given.b : given.c;
  }
}

/** A face's normal, whose length is twice its area. */
export function areaOf(face: Face, x: Points): Vec3 {
  return cross(x[face.b] - x[face.a], x[face.c] - x[face.a]);
}
