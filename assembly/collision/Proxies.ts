// The broad phase for every pair that is not between two tuned bodies. A pair lasts for as long as the roomy bounds of
// its colliders overlap, so only a collider with new bounds needs to search, and only for those it did not overlap before.
//
// Tuned colliders are many and restless, and have a broad phase of their own. They stay out of the trees, and search them.
import { Motion } from "../bodies/BodyDef";
import { StepSettings } from "../bodies/StepSettings";
import { List, Records, newList } from "../core/Buffer";
import { Memory } from "../core/memory";
import { sortInts } from "../core/sortInts";
import { Bounds } from "../math/Bounds";
import { splat, zero } from "../math/floats";
import { Vec3 } from "../math/vec3";
import { boundsOf } from "../shapes/measure";
import { Tree } from "../shapes/Tree";
import { Collider } from "./Collider";
import { Pair } from "./Pair";
import { CONTACT_MARGIN, PROXY_ROOM } from "./tolerances";

/** Two moving colliders that each have this many pairs get no other between them. A dense pile needs about half. */
const CROWDED = 64;

/** Bounds are laid out for this many steps of motion ahead. */
const STEPS_AHEAD = <f32>2;

/** Colliders and the tree over them. */
@unmanaged
class Layer {
  colliders: List<Collider>;
  private tree: Tree;
  private found: List<i32>;
  /** Since it was built. After one for each item, building it again costs less than its slack. */
  private moves: i32;

  static create(): Layer {
    const layer = Memory.allocate<Layer>();
    layer.colliders = newList<Collider>();
    layer.tree = Tree.create();
    layer.found = newList<i32>();
    return layer;
  }

  release(): void {
    this.colliders.release();
    this.tree.release();
    this.found.release();
    Memory.release(this);
  }

  @inline get isStale(): bool {
    return this.moves >= this.colliders.length;
  }

  invalidate(): void {
    this.moves = i32.MAX_VALUE;
  }

  move(collider: Collider): void {
    if (this.isStale) return;
    this.tree.move(collider.item, collider.bounds);
    this.moves++;
  }

  /** Adds the ids of the colliders that a box meets as it moves. */
  find(lower: Vec3, upper: Vec3, move: Vec3, ids: List<i32>): void {
    if (!this.colliders.length) return;
    if (this.isStale) this.build();
    const half = (upper - lower) * splat(0.5);
    if (move.xyz().any()) this.tree.findOnPath(lower + half, move, half, this.found);
    else this.tree.findInBox(lower, upper, this.found);
    for (let i = 0; i < this.found.length; i++) ids.push(this.colliders[this.found[i]].id);
  }

  private build(): void {
    this.moves = 0;
    this.tree.items.resize(this.colliders.length);
    for (let i = 0; i < this.colliders.length; i++) {
      this.colliders[i].item = i;
      this.tree.items[i].set(this.colliders[i].bounds);
    }
    this.tree.build();
  }
}

@unmanaged
export class Proxies {
  /** By id. Free slots hold null. */
  private all: List<Collider | null>;
  private statics: Layer;
  private movers: Layer;
  private tuned: List<Collider>;
  private ids: List<i32>;

  static create(all: List<Collider | null>): Proxies {
    const proxies = Memory.allocate<Proxies>();
    proxies.all = all;
    proxies.statics = Layer.create();
    proxies.movers = Layer.create();
    proxies.tuned = newList<Collider>();
    proxies.ids = newList<i32>();
    return proxies;
  }

  release(): void {
    this.statics.release();
    this.movers.release();
    this.tuned.release();
    this.ids.release();
    Memory.release(this);
  }

  /** The colliders of bodies that are neither static nor tuned. */
  @inline get moving(): List<Collider> {
    return this.movers.colliders;
  }

  @inline collider(id: i32): Collider {
    return changetype<Collider>(this.all[id]);
  }

  /** Notes that a collider of this body has come or gone. Call `track` before any search. */
  invalidate(motion: Motion): void {
    (motion == Motion.Static ? this.statics : this.movers).invalidate();
  }

  track(): void {
    this.statics.colliders.clear();
    this.movers.colliders.clear();
    this.tuned.clear();
    for (let id = 0; id < this.all.length; id++) {
      const collider = this.all[id];
      if (collider) (collider.body.def.isTuned ? this.tuned : this.layerOf(collider).colliders).push(collider);
    }
  }

  /** Follows the bodies that have been put somewhere. It gives the same bounds however often it is called. */
  followJumps(meter: f32): void {
    for (let id = 0; id < this.all.length; id++) {
      const collider = this.all[id];
      if (!collider || !collider.body.hasJumped || collider.body.def.isTuned) continue;
      collider.bounds = Bounds.empty();
      this.follow(collider, zero(), meter);
    }
  }

  /** Follows the bodies that a step has moved. */
  followMoves(settings: StepSettings): void {
    const colliders = this.movers.colliders;
    for (let i = 0; i < colliders.length; i++)
      if (colliders[i].body.isStirring) this.followBody(colliders[i], settings);
  }

  followTuned(settings: StepSettings): void {
    for (let i = 0; i < this.tuned.length; i++) this.followBody(this.tuned[i], settings);
  }

  placeTuned(): void {
    for (let i = 0; i < this.tuned.length; i++) this.tuned[i].place();
  }

  /** The ids, in order, of the colliders that a box may meet as it moves. The list holds until the next search. */
  find(bounds: Bounds, move: Vec3): List<i32> {
    const ids = this.findInTrees(bounds.lower, bounds.upper, move, true);
    const path = bounds.swept(move);
    for (let i = 0; i < this.tuned.length; i++) if (boundsOf(this.tuned[i]).overlaps(path)) ids.push(this.tuned[i].id);
    sortInts(ids);
    return ids;
  }

  /** Adds the pairs that have begun, in an order that does not depend on the shape of the trees. Prune the old ones first. */
  findPairs(pairs: Records<Pair>): void {
    let hasNewBounds = false;
    for (let id = 0; id < this.all.length; id++) {
      const collider = this.all[id];
      if (!collider || collider.body.def.isTuned || !collider.hasNewBounds) continue;
      hasNewBounds = true;
      this.pairUp(collider, pairs);
    }
    for (let i = 0; i < this.tuned.length; i++) {
      if (hasNewBounds || this.tuned[i].hasNewBounds) this.pairUp(this.tuned[i], pairs);
    }
    this.forgetOldBounds();
  }

  /** Takes the poses and bounds that a snapshot has put in. */
  restart(): void {
    this.statics.invalidate();
    this.movers.invalidate();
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

  private layerOf(collider: Collider): Layer {
    return collider.body.def.motion == Motion.Static ? this.statics : this.movers;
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
    if (!collider.body.def.isTuned) this.layerOf(collider).move(collider);
  }

  private findInTrees(lower: Vec3, upper: Vec3, move: Vec3, wantsStatics: bool): List<i32> {
    this.ids.clear();
    this.movers.find(lower, upper, move, this.ids);
    if (wantsStatics) this.statics.find(lower, upper, move, this.ids);
    return this.ids;
  }

  private pairUp(collider: Collider, pairs: Records<Pair>): void {
    const def = collider.body.def;
    const ids = this.findInTrees(collider.bounds.lower, collider.bounds.upper, zero(), def.motion != Motion.Static);
    let count = 0;
    for (let i = 0; i < ids.length; i++) {
      const other = this.collider(ids[i]);
      const wasFoundByOther = other.hasNewBounds && other.id < collider.id && !def.isTuned;
      if (wasFoundByOther || collider.pairedBounds.overlaps(other.pairedBounds)) continue;
      if (mayMeet(collider, other) && hasRoom(collider, other)) ids[count++] = other.id;
    }
    ids.length = count;
    if (count > 1) sortInts(ids);
    for (let i = 0; i < count; i++)
      if (hasRoom(collider, this.collider(ids[i]))) addPair(pairs, collider, this.collider(ids[i]));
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
  return (a.body.def.isTuned ? a.def.mask : a.def.mask & b.def.groups) != 0;
}

function hasRoom(a: Collider, b: Collider): bool {
  return min(a.pairCount, b.pairCount) < CROWDED || a.body.isDynamic != b.body.isDynamic;
}
