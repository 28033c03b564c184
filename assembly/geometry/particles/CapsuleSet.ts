// The body under a garment, as tapered capsules with the relief of its skin, and the contacts that keep the cloth off it.
//
// A tailor's cloth may lie nearer to the skin than its margin. So each particle has its own clearance from each capsule:
// its margin, or less if the rest pose has less. It gains the rest of its margin as it slides along that capsule.
import { List, Records, zeroedRecords, zeroedList } from "../../base/Buffer";
import { Memory } from "../../base/memory";
import { TINY, one, splat, zero } from "../../math/floats";
import { ParticleBlock, Points } from "../../math/Particles";
import { Vec3x4 } from "../../math/Vec3x4";
import { ClothDef, TargetBlock } from "../../protocol/clothRecords";
import { ContactSearch } from "./ContactSearch";
import { ContactSheet, isOnWrongSide } from "./ContactSheet";
import { frictionShare } from "./Obstacle";
import { Relief } from "./Relief";
import { SurfaceContacts } from "./surfaceContacts";
import { CapsuleHit, SweptCapsule } from "./SweptCapsule";

/** Cloth that is modelled flat on the skin, or in it, is lifted by this share of the search's margin. More would stretch it. */
const REST_LIFT = <f32>0.4;

/** The squared sine of the narrowest crease that is left in one pass. A narrower one would shoot the cloth out. */
const NARROWEST_CREASE = <f32>0.25;

@unmanaged
export class CapsuleSet {
  capsules: Records<SweptCapsule>;
  private reliefs: Records<Relief>;
  private insets: List<f32>;
  private sheet: ContactSheet;
  private search: ContactSearch;
  /** Scratch: the blocks' particles, for work that picks them by index. */
  private positions: Points;
  private previous: Points;
  /** Scratch: for each block, how far firm capsules have pushed it in this pass. */
  private pushes: Records<Vec3x4>;

  /** @noinline */
  static create(def: ClothDef): CapsuleSet {
    const set = Memory.allocate<CapsuleSet>();
    const cells = def.reliefSize * def.reliefSize;
    set.sheet = ContactSheet.create(def);
    set.search = ContactSearch.create(set.sheet);
    set.positions = Points.create(set.sheet.reaches.length);
    set.previous = Points.create(set.sheet.reaches.length);
    set.pushes = zeroedRecords<Vec3x4>(set.sheet.reaches.length);
    set.insets = zeroedList<f32>(cells * def.capsuleCount);
    memory.copy(set.insets.data, def.insets, set.insets.length * sizeof<f32>());
    set.reliefs = zeroedRecords<Relief>(def.capsuleCount);
    set.capsules = zeroedRecords<SweptCapsule>(def.capsuleCount);
    for (let i = 0; i < def.capsuleCount; i++) {
      set.reliefs[i].insets = set.insets.data + i * cells * sizeof<f32>();
      set.reliefs[i].size = def.reliefSize;
      set.capsules[i].define(Memory.after(def.capsules, i), set.reliefs[i]);
    }
    if (def.capsuleCount) set.fitClearances(def);
    return set;
  }

  release(): void {
    this.capsules.release();
    this.reliefs.release();
    this.insets.release();
    this.sheet.release();
    this.search.release();
    this.positions.release();
    this.previous.release();
    this.pushes.release();
    Memory.release(this);
  }

  /** Takes the targets of one block, by which cloth on the wrong side of a capsule is known. Without any, none is let go. */
  setTargets(block: i32, target: TargetBlock): void {
    this.sheet.setTargets(block, target);
  }

  /** Lists what may touch within this many more moves like the present one. Sweep the capsules first. */
  findContacts(blocks: Records<ParticleBlock>, movesAhead: f32, firmOnly: bool = false): void {
    if (this.capsules.length == 0) return;
    for (let i = 0; i < blocks.length; i++) this.positions.setBlock(i, blocks[i].position);
    this.search.begin(blocks, this.positions, movesAhead);
    for (let i = 0; i < this.capsules.length; i++)
      if (this.capsules[i].isFirm || !firmOnly)
        this.search.add(blocks, this.positions, this.capsules[i], i, movesAhead);
  }

  /** Moves the particles out of the capsules, in a move that takes `time`. */
  solveParticles(blocks: Records<ParticleBlock>, friction: f32, time: f32): void {
    const all = this.search.particleContacts;
    if (all.length == 0) return;
    for (let i = 0; i < blocks.length; i++) this.pushes[i].set(Vec3x4.repeat(zero()));
    for (let i = 0; i < all.length; i++) {
      const contacts = all[i];
      const block = blocks[contacts.block];
      const capsule = this.capsules[contacts.capsule];
      const hit = capsule.sweep(block.previous, block.position, contacts.clearance, contacts.isTested, time);
      const slide = hit.move - hit.normal * hit.move.dot(hit.normal);
      block.position += hit.normal * hit.depth - slide * frictionShare(slide, hit.depth - hit.oldDepth, friction);
      // Overlap from before the move is undone without giving the particle speed.
      block.previous += hit.normal * hit.oldDepth;
      if (!capsule.isFirm) continue;
      const escape = escapeFromCrease(this.pushes[contacts.block], hit);
      block.position += escape;
      block.previous += escape;
      this.pushes[contacts.block].set(this.pushes[contacts.block] + hit.normal * hit.depth);
    }
  }

  /** Moves the edges and faces out of the capsules, in a move that takes `time`. */
  solveSurfaces(blocks: Records<ParticleBlock>, time: f32): void {
    const all = this.search.surfaceContacts;
    if (all.length == 0) return;
    this.gather(blocks);
    for (let i = 0; i < all.length; i++) this.solveSurface(all[i], time, null);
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

  /** @param overlaps If given, nothing moves. It takes each corner's deepest penetration, laid out as the clearances. */
  private solveSurface(contacts: SurfaceContacts, time: f32, overlaps: List<f32> | null): void {
    const capsule = this.capsules[contacts.capsule];
    const weights = contacts.weights;
    const point = contacts.blend(this.positions, weights);
    const from = contacts.blend(this.previous, weights);
    const hit = capsule.sweep(from, point, contacts.clearances.dot(weights), contacts.usedLanes, time);
    let isHit = hit.depth > zero();
    if (!isHit.any()) return;
    if (capsule.isCovered) {
      const target = contacts.blend(this.sheet.targets, weights);
      isHit = isHit.unless(
        isOnWrongSide(capsule.isCalm, hit.normal, hit.centre, target, contacts.blend(this.sheet.outwards, weights)),
      );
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
      const index = contacts.capsule * this.sheet.lanes + Memory.after(contacts.a, corner).lane(lane);
      overlaps[index] = max(overlaps[index], depth);
    }
  }

  /** Takes back from the clearances what the rest pose has no room for, first at the particles and then between them. */
  private fitClearances(def: ClothDef): void {
    const lanes = this.sheet.lanes;
    const clearances = this.sheet.restClearances;
    const lifts = zeroedList<f32>(clearances.length);
    const rest = zeroedRecords<ParticleBlock>(lanes >> 2);
    const normals = zeroedRecords<Vec3x4>(lanes >> 2);
    for (let i = 0; i < lanes; i++) {
      // The spare lanes of the last block repeat its last particle, so that they widen no bounds.
      const block = rest[i >> 2];
      const particle = Memory.after(def.particles, min(i, def.particleCount - 1));
      normals[i >> 2].setLane(i & 3, particle.normal);
      block.position.setLane(i & 3, particle.position);
      block.previous = block.position;
      block.inverseMass = this.sheet.freedom.lanes(i & ~3);
    }
    for (let i = 0; i < this.capsules.length; i++) {
      const capsule = this.capsules[i];
      capsule.relief.placeOn(capsule.after);
      for (let block = 0; block < rest.length; block++) {
        const share = capsule.nearestShare(capsule.after, rest[block].position);
        const offset = rest[block].position - capsule.after.centresAt(share);
        const distance = offset.lengthSquared().max(splat(TINY)).sqrt();
        const normal = offset * (one() / distance);
        const station = capsule.relief.stationsOf(share, normal);
        const gap = distance - capsule.after.radiiAt(share) + capsule.relief.insetsAt(station, normal);
        clearances.setLanes(i * lanes + 4 * block, gap.min(this.sheet.margins.lanes(4 * block)));
        lifts.setLanes(i * lanes + 4 * block, normal.dot(normals[block]).abs() * splat(REST_LIFT * this.sheet.margin));
        this.sheet.restStations.setLanes(i * lanes + 4 * block, station);
      }
    }
    const overlaps = zeroedList<f32>(clearances.length);
    const all = this.search.surfaceContacts;
    this.findContacts(rest, 0);
    this.gather(rest);
    for (let i = 0; i < all.length; i++) this.solveSurface(all[i], Infinity, overlaps);
    for (let i = 0; i < clearances.length; i++) clearances[i] += lifts[i] - overlaps[i];
    overlaps.release();
    lifts.release();
    normals.release();
    rest.release();
  }
}

/**
 * Where two limbs overlap, each pushes cloth into the other. This is the slide along the second that undoes as much of
 * the first's push as the second has taken back, and so leads out of the crease between them.
 */
function escapeFromCrease(earlierPush: Vec3x4, hit: CapsuleHit): Vec3x4 {
  const first = earlierPush * (one() / earlierPush.lengthSquared().max(splat(TINY)).sqrt());
  const cosine = first.dot(hit.normal).min(zero());
  return (
    (first - hit.normal * cosine) * ((-cosine * hit.depth) / (one() - cosine * cosine).max(splat(NARROWEST_CREASE)))
  );
}
