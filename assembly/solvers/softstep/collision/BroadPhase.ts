// The soft-step solver's broad phase. A pair lasts for as long as the fat bounds of its colliders overlap, so only a
// collider with new bounds needs to search, and only for those that it did not overlap before.
//
// Foreign colliders are many and always moving, and their own solver finds the pairs among them. They stay out of the
// trees here, and search the trees.
import { Motion } from "../../../body/BodyDef";
import { StepSettings } from "../../../body/StepSettings";
import { List, Records, newList } from "../../../base/Buffer";
import { Memory } from "../../../base/memory";
import { sortInts } from "../../../base/sortInts";
import { Bounds } from "../../../math/Bounds";
import { splat, zero } from "../../../math/floats";
import { Vec3 } from "../../../math/vec3";
import { boundsOf } from "../../../geometry/measure";
import { Collider } from "../../../body/Collider";
import { BroadPhaseLayer } from "./BroadPhaseLayer";
import { ContactPair } from "./ContactPair";
import { SPECULATIVE_DISTANCE, FAT_BOUNDS_MARGIN } from "../tolerances";

/**
 * No pair is added between two moving colliders that each have this many, which bounds the cost of a heap on one spot.
 * A dense pile needs about half as many.
 */
const MAX_PAIRS_EACH = 64;

/**
 * The number of layers: one for each `Motion`, so that a heap of dynamic bodies cannot use up the search budget of the
 * platform under it.
 */
const LAYERS = 3;

/** Fat bounds cover this many steps of a collider's motion, so that a moving one need not renew them in every step. */
const STEPS_AHEAD = <f32>2;

/** Finds the pairs of colliders whose fat bounds overlap, and the colliders that a query may hit. */
@unmanaged
export class BroadPhase {
  /** All colliders, own and foreign, by id. Free slots hold null. */
  private all: List<Collider | null>;
  private layers: List<BroadPhaseLayer>;
  private own: List<Collider>;
  private foreign: List<Collider>;
  /** The collider ids that the latest search has found. */
  private ids: List<i32>;

  static create(all: List<Collider | null>, own: List<Collider>, foreign: List<Collider>): BroadPhase {
    const broadPhase = Memory.allocate<BroadPhase>();
    broadPhase.all = all;
    broadPhase.layers = newList<BroadPhaseLayer>();
    for (let i = 0; i < LAYERS; i++) broadPhase.layers.push(BroadPhaseLayer.create());
    broadPhase.own = own;
    broadPhase.foreign = foreign;
    broadPhase.ids = newList<i32>();
    return broadPhase;
  }

  release(): void {
    for (let i = 0; i < LAYERS; i++) this.layers[i].release();
    this.layers.release();
    this.ids.release();
    Memory.release(this);
  }

  /** The colliders of the solver's own dynamic bodies. */
  @inline get dynamic(): List<Collider> {
    return this.layers[Motion.Dynamic].colliders;
  }

  @inline collider(id: i32): Collider {
    return changetype<Collider>(this.all[id]);
  }

  /** Notes that a collider was added to or removed from the layer of this motion. Call `rebuild` before any search. */
  invalidate(motion: Motion): void {
    this.layers[motion].invalidate();
  }

  /** Sorts the solver's own colliders into the layers. */
  rebuild(): void {
    for (let i = 0; i < LAYERS; i++) this.layers[i].colliders.clear();
    for (let i = 0; i < this.own.length; i++) {
      const collider = this.own[i];
      const motion = collider.body.def.motion;
      // The collider is new, or its body has switched between kinematic and dynamic.
      if (collider.layer != motion) for (let layer = Motion.Kinematic; layer < LAYERS; layer++) this.invalidate(layer);
      collider.layer = motion;
      this.layers[motion].colliders.push(collider);
    }
  }

  /** Updates the fat bounds of the bodies that have jumped. It gives the same bounds however often it is called. */
  updateJumpedBounds(meter: f32): void {
    for (let i = 0; i < this.own.length; i++) {
      const collider = this.own[i];
      if (!collider.body.hasJumped) continue;
      collider.fatBounds = Bounds.empty();
      if (updateBounds(collider, zero(), meter)) this.layers[collider.layer].move(collider);
    }
  }

  /** Updates the frames and fat bounds of the colliders that a step has moved. */
  updateMovedBounds(settings: StepSettings): void {
    for (let layer = Motion.Kinematic; layer < LAYERS; layer++) {
      const colliders = this.layers[layer].colliders;
      for (let i = 0; i < colliders.length; i++) {
        const collider = colliders[i];
        if (collider.body.isActive && predictBounds(collider, settings)) this.layers[layer].move(collider);
      }
    }
  }

  /** Updates the fat bounds of the dynamic bodies that have been given another velocity since the last step. */
  updateLaunchedBounds(settings: StepSettings): void {
    const layer = this.layers[Motion.Dynamic];
    for (let i = 0; i < layer.colliders.length; i++) {
      const collider = layer.colliders[i];
      const isLaunched = (foreseenMove(collider, settings) - collider.boundedMove).xyz().abs().any();
      if (isLaunched && predictBounds(collider, settings)) layer.move(collider);
    }
  }

  /** Makes searches find one of the solver's own colliders within these bounds. It adds no pairs. */
  @inline setFatBounds(collider: Collider, bounds: Bounds): void {
    collider.fatBounds = bounds;
    this.layers[collider.layer].move(collider);
  }

  updateForeignBounds(settings: StepSettings): void {
    for (let i = 0; i < this.foreign.length; i++) predictBounds(this.foreign[i], settings);
  }

  updateForeignFrames(): void {
    for (let i = 0; i < this.foreign.length; i++) this.foreign[i].updateFrame();
  }

  /**
   * The sorted ids of the colliders that a box may meet as it moves. The list is valid until the next search.
   *
   * @param isInStep Whether the search draws on the step's budget. A query gets a fresh one, and is answered in full.
   */
  find(bounds: Bounds, move: Vec3, isInStep: bool = false): List<i32> {
    const ids = this.ids;
    if (!isInStep) this.resetBudget();
    this.findInLayers(bounds.lower, bounds.upper, move, Motion.Static);
    const path = bounds.swept(move);
    for (let i = 0; i < this.foreign.length; i++) {
      const collider = this.foreign[i];
      if (boundsOf(collider).overlaps(path)) ids.push(collider.id);
    }
    sortInts(ids);
    return ids;
  }

  /** Appends the new pairs, in an order that does not depend on the shape of the trees. Prune the old pairs first. */
  findPairs(pairs: Records<ContactPair>): void {
    let hasNewBounds = false;
    this.resetBudget();
    for (let i = 0; i < this.own.length; i++) {
      const collider = this.own[i];
      if (!collider.hasNewBounds) continue;
      hasNewBounds = true;
      this.findPairsOf(collider, true, pairs);
    }
    for (let i = 0; i < this.foreign.length; i++) {
      const collider = this.foreign[i];
      if (hasNewBounds || collider.hasNewBounds) this.findPairsOf(collider, false, pairs);
    }
    this.commitNewBounds();
  }

  /** Takes up the poses and bounds that a snapshot has loaded. */
  restart(): void {
    for (let i = 0; i < LAYERS; i++) this.invalidate(i);
    for (let id = 0; id < this.all.length; id++) if (this.all[id]) this.collider(id).updateFrame();
  }

  private commitNewBounds(): void {
    for (let id = 0; id < this.all.length; id++) {
      const collider = this.all[id];
      if (!collider || !collider.hasNewBounds) continue;
      collider.hasNewBounds = false;
      collider.pairedBounds = collider.fatBounds;
    }
  }

  private resetBudget(): void {
    for (let i = 0; i < LAYERS; i++) this.layers[i].resetBudget();
  }

  /** Searches the layers from `first` on into `ids`. Returns a bit for each layer whose search ran out of budget. */
  private findInLayers(lower: Vec3, upper: Vec3, move: Vec3, first: i32): i32 {
    let skippedLayers = 0;
    this.ids.clear();
    for (let i = first; i < LAYERS; i++) skippedLayers |= i32(this.layers[i].find(lower, upper, move, this.ids)) << i;
    return skippedLayers;
  }

  private findPairsOf(collider: Collider, isInTree: bool, pairs: Records<ContactPair>): void {
    const def = collider.body.def;
    const ids = this.ids;
    const first = def.motion == Motion.Static ? Motion.Kinematic : Motion.Static;
    collider.skippedLayers = this.findInLayers(collider.fatBounds.lower, collider.fatBounds.upper, zero(), first);
    let count = 0;
    for (let i = 0; i < ids.length; i++) {
      const other = this.collider(ids[i]);
      const hasSearched = other.hasNewBounds && other.id < collider.id && !((other.skippedLayers >> def.motion) & 1);
      const wasFoundByOther = hasSearched && isInTree;
      if (wasFoundByOther || collider.pairedBounds.overlaps(other.pairedBounds)) continue;
      if (shouldCollide(collider, other) && isUnderPairLimit(collider, other)) ids[count++] = other.id;
    }
    ids.length = count;
    if (count > 1) sortInts(ids);
    for (let i = 0; i < count; i++) {
      const other = this.collider(ids[i]);
      if (isUnderPairLimit(collider, other)) addPair(pairs, collider, other);
    }
  }
}

/** A collider's move in the coming step, as far as contacts foresee it. */
function foreseenMove(collider: Collider, settings: StepSettings): Vec3 {
  const maxMove = splat(collider.maxForeseenMove);
  return (collider.body.state.velocity.linear * splat(settings.timeStep)).clamp(-maxMove, maxMove);
}

/** Updates a collider's bounds for the coming step's move. Returns whether they have changed. */
function predictBounds(collider: Collider, settings: StepSettings): bool {
  return updateBounds(collider, foreseenMove(collider, settings), settings.meter);
}

/**
 * Updates a collider's frame, and gives it new fat bounds if `move` would take it out of them. Returns whether it did.
 */
function updateBounds(collider: Collider, move: Vec3, meter: f32): bool {
  collider.updateFrame();
  collider.boundedMove = move;
  const tight = boundsOf(collider).grown(splat((SPECULATIVE_DISTANCE / 2) * meter));
  if (collider.fatBounds.contains(tight.swept(move))) return false;
  const isStatic = collider.body.def.motion == Motion.Static;
  const margin = isStatic ? <f32>0 : min(FAT_BOUNDS_MARGIN * meter, collider.maxExtent / 4);
  collider.fatBounds = tight.swept(move * splat(STEPS_AHEAD)).grown(splat(margin));
  collider.hasNewBounds = true;
  return true;
}

/** Appends a pair of two colliders, with the larger one as A. */
export function addPair(pairs: Records<ContactPair>, a: Collider, b: Collider): ContactPair {
  const pair = pairs.appendZeroed();
  const inOrder = a.maxExtent >= b.maxExtent;
  pair.a = inOrder ? a : b;
  pair.b = inOrder ? b : a;
  pair.key = pair.b.id;
  pair.needsTest = true;
  a.pairCount++;
  b.pairCount++;
  return pair;
}

/**
 * The collision filter: whether two colliders are on different bodies, are not both triggers, and accept each other.
 */
export function shouldCollide(a: Collider, b: Collider): bool {
  if (a.body == b.body || (a.def.isTrigger && b.def.isTrigger)) return false;
  return accepts(a, b) && accepts(b, a);
}

function accepts(a: Collider, b: Collider): bool {
  return (a.ignoresGroups ? a.def.mask : a.def.mask & b.def.groups) != 0;
}

function isUnderPairLimit(a: Collider, b: Collider): bool {
  return min(a.pairCount, b.pairCount) < MAX_PAIRS_EACH || a.body.isDynamic != b.body.isDynamic;
}
