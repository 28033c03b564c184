import { BodySim } from "../../../body/BodySim";
import { StepSettings } from "../../../body/StepSettings";
import { Archive } from "../../../protocol/Archive";
import { List, Records, newList, newRecords } from "../../../base/Buffer";
import { Memory } from "../../../base/memory";
import { ReportKind, report } from "../../../protocol/reports";
import { splat } from "../../../math/floats";
import { Collider } from "../../../body/Collider";
import { JointFilter } from "./JointFilter";
import { Manifold } from "./Manifold";
import { ContactPair } from "./ContactPair";
import { addPair } from "./BroadPhase";
import { TOUCH_DISTANCE } from "../tolerances";

/** The contact pairs, which last from step to step. The solver takes them in the order that they have here. */
@unmanaged
export class PairCache {
  pairs: Records<ContactPair>;
  jointFilter: JointFilter;
  /** Scratch space for `sort`. */
  private spare: Records<ContactPair>;
  private starts: List<i32>;
  /**
   * Whether every pair's `isDisabled` must be computed again, because a body's motion or the set of joints has changed.
   */
  needsRefilter: bool;

  static create(): PairCache {
    const cache = Memory.allocate<PairCache>();
    cache.pairs = newRecords<ContactPair>();
    cache.spare = newRecords<ContactPair>();
    cache.starts = newList<i32>();
    cache.jointFilter = JointFilter.create();
    return cache;
  }

  release(): void {
    for (let i = 0; i < this.pairs.length; i++) this.pairs[i].release();
    this.pairs.release();
    this.spare.release();
    this.starts.release();
    this.jointFilter.release();
    Memory.release(this);
  }

  /** Ends the pairs of colliders that have been removed and, if `testsBounds`, of those whose bounds have parted. */
  prune(testsBounds: bool): void {
    const pairs = this.pairs;
    let kept = 0;
    for (let i = 0; i < pairs.length; i++) {
      const pair = pairs[i];
      const a = pair.a;
      const b = pair.b;
      if (
        a.isRemoved ||
        b.isRemoved ||
        (testsBounds && (a.hasNewBounds || b.hasNewBounds) && !a.fatBounds.overlaps(b.fatBounds))
      ) {
        pair.endContact();
        a.pairCount--;
        b.pairCount--;
      } else if (kept++ < i) {
        Memory.copy(pairs[kept - 1], pair);
      }
    }
    pairs.length = kept;
  }

  /**
   * Sorts the pairs by the id of B, with a stable counting sort. Objects that are made together mostly lie together, in
   * the world and in memory, so each pass over the pairs then stays in the cache however large the world is.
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

  /**
   * The narrow phase: updates the manifolds of the pairs that may have moved, and wakes the bodies that are disturbed.
   */
  update(settings: StepSettings): void {
    const pairs = this.pairs;
    for (let i = 0; i < pairs.length; i++) {
      const pair = pairs[i];
      const a = pair.a.body;
      const b = pair.b.body;
      if (this.needsRefilter || (pair.needsTest && !pair.isDisabled)) this.refilter(pair);
      if (pair.isDisabled || !(pair.needsTest || a.isActive || b.isActive)) continue;
      pair.update(settings);
      const manifold = pair.manifold;
      if (!manifold || (a.isDynamic && b.isDynamic)) continue;
      if (a.isDynamic) wakeIfDisturbed(a, b, manifold, settings.meter);
      else wakeIfDisturbed(b, a, manifold, settings.meter);
    }
    this.needsRefilter = false;
  }

  reportContacts(settings: StepSettings): void {
    for (let i = 0; i < this.pairs.length; i++) {
      const pair = this.pairs[i];
      if ((pair.manifold || pair.isReported) && !pair.hasTrigger && (pair.a.body.isActive || pair.b.body.isActive))
        pair.reportContact(settings);
    }
  }

  /** Reports each pair that has a manifold as two hits of the query with this tag. The second has the points. */
  listContacts(tag: i32, meter: f32): void {
    for (let i = 0; i < this.pairs.length; i++) {
      const pair = this.pairs[i];
      if (!pair.manifold) continue;
      report(ReportKind.Hit, tag, pair.a.def.tag);
      report(ReportKind.Hit, tag, pair.b.def.tag);
      pair.reportPoints(meter);
    }
  }

  /** Saves or loads the pairs with their manifolds. To load, the cache must be empty. */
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
    this.needsRefilter = true;
  }

  private refilter(pair: ContactPair): void {
    const a = pair.a.body;
    const b = pair.b.body;
    pair.nodeA = a.node;
    pair.nodeB = b.node;
    pair.isDisabled = !pair.hasTrigger && (!(a.isDynamic || b.isDynamic) || this.jointFilter.has(a, b));
    if (pair.isDisabled) pair.endContact();
  }
}

/**
 * Wakes a dynamic body whose support has moved or jumped. If both have jumped, a sleeping body wakes only if they
 * overlap, so that a scene can be laid out asleep.
 *
 * @param other The static or kinematic body that it touches.
 */
function wakeIfDisturbed(body: BodySim, other: BodySim, manifold: Manifold, meter: f32): void {
  if (other.isMoving || other.wasMoving) body.wake(0);
  else if (other.hasJumped && (!body.hasJumped || (manifold.separations < splat(-TOUCH_DISTANCE * meter)).any()))
    body.wakeIfAsleep();
}
