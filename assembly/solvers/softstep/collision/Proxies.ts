// The broad phase for every pair that is not between two tuned bodies. A pair lasts for as long as the roomy bounds of
// its colliders overlap, so only a collider with new bounds needs to search, and only for those it did not overlap before.
//
// Tuned colliders are many and restless, and have a broad phase of their own. They stay out of the trees, and search them.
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
import { Layer } from "./Layer";
import { Pair } from "./Pair";
import { CONTACT_MARGIN, PROXY_ROOM } from "../../../geometry/tolerances";

/** Two moving colliders that each have this many pairs get no other between them. A dense pile needs about half. */
const CROWDED = 64;

/** One for each `Motion`, so that a heap of dynamic bodies cannot hide the platform under it. */
const LAYERS = 3;

/** Bounds are laid out for this many steps of motion ahead. */
const STEPS_AHEAD = <f32>2;

@unmanaged
export class Proxies {
  /** By id. Free slots hold null. */
  private all: List<Collider | null>;
  private layers: List<Layer>;
  private tuned: List<Collider>;
  private ids: List<i32>;

  static create(all: List<Collider | null>): Proxies {
    const proxies = Memory.allocate<Proxies>();
    proxies.all = all;
    proxies.layers = newList<Layer>();
    for (let i = 0; i < LAYERS; i++) proxies.layers.push(Layer.create());
    proxies.tuned = newList<Collider>();
    proxies.ids = newList<i32>();
    return proxies;
  }

  release(): void {
    for (let i = 0; i < LAYERS; i++) this.layers[i].release();
    this.layers.release();
    this.tuned.release();
    this.ids.release();
    Memory.release(this);
  }

  /** The colliders of dynamic bodies that are not tuned. */
  @inline get dynamic(): List<Collider> {
    return this.layers[Motion.Dynamic].colliders;
  }

  @inline collider(id: i32): Collider {
    return changetype<Collider>(this.all[id]);
  }

  /** Notes that a collider of this body has come or gone. Call `track` before any search. */
  invalidate(motion: Motion): void {
    this.layers[motion].invalidate();
  }

  track(): void {
    for (let i = 0; i < LAYERS; i++) this.layers[i].colliders.clear();
    this.tuned.clear();
    for (let id = 0; id < this.all.length; id++) {
      const collider = this.all[id];
      if (!collider) continue;
      const def = collider.body.def;
      // Its body has switched between kinematic and dynamic, or it is new.
      if (collider.layer != def.motion && !def.isBulletBody)
        for (let i = Motion.Kinematic; i < LAYERS; i++) this.invalidate(i);
      collider.layer = def.motion;
      (def.isBulletBody ? this.tuned : this.layers[def.motion].colliders).push(collider);
    }
  }

  /** Follows the bodies that have been put somewhere. It gives the same bounds however often it is called. */
  followJumps(meter: f32): void {
    for (let id = 0; id < this.all.length; id++) {
      const collider = this.all[id];
      if (!collider || !collider.body.hasJumped || collider.body.def.isBulletBody) continue;
      collider.bounds = Bounds.empty();
      this.follow(collider, zero(), meter);
    }
  }

  /** Follows the bodies that a step has moved. */
  followMoves(settings: StepSettings): void {
    for (let layer = Motion.Kinematic; layer < LAYERS; layer++) {
      const colliders = this.layers[layer].colliders;
      for (let i = 0; i < colliders.length; i++) {
        const collider = colliders[i];
        if (collider.body.isStirring) this.followBody(collider, settings);
      }
    }
  }

  followTuned(settings: StepSettings): void {
    for (let i = 0; i < this.tuned.length; i++) this.followBody(this.tuned[i], settings);
  }

  placeTuned(): void {
    for (let i = 0; i < this.tuned.length; i++) this.tuned[i].place();
  }

  /**
   * The ids, in order, of the colliders that a box may meet as it moves. The list holds until the next search.
   *
   * @param isInStep It then shares the step's allowance. A query is always answered in full.
   */
  find(bounds: Bounds, move: Vec3, isInStep: bool = false): List<i32> {
    const ids = this.ids;
    if (!isInStep) this.renewAllowance();
    this.findInLayers(bounds.lower, bounds.upper, move, Motion.Static);
    const path = bounds.swept(move);
    for (let i = 0; i < this.tuned.length; i++) {
      const collider = this.tuned[i];
      if (boundsOf(collider).overlaps(path)) ids.push(collider.id);
    }
    sortInts(ids);
    return ids;
  }

  /** Adds the pairs that have begun, in an order that does not depend on the shape of the trees. Prune the old ones first. */
  findPairs(pairs: Records<Pair>): void {
    let hasNewBounds = false;
    this.renewAllowance();
    for (let id = 0; id < this.all.length; id++) {
      const collider = this.all[id];
      if (!collider || collider.body.def.isBulletBody || !collider.hasNewBounds) continue;
      hasNewBounds = true;
      this.pairUp(collider, pairs);
    }
    for (let i = 0; i < this.tuned.length; i++) {
      const collider = this.tuned[i];
      if (hasNewBounds || collider.hasNewBounds) this.pairUp(collider, pairs);
    }
    this.forgetOldBounds();
  }

  /** Takes the poses and bounds that a snapshot has put in. */
  restart(): void {
    for (let i = 0; i < LAYERS; i++) this.invalidate(i);
    for (let id = 0; id < this.all.length; id++) if (this.all[id]) this.collider(id).place();
  }

  private forgetOldBounds(): void {
    for (let id = 0; id < this.all.length; id++) {
      const collider = this.all[id];
      if (!collider || !collider.hasNewBounds) continue;
      collider.hasNewBounds = false;
      collider.pairedBounds = collider.bounds;
    }
  }

  private renewAllowance(): void {
    for (let i = 0; i < LAYERS; i++) this.layers[i].renewAllowance();
  }

  private followBody(collider: Collider, settings: StepSettings): void {
    const most = splat(collider.girth);
    const move = (collider.body.state.velocity.linear * splat(settings.timeStep)).clamp(-most, most);
    this.follow(collider, move, settings.meter);
  }

  private follow(collider: Collider, move: Vec3, meter: f32): void {
    collider.place();
    const tight = boundsOf(collider).grown(splat((CONTACT_MARGIN / 2) * meter));
    if (collider.bounds.contains(tight.swept(move))) return;
    const isStatic = collider.body.def.motion == Motion.Static;
    const room = isStatic ? <f32>0 : min(PROXY_ROOM * meter, collider.extent / 4);
    collider.bounds = tight.swept(move * splat(STEPS_AHEAD)).grown(splat(room));
    collider.hasNewBounds = true;
    if (!collider.body.def.isBulletBody) this.layers[collider.layer].move(collider);
  }

  /** Fills `ids`, and returns a bit for each layer in which the search was given up. */
  private findInLayers(lower: Vec3, upper: Vec3, move: Vec3, first: i32): i32 {
    let unsearched = 0;
    this.ids.clear();
    for (let i = first; i < LAYERS; i++) unsearched |= i32(this.layers[i].find(lower, upper, move, this.ids)) << i;
    return unsearched;
  }

  private pairUp(collider: Collider, pairs: Records<Pair>): void {
    const def = collider.body.def;
    const ids = this.ids;
    const first = def.motion == Motion.Static ? Motion.Kinematic : Motion.Static;
    collider.unsearched = this.findInLayers(collider.bounds.lower, collider.bounds.upper, zero(), first);
    let count = 0;
    for (let i = 0; i < ids.length; i++) {
      const other = this.collider(ids[i]);
      const hasSearched = other.hasNewBounds && other.id < collider.id && !((other.unsearched >> def.motion) & 1);
      const wasFoundByOther = hasSearched && !def.isBulletBody;
      if (wasFoundByOther || collider.pairedBounds.overlaps(other.pairedBounds)) continue;
      if (mayMeet(collider, other) && hasRoom(collider, other)) ids[count++] = other.id;
    }
    ids.length = count;
    if (count > 1) sortInts(ids);
    for (let i = 0; i < count; i++) {
      const other = this.collider(ids[i]);
      if (hasRoom(collider, other)) addPair(pairs, collider, other);
    }
  }
}

export function addPair(pairs: Records<Pair>, a: Collider, b: Collider): Pair {
  const pair = pairs.appendZeroed();
  const inOrder = a.extent >= b.extent;
  pair.a = inOrder ? a : b;
  pair.b = inOrder ? b : a;
  pair.key = pair.b.id;
  pair.isFresh = true;
  a.pairCount++;
  b.pairCount++;
  return pair;
}

/** A tuned collider's mask is about its own rig. Towards anything else, only an empty one counts. */
export function mayMeet(a: Collider, b: Collider): bool {
  if (a.body == b.body || (a.def.isTrigger && b.def.isTrigger)) return false;
  return admits(a, b) && admits(b, a);
}

function admits(a: Collider, b: Collider): bool {
  return (a.body.def.isBulletBody ? a.def.mask : a.def.mask & b.def.groups) != 0;
}

function hasRoom(a: Collider, b: Collider): bool {
  return min(a.pairCount, b.pairCount) < CROWDED || a.body.isDynamic != b.body.isDynamic;
}
