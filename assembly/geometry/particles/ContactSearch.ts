// Finds which particles, edges and faces of a cloth may touch which capsules in the next few moves. Each contact takes
// the capsule's relief as it is where the search finds it, and is then solved as if against a thinner capsule.
import { List, Records, newRecords, zeroedRecords, zeroedList } from "../../base/Buffer";
import { Memory } from "../../base/memory";
import { Bounds } from "../../math/Bounds";
import { Floats, Mask, TINY, highest, one, splat, zero } from "../../math/floats";
import { ParticleBlock, Points } from "../../math/Particles";
import { vec3 } from "../../math/vec3";
import { ContactSheet, Span, isOnWrongSide } from "./ContactSheet";
import { Feature, SurfaceContacts } from "./surfaceContacts";
import { SweptCapsule } from "./SweptCapsule";

/**
 * An edge or a face whose bound on sag is below this many times the search's margin is left to its corners. The bound is
 * about four times the usual sag, which the corners' own margins cover.
 */
const NEGLIGIBLE_SAG = <f32>3;

/** The skin is taken to curve no more tightly than this share of its capsule's radius. */
const TIGHTEST_CURVE = <f32>0.5;

/** Four particles that may touch one capsule. */
@unmanaged
export class ParticleContacts {
  isTested: Mask;
  /** From the capsule's own surface, so it is less than the particle's by the inset of the skin. */
  clearance: Floats;
  block: i32;
  capsule: i32;
}

@unmanaged
export class ContactSearch {
  particleContacts: Records<ParticleContacts>;
  surfaceContacts: Records<SurfaceContacts>;
  private sheet: ContactSheet;
  private blockBounds: Records<Bounds>;
  private bounds: Records<Bounds>;
  /** The rest are for the capsule that is being searched. Each particle's gap, less what may close of it. */
  private gaps: List<f32>;
  /** The clearance from the skin of each particle whose gap is finite. */
  private clearances: List<f32>;
  /** The most that may close of the gap of any particle near the capsule. */
  private closing: f32;
  /** Edges or faces whose corners are near the capsule, until there are four to test. */
  private candidates: SurfaceContacts;

  static create(sheet: ContactSheet): ContactSearch {
    const search = Memory.allocate<ContactSearch>();
    search.sheet = sheet;
    search.particleContacts = newRecords<ParticleContacts>();
    search.surfaceContacts = newRecords<SurfaceContacts>();
    search.blockBounds = zeroedRecords<Bounds>(sheet.reaches.length);
    search.bounds = zeroedRecords<Bounds>(1);
    search.gaps = zeroedList<f32>(sheet.lanes);
    search.clearances = zeroedList<f32>(sheet.lanes);
    search.candidates = Memory.allocate<SurfaceContacts>();
    return search;
  }

  release(): void {
    this.particleContacts.release();
    this.surfaceContacts.release();
    this.blockBounds.release();
    this.bounds.release();
    this.gaps.release();
    this.clearances.release();
    Memory.release(this.candidates);
    Memory.release(this);
  }

  /** Forgets all contacts, and starts a search for those within this many more moves like the present one. */
  begin(blocks: Records<ParticleBlock>, positions: Points, movesAhead: f32): void {
    this.sheet.measureEdges(positions);
    this.particleContacts.clear();
    this.surfaceContacts.clear();
    const whole = Bounds.empty();
    for (let i = 0; i < blocks.length; i++) {
      const travel = highest((blocks[i].position - blocks[i].previous).lengthSquared()).sqrt();
      this.blockBounds[i].set(
        boundsOfPaths(blocks[i]).grown(splat(this.sheet.reaches[i]) + travel * splat(movesAhead)),
      );
      whole.set(whole.union(this.blockBounds[i]));
    }
    this.bounds[0].set(whole);
  }

  /** Adds the contacts of one capsule, which has been swept. `positions` holds those of the blocks. */
  add(blocks: Records<ParticleBlock>, positions: Points, capsule: SweptCapsule, index: i32, movesAhead: f32): void {
    const travel = (capsule.after.a - capsule.before.a).abs().max((capsule.after.b - capsule.before.b).abs());
    const swept = capsule.after.bounds().union(capsule.before.bounds());
    const bounds = swept.grown(travel * splat(movesAhead));
    if (!bounds.overlaps(this.bounds[0])) return;
    capsule.relief.placeOn(capsule.after);
    this.closing = 0;
    let isNear = false;
    for (let block = 0; block < blocks.length; block++) {
      this.gaps.setLanes(4 * block, splat(Infinity));
      if (
        bounds.overlaps(this.blockBounds[block]) &&
        this.addParticles(blocks[block], block, capsule, index, movesAhead)
      )
        isNear = true;
    }
    if (isNear) this.addSurfaces(positions, capsule, index);
  }

  /** Notes a block's gaps, and says whether any is within the block's reach. */
  private addParticles(block: ParticleBlock, at: i32, capsule: SweptCapsule, index: i32, movesAhead: f32): bool {
    const sheet = this.sheet;
    const share = capsule.nearestShare(capsule.after, block.position);
    const centre = capsule.after.centresAt(share);
    const offset = block.position - centre;
    const start = block.previous - capsule.before.centresAt(share);
    const distance = offset.lengthSquared().max(splat(TINY)).sqrt();
    const closing = (offset - start).lengthSquared().sqrt() * splat(max<f32>(1, movesAhead));
    const room = distance - capsule.after.radiiAt(share);
    const reach = splat(sheet.reaches[at]);
    if (!(room - closing < reach).any()) return false;

    const normal = offset * (one() / distance);
    const station = capsule.relief.stationsOf(share, normal);
    const inset = capsule.relief.insetsAt(station, normal);
    const wanted = sheet.clearancesAt(index, at, station) - inset;
    // A pin cannot be freed, so it asks for no more room than it has. Its edges would only be flung about.
    const clearance = block.isFree.choose(wanted, wanted.min(room));
    this.clearances.setLanes(4 * at, clearance + inset);
    let isIgnored = zero();
    if (capsule.isCovered)
      isIgnored = isOnWrongSide(
        capsule.isCalm,
        start.normalized(),
        centre,
        sheet.targets.block(at),
        sheet.outwards.block(at),
      );
    const gaps = isIgnored.choose(splat(Infinity), room - clearance - closing - splat(sheet.margin));
    this.gaps.setLanes(4 * at, gaps);
    if (((gaps < zero()) & block.isFree).any()) {
      const contacts = this.particleContacts.append();
      contacts.isTested = block.isFree.unless(isIgnored);
      contacts.clearance = clearance;
      contacts.block = at;
      contacts.capsule = index;
    }
    this.closing = max(this.closing, highest(closing & (gaps < reach)).x());
    return (gaps < reach).any();
  }

  /** A span of width W dips at most about W² / 4R below its corners, towards skin that curves with the radius R. */
  private addSurfaces(positions: Points, capsule: SweptCapsule, index: i32): void {
    const gaps = this.gaps;
    const sheet = this.sheet;
    const perRadius = <f32>0.25 / max(TIGHTEST_CURVE * min(capsule.after.a.w(), capsule.after.b.w()), sheet.margin);
    const negligible = NEGLIGIBLE_SAG * sheet.margin;
    this.candidates.capsule = index;
    this.candidates.feature = Feature.Edge;
    for (let i = 0; i < sheet.edges.length; i++) {
      const edge = sheet.edges[i];
      const sag = edge.widthSquared * perRadius;
      const a = gaps[edge.a];
      const b = gaps[edge.b];
      // Where one end is much the nearer, no point between is nearer still.
      if (min(a, b) < sag && abs(a - b) < 4 * sag && sag > negligible) this.propose(edge, positions, capsule);
    }
    this.testCandidates(positions, capsule);
    for (let feature = Feature.FaceOnA; feature <= Feature.FaceOnB; feature++) {
      this.candidates.feature = feature;
      for (let i = 0; i < sheet.faces.length; i++) {
        const face = sheet.faces[i];
        if (gaps[face.a] + gaps[face.b] + gaps[face.c] < 2 * face.length && face.widthSquared * perRadius > negligible)
          this.propose(face, positions, capsule);
      }
      this.testCandidates(positions, capsule);
    }
  }

  private propose(span: Span, positions: Points, capsule: SweptCapsule): void {
    const candidates = this.candidates;
    const lane = candidates.count++;
    const clearances = this.clearances;
    candidates.a.setLane(lane, span.a);
    candidates.b.setLane(lane, span.b);
    candidates.c.setLane(lane, span.c);
    candidates.clearances.setLane(lane, vec3(clearances[span.a], clearances[span.b], clearances[span.c]));
    if (candidates.count == 4) this.testCandidates(positions, capsule);
  }

  /** Keeps the candidates whose nearest point may touch. One that is nearest at a corner is left to that particle. */
  private testCandidates(positions: Points, capsule: SweptCapsule): void {
    const candidates = this.candidates;
    if (candidates.count == 0) return;
    const weights = candidates.nearestWeights(positions, capsule.after);
    const point = candidates.blend(positions, weights);
    const share = capsule.nearestShare(capsule.after, point);
    const offset = point - capsule.after.centresAt(share);
    const distance = offset.lengthSquared().max(splat(TINY)).sqrt();
    const normal = offset * (one() / distance);
    const inset = capsule.relief.insetsAt(capsule.relief.stationsOf(share, normal), normal);
    const gap = distance - capsule.after.radiiAt(share) + inset - candidates.clearances.dot(weights);
    const isNear = gap < splat(this.closing + this.sheet.margin);
    const isBetweenCorners = (weights.largest() < one()) & (weights.x.min(weights.y).min(weights.z) >= zero());
    const freedom = this.sheet.freedom;
    for (let lanes = (isNear & isBetweenCorners & candidates.usedLanes).bits(); lanes; lanes &= lanes - 1) {
      const from = ctz(lanes);
      const contacts = this.openContacts();
      const lane = contacts.count++;
      const a = candidates.a.lane(from);
      const b = candidates.b.lane(from);
      const c = candidates.c.lane(from);
      contacts.a.setLane(lane, a);
      contacts.b.setLane(lane, b);
      contacts.c.setLane(lane, c);
      contacts.weights.setLane(lane, weights.lane(from));
      contacts.clearances.setLane(lane, candidates.clearances.lane(from) - splat(inset.lane(from)));
      contacts.freedom.setLane(lane, vec3(freedom[a], freedom[b], freedom[c]));
    }
    candidates.count = 0;
  }

  /** Returns contacts of the candidates' kind that have a lane to spare. */
  private openContacts(): SurfaceContacts {
    const all = this.surfaceContacts;
    const candidates = this.candidates;
    if (all.length) {
      const last = all[all.length - 1];
      if (last.count < 4 && last.capsule == candidates.capsule) return last;
    }
    const contacts = all.appendZeroed();
    contacts.capsule = candidates.capsule;
    return contacts;
  }
}

function boundsOfPaths(block: ParticleBlock): Bounds {
  return Bounds.around(block.position.min(block.previous), block.position.max(block.previous));
}
