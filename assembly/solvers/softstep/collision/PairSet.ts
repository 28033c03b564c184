import { Body } from "../../../body/Body";
import { StepSettings } from "../../../body/StepSettings";
import { Archive } from "../../../protocol/Archive";
import { List, Records, newList, newRecords } from "../../../base/Buffer";
import { Memory } from "../../../base/memory";
import { splat } from "../../../math/floats";
import { Collider } from "../../../body/Collider";
import { Exemptions } from "./Exemptions";
import { Manifold } from "./Manifold";
import { Pair } from "./Pair";
import { addPair } from "./Proxies";
import { TOUCH_DISTANCE } from "../../../geometry/tolerances";

/** A world's pairs. The solver takes them in their order here. */
@unmanaged
export class PairSet {
  pairs: Records<Pair>;
  exemptions: Exemptions;
  /** Scratch for `sort`. */
  private spare: Records<Pair>;
  private starts: List<i32>;
  /** A body has changed kind, or a joint has come or gone, so any pair may have been muted or freed. */
  needsReview: bool;

  static create(): PairSet {
    const set = Memory.allocate<PairSet>();
    set.pairs = newRecords<Pair>();
    set.spare = newRecords<Pair>();
    set.starts = newList<i32>();
    set.exemptions = Exemptions.create();
    return set;
  }

  release(): void {
    for (let i = 0; i < this.pairs.length; i++) this.pairs[i].release();
    this.pairs.release();
    this.spare.release();
    this.starts.release();
    this.exemptions.release();
    Memory.release(this);
  }

  /** Ends the pairs of colliders that have been removed and, if `seesBounds`, of those whose bounds have parted. */
  prune(seesBounds: bool): void {
    const pairs = this.pairs;
    let kept = 0;
    for (let i = 0; i < pairs.length; i++) {
      const pair = pairs[i];
      const a = pair.a;
      const b = pair.b;
      if (a.isGone || b.isGone || (seesBounds && (a.hasNewBounds || b.hasNewBounds) && !a.bounds.overlaps(b.bounds))) {
        pair.part();
        a.pairCount--;
        b.pairCount--;
      } else if (kept++ < i) {
        Memory.copy(pairs[kept - 1], pair);
      }
    }
    pairs.length = kept;
  }

  /**
   * A stable counting sort by the id of B. Things that are made together mostly lie together, in the world and in
   * memory, so each pass over the pairs then stays in the cache however large the world is.
   */
  sort(): void {
    const pairs = this.pairs;
    const starts = this.starts;
    let last = 0;
    for (let i = 0; i < pairs.length; i++) last = max(last, pairs[i].key);
    starts.zero(last + 2);
    for (let i = 0; i < pairs.length; i++) starts[pairs[i].key + 1]++;
    for (let key = 0; key < last; key++) starts[key + 1] += starts[key];
    this.spare.resize(pairs.length);
    for (let i = 0; i < pairs.length; i++) {
      const pair = pairs[i];
      const place = starts[pair.key];
      starts[pair.key] = place + 1;
      Memory.copy(this.spare[place], pair);
    }
    this.pairs = this.spare;
    this.spare = pairs;
  }

  /** The narrow phase. */
  update(settings: StepSettings): void {
    const pairs = this.pairs;
    for (let i = 0; i < pairs.length; i++) {
      const pair = pairs[i];
      const a = pair.a.body;
      const b = pair.b.body;
      if (this.needsReview || (pair.isFresh && !pair.isMuted)) this.review(pair);
      if (pair.isMuted || !(pair.isFresh || a.isStirring || b.isStirring)) continue;
      pair.update(settings);
      const manifold = pair.manifold;
      if (!manifold || (a.isDynamic && b.isDynamic)) continue;
      if (a.isDynamic) wakeIfPushed(a, b, manifold, settings.meter);
      else wakeIfPushed(b, a, manifold, settings.meter);
    }
    this.needsReview = false;
  }

  reportContacts(settings: StepSettings): void {
    for (let i = 0; i < this.pairs.length; i++) {
      const pair = this.pairs[i];
      if ((pair.manifold || pair.isReported) && !pair.hasTrigger && (pair.a.body.isStirring || pair.b.body.isStirring))
        pair.reportContact(settings);
    }
  }

  /** To load, the set must be empty. */
  serialize(archive: Archive, colliders: List<Collider | null>): void {
    const pairs = this.pairs;
    for (let i = 0, count = archive.count(pairs.length); i < count; i++) {
      const a = colliders.find(archive.int(archive.isLoading ? 0 : pairs[i].a.id));
      const b = colliders.find(archive.int(archive.isLoading ? 0 : pairs[i].b.id));
      if (!a || !b || a.body == b.body) return;
      const pair = archive.isLoading ? addPair(pairs, a, b) : pairs[i];
      pair.a = a;
      pair.b = b;
      pair.key = b.id;
      pair.serialize(archive);
    }
    this.needsReview = true;
  }

  private review(pair: Pair): void {
    const a = pair.a.body;
    const b = pair.b.body;
    pair.nodeA = a.node;
    pair.nodeB = b.node;
    pair.isMuted = !pair.hasTrigger && (!(a.isDynamic || b.isDynamic) || this.exemptions.has(a, b));
    if (pair.isMuted) pair.part();
  }
}

/**
 * A body that was itself put there asleep stays so, unless it overlaps.
 *
 * @param other A static or kinematic body.
 */
function wakeIfPushed(body: Body, other: Body, manifold: Manifold, meter: f32): void {
  if (other.isMoving || other.wasMoving) body.wake(0);
  else if (other.hasJumped && (!body.hasJumped || (manifold.gaps < splat(-TOUCH_DISTANCE * meter)).any()))
    body.disturb();
}
