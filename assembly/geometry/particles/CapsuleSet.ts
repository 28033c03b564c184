// The body under a garment, as tapered capsules fitted to its skin, and the contacts that keep the cloth off it.
//
// No capsule fits exactly, and a tailor's cloth may lie nearer to the skin than its margin. So each particle has its own
// clearance from each capsule: its margin, or less if the rest pose has less. Cloth as it was modelled touches nothing.
import { List, Records, newList, newRecords, zeroedRecords } from "../../base/Buffer";
import { Memory } from "../../base/memory";
import { Bounds } from "../../math/Bounds";
import { Floats, Mask, highest, splat, zero } from "../../math/floats";
import { ParticleBlock, Points, blocksFor } from "../../math/Particles";
import { lengthSquared, vec3 } from "../../math/vec3";
import { Vec3x4 } from "../../math/Vec3x4";
import { Vec4x4 } from "../../math/Vec4x4";
import { ClothDef, TargetBlock } from "../../protocol/clothRecords";
import { frictionShare } from "./Obstacle";
import { Feature, SurfaceContacts } from "./surfaceContacts";
import { SweptCapsule } from "./SweptCapsule";

/** A covered capsule is on the wrong side of the cloth where the cosine from its normal to the cloth's is below this. */
const WRONG_SIDE_COSINE = <f32>-0.3;

/** An edge or a face that can sag into a capsule by less than this share of the search's margin is left to its corners. */
const NEGLIGIBLE_SAG = <f32>0.1;

/** An edge, whose third corner repeats its second, or a face. */
@unmanaged
class Span {
  a: i32;
  b: i32;
  c: i32;
  /** The square of the width at which it spans a capsule: an edge's length, or the diameter of a face's incircle. */
  widthSquared: f32;
  /** Its longest side. */
  length: f32;
}

/** Four particles that may touch one capsule. */
@unmanaged
class ParticleContacts {
  isTested: Mask;
  clearance: Floats;
  block: i32;
  capsule: i32;
}

@unmanaged
export class CapsuleSet {
  capsules: Records<SweptCapsule>;
  /** For each capsule, a clearance for each particle. */
  private clearances: List<f32>;
  /** For each particle: 1 if it is free, and the sign that turns its target's normal outwards. */
  private freedom: List<f32>;
  private facings: List<f32>;
  private edges: Records<Span>;
  private faces: Records<Span>;
  /** For each block, how far from its particles a capsule can touch them or their edges. */
  private reaches: List<f32>;
  /** Contacts are made this far ahead of a touch: the speculative distance. */
  private margin: f32;

  /** The particles' targets, and the outward normals there. */
  private targets: Points;
  private outwards: Points;
  private particleContacts: Records<ParticleContacts>;
  private surfaceContacts: Records<SurfaceContacts>;
  // Scratch
  private blockBounds: Records<Bounds>;
  private gaps: List<f32>;
  private positions: Points;
  private previous: Points;

  static create(def: ClothDef): CapsuleSet {
    const set = Memory.allocate<CapsuleSet>();
    const blocks = def.capsuleCount ? blocksFor(def.particleCount) : 0;
    set.capsules = zeroedRecords<SweptCapsule>(def.capsuleCount);
    set.clearances = zeros(4 * blocks * def.capsuleCount);
    set.freedom = zeros(4 * blocks);
    set.facings = zeros(4 * blocks);
    set.edges = newRecords<Span>();
    set.faces = newRecords<Span>();
    set.reaches = zeros(blocks);
    set.margin = def.contactMargin;
    set.targets = Points.create(blocks);
    set.outwards = Points.create(blocks);
    set.particleContacts = newRecords<ParticleContacts>();
    set.surfaceContacts = newRecords<SurfaceContacts>();
    set.blockBounds = zeroedRecords<Bounds>(blocks);
    set.gaps = zeros(4 * blocks);
    set.positions = Points.create(blocks);
    set.previous = Points.create(blocks);
    if (def.capsuleCount) set.define(def);
    return set;
  }

  release(): void {
    this.capsules.release();
    this.clearances.release();
    this.freedom.release();
    this.facings.release();
    this.edges.release();
    this.faces.release();
    this.reaches.release();
    this.targets.release();
    this.outwards.release();
    this.particleContacts.release();
    this.surfaceContacts.release();
    this.blockBounds.release();
    this.gaps.release();
    this.positions.release();
    this.previous.release();
    Memory.release(this);
  }

  /** Takes the targets of one block, by which cloth on the wrong side of a capsule is known. */
  setTargets(block: i32, target: TargetBlock): void {
    this.targets.setBlock(block, target.position);
    this.outwards.setBlock(block, target.normal * this.facings.lanes(4 * block));
  }

  /** Lists what may touch within this many more moves like the present one. Sweep the capsules first. */
  findContacts(blocks: Records<ParticleBlock>, movesAhead: f32): void {
    this.particleContacts.clear();
    this.surfaceContacts.clear();
    const ahead = splat(movesAhead);
    const whole = Bounds.empty();
    for (let i = 0; i < blocks.length; i++) {
      const travel = highest((blocks[i].position - blocks[i].previous).lengthSquared()).sqrt();
      this.blockBounds[i].set(boundsOfPaths(blocks[i]).grown(splat(this.reaches[i]) + travel * ahead));
      whole.set(whole.union(this.blockBounds[i]));
    }
    for (let i = 0; i < this.capsules.length; i++) {
      const capsule = this.capsules[i];
      const travel = (capsule.after.a - capsule.before.a).abs().max((capsule.after.b - capsule.before.b).abs());
      const bounds = capsule.after
        .bounds()
        .union(capsule.before.bounds())
        .grown(travel * ahead);
      if (!bounds.overlaps(whole)) continue;
      let isNear = false;
      for (let block = 0; block < blocks.length; block++) {
        this.gaps.setLanes(4 * block, splat(Infinity));
        if (bounds.overlaps(this.blockBounds[block]) && this.findParticleContacts(blocks[block], block, i, movesAhead))
          isNear = true;
      }
      if (isNear) this.findSurfaceContacts(i);
    }
  }

  /** Moves the particles out of the capsules. */
  solveParticles(blocks: Records<ParticleBlock>, friction: f32): void {
    for (let i = 0; i < this.particleContacts.length; i++) {
      const contacts = this.particleContacts[i];
      const block = blocks[contacts.block];
      const hit = this.capsules[contacts.capsule].sweep(
        block.previous,
        block.position,
        contacts.clearance,
        contacts.isTested,
      );
      const slide = hit.move - hit.normal * hit.move.dot(hit.normal);
      block.position += hit.normal * hit.depth - slide * frictionShare(slide, hit.depth - hit.oldDepth, friction);
      // Overlap from before the move is undone without giving the particle speed.
      block.previous += hit.normal * hit.oldDepth;
    }
  }

  /** Moves the edges and faces out of the capsules. */
  solveSurfaces(blocks: Records<ParticleBlock>): void {
    if (this.surfaceContacts.length == 0) return;
    this.gather(blocks);
    for (let i = 0; i < this.surfaceContacts.length; i++) this.solveSurface(this.surfaceContacts[i], null);
    for (let i = 0; i < blocks.length; i++) {
      blocks[i].position = this.positions.block(i);
      blocks[i].previous = this.previous.block(i);
    }
  }

  private gather(blocks: Records<ParticleBlock>): void {
    for (let i = 0; i < blocks.length; i++) {
      this.positions.setBlock(i, blocks[i].position);
      this.previous.setBlock(i, blocks[i].previous);
    }
  }

  /** Notes a block's gaps, less what may close of them, and says whether any is within the block's reach. */
  private findParticleContacts(block: ParticleBlock, index: i32, capsuleIndex: i32, movesAhead: f32): bool {
    const capsule = this.capsules[capsuleIndex];
    const clearance = this.clearances.lanes(capsuleIndex * this.gaps.length + 4 * index);
    const share = capsule.nearestShare(capsule.after, block.position);
    const centre = capsule.after.centresAt(share);
    const offset = block.position - centre;
    const start = block.previous - capsule.before.centresAt(share);
    const distance = offset.lengthSquared().sqrt();
    const gap = distance - capsule.after.radiiAt(share) - clearance;
    // A pin that a limb has swallowed cannot be freed, and its edges would only be flung about.
    let isIgnored = (gap < splat(-this.margin)).unless(block.isFree);
    if (capsule.isCovered)
      isIgnored |= isOnWrongSide(start.normalized(), centre, this.targets.block(index), this.outwards.block(index));
    const closing = (offset - start).lengthSquared().sqrt() * splat(max<f32>(1, movesAhead));
    const gaps = isIgnored.choose(splat(Infinity), gap - closing - splat(this.margin));
    this.gaps.setLanes(4 * index, gaps);
    if (((gaps < zero()) & block.isFree).any()) {
      const contacts = this.particleContacts.append();
      contacts.isTested = block.isFree.unless(isIgnored);
      contacts.clearance = clearance;
      contacts.block = index;
      contacts.capsule = capsuleIndex;
    }
    return (gaps < splat(this.reaches[index])).any();
  }

  /** A span of width W dips at most about W² / 4R below its corners, towards a capsule of radius R. */
  private findSurfaceContacts(capsule: i32): void {
    const gaps = this.gaps;
    const shape = this.capsules[capsule].after;
    const perRadius = <f32>0.25 / max(min(shape.a.w(), shape.b.w()), this.margin);
    const negligible = NEGLIGIBLE_SAG * this.margin;
    for (let i = 0; i < this.edges.length; i++) {
      const edge = this.edges[i];
      const sag = edge.widthSquared * perRadius;
      const a = gaps[edge.a];
      const b = gaps[edge.b];
      // Where one end is much the nearer, no point between is nearer still.
      if ((a < sag || b < sag) && abs(a - b) < 4 * sag && sag > negligible)
        this.addSurface(edge, capsule, Feature.Edge);
    }
    for (let feature = Feature.FaceOnA; feature <= Feature.FaceOnB; feature++) {
      for (let i = 0; i < this.faces.length; i++) {
        const face = this.faces[i];
        if (face.widthSquared * perRadius < this.margin) continue;
        if (gaps[face.a] + gaps[face.b] + gaps[face.c] < 2 * face.length) this.addSurface(face, capsule, feature);
      }
    }
  }

  private addSurface(span: Span, capsule: i32, feature: Feature): void {
    const all = this.surfaceContacts;
    let contacts = all.length ? all[all.length - 1] : all.appendZeroed();
    if (contacts.count == 4 || (contacts.count && (contacts.capsule != capsule || contacts.feature != feature)))
      contacts = all.appendZeroed();
    const lane = contacts.count++;
    const first = capsule * this.gaps.length;
    const clearances = this.clearances;
    contacts.capsule = capsule;
    contacts.feature = feature;
    contacts.a.setLane(lane, span.a);
    contacts.b.setLane(lane, span.b);
    contacts.c.setLane(lane, span.c);
    contacts.clearances.setLane(
      lane,
      vec3(clearances[first + span.a], clearances[first + span.b], clearances[first + span.c]),
    );
    contacts.freedom.setLane(lane, vec3(this.freedom[span.a], this.freedom[span.b], this.freedom[span.c]));
  }

  /** @param overlaps If given, nothing moves. It takes each corner's deepest penetration, laid out as `clearances`. */
  private solveSurface(contacts: SurfaceContacts, overlaps: List<f32> | null): void {
    const capsule = this.capsules[contacts.capsule];
    const weights = contacts.nearestWeights(this.positions, capsule.after);
    const isInside = (weights.x.min(weights.y).min(weights.z) >= zero()) & contacts.usedLanes;
    if (!isInside.any()) return;
    const point = contacts.blend(this.positions, weights);
    const hit = capsule.sweep(
      contacts.blend(this.previous, weights),
      point,
      contacts.clearances.dot(weights),
      isInside,
    );
    let isHit = hit.depth > zero();
    if (!isHit.any()) return;
    if (capsule.isCovered) {
      const target = contacts.blend(this.targets, weights);
      isHit = isHit.unless(isOnWrongSide(hit.normal, hit.centre, target, contacts.blend(this.outwards, weights)));
    }
    const shares = contacts.sharesOf(weights);
    const planeOffsets = point.dot(hit.normal) + hit.depth;
    for (let lanes = isHit.bits(); lanes; lanes &= lanes - 1) {
      const lane = ctz(lanes);
      if (overlaps) {
        this.noteOverlap(overlaps, contacts, lane, hit.depth.lane(lane));
        continue;
      }
      const normal = hit.normal.lane(lane);
      const share = shares.lane(lane);
      const depth = contacts.pushOut(lane, this.positions, weights.lane(lane), share, normal, planeOffsets.lane(lane));
      contacts.move(lane, this.previous, share, normal * splat(min(depth, hit.oldDepth.lane(lane))));
    }
  }

  private noteOverlap(overlaps: List<f32>, contacts: SurfaceContacts, lane: i32, depth: f32): void {
    for (let corner = 0; corner < 3; corner++) {
      const index = contacts.capsule * this.gaps.length + Memory.after(contacts.a, corner).lane(lane);
      overlaps[index] = max(overlaps[index], depth);
    }
  }

  private define(def: ClothDef): void {
    const rest = zeroedRecords<ParticleBlock>(this.reaches.length);
    const margins = zeros(this.gaps.length);
    for (let i = 0; i < margins.length; i++) {
      // The spare lanes of the last block repeat its last particle, so that they widen no bounds.
      const particle = Memory.after(def.particles, min(i, def.particleCount - 1));
      const block = rest[i >> 2];
      this.freedom[i] = f32(particle.inverseMass > 0 && i < def.particleCount);
      this.facings[i] = particle.facing;
      margins[i] = particle.margin;
      this.reaches[i >> 2] = max(this.reaches[i >> 2], particle.margin + this.margin);
      block.position.setLane(i & 3, particle.position);
      block.previous.setLane(i & 3, particle.position);
      block.inverseMass = block.inverseMass.withLane(i & 3, this.freedom[i]);
    }
    this.gather(rest);
    for (let i = 0; i < def.edgeCount; i++) {
      const edge = Memory.after(def.edges, i);
      this.addSpan(this.edges, edge.a, edge.b, edge.b, margins);
    }
    for (let i = 0; i < def.faceCount; i++) {
      const face = Memory.after(def.faces, i);
      if (this.freedom[face.a] + this.freedom[face.b] + this.freedom[face.c] > 0)
        this.addSpan(this.faces, face.a, face.b, face.c, margins);
    }
    for (let i = 0; i < def.capsuleCount; i++) {
      const capsule = Memory.after(def.capsules, i);
      this.capsules[i].after = capsule.rest;
      this.capsules[i].sweepTo(capsule.rest);
      this.capsules[i].isCovered = capsule.isCovered;
    }
    this.fitClearances(rest, margins);
    rest.release();
    margins.release();
  }

  private addSpan(spans: Records<Span>, a: i32, b: i32, c: i32, margins: List<f32>): void {
    const x = this.positions;
    const ab = sqrt(lengthSquared(x[b] - x[a]));
    const bc = sqrt(lengthSquared(x[c] - x[b]));
    const ca = sqrt(lengthSquared(x[a] - x[c]));
    const half = (ab + bc + ca) / 2;
    const span = spans.append();
    span.a = a;
    span.b = b;
    span.c = c;
    span.length = max(ab, max(bc, ca));
    span.widthSquared = b == c ? ab * ab : (4 * (half - ab) * (half - bc) * (half - ca)) / half;
    this.reaches[a >> 2] = max(this.reaches[a >> 2], margins[a] + span.length);
    this.reaches[b >> 2] = max(this.reaches[b >> 2], margins[b] + span.length);
    this.reaches[c >> 2] = max(this.reaches[c >> 2], margins[c] + span.length);
  }

  /** Gives the particles their margins, and takes back what the rest pose has no room for. */
  private fitClearances(rest: Records<ParticleBlock>, margins: List<f32>): void {
    const clearances = this.clearances;
    for (let i = 0; i < this.capsules.length; i++) {
      const shape = this.capsules[i].after;
      for (let block = 0; block < rest.length; block++) {
        const share = this.capsules[i].nearestShare(shape, rest[block].position);
        const gap = (rest[block].position - shape.centresAt(share)).lengthSquared().sqrt() - shape.radiiAt(share);
        clearances.setLanes(i * margins.length + 4 * block, gap.min(margins.lanes(4 * block)));
      }
    }
    const overlaps = zeros(clearances.length);
    this.findContacts(rest, 0);
    for (let i = 0; i < this.surfaceContacts.length; i++) this.solveSurface(this.surfaceContacts[i], overlaps);
    for (let i = 0; i < clearances.length; i++) clearances[i] -= overlaps[i];
    overlaps.release();
  }
}

/**
 * Whether cloth has a covered capsule on its outside, while its target lies beyond that capsule's axis. Contacts would
 * hold it there for good. Without them it passes back, and is pushed out once it is past the axis.
 */
function isOnWrongSide(normal: Vec3x4, centre: Vec3x4, target: Vec3x4, outward: Vec3x4): Mask {
  return (normal.dot(outward) < splat(WRONG_SIDE_COSINE)) & (normal.dot(target - centre) < zero());
}

function boundsOfPaths(block: ParticleBlock): Bounds {
  const lowers = Vec4x4.scatter(block.position.min(block.previous));
  const uppers = Vec4x4.scatter(block.position.max(block.previous));
  return Bounds.of(
    lowers.x.min(lowers.y).min(lowers.z.min(lowers.w)),
    uppers.x.max(uppers.y).max(uppers.z.max(uppers.w)),
  );
}

function zeros(length: i32): List<f32> {
  const list = newList<f32>();
  list.zero(length);
  return list;
}
