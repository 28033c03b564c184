// An island is a set of dynamic bodies that contacts and joints connect. It sleeps and wakes as one, and takes as many
// substeps as its most demanding body, or more if it is a tower or a loaded chain. Each step finds the islands anew by
// union-find, so a snapshot need not hold them.
import { BodySim, NO_NODE, FOREIGN_NODE } from "../../body/BodySim";
import { StepSettings } from "../../body/StepSettings";
import { ContactPair } from "./collision/ContactPair";
import { List, Records, newList, newRecords } from "../../base/Buffer";
import { Memory } from "../../base/memory";
import { Bounds } from "../../math/Bounds";
import { highest } from "../../math/floats";
import { Vec3, dot, lengthSquared, normalize } from "../../math/vec3";
import { IslandBatch } from "./IslandBatch";
import { JointSim } from "./JointSim";

/** A batch takes islands until it has this many bodies: enough to fill the lanes, and few enough to stay in cache. */
const BATCH_BODIES = 128;

/** An island is a tower if its bodies' centres spread this many times as far along gravity as across it. */
const SLENDERNESS = <f32>3;

/**
 * The bound on g h² n⁴ / H for a tower of n bodies and height H, in substeps of h. Contacts are as stiff as 1 / h², so
 * the tower buckles under its own weight (Greenhill) when that number nears 2.
 */
const BUCKLING_LIMIT = <f32>0.4;
/** A tower takes at most this many times the substeps that its bodies ask for, which bounds its cost. */
const MAX_TOWER_FACTOR = 4;

/**
 * The ratio of a load's mass to a link's that the world's substeps can bear. A joint stretches by about F h² / m
 * under a force F, with m the link's mass, so a chain takes more substeps by the root of any excess.
 */
const BEARABLE_MASS_RATIO = <f32>25;
/** A chain takes at most this many times the world's substeps, which bounds its cost. */
const MAX_CHAIN_FACTOR = <f32>8;

/** A node of the union-find. At a root, the fields other than `parent` describe the whole island. */
@unmanaged
class IslandNode {
  /** The bounds of the bodies' centres: across gravity in the first three lanes, and along it in the fourth. */
  bounds: Bounds;
  /** How many of the unions that made the island were contacts, and not joints. */
  contacts: i32;
  /** Among bodies that joints alone connect: the largest mass, and the least of a link, which has several joints. */
  heaviest: f32;
  lightestLink: f32;
  parent: i32;
  substeps: i32;
  /** The substeps that the island's most heavily loaded chain needs. */
  chainSubsteps: i32;
  bodyCount: i32;
  batch: IslandBatch | null;

  @inline include(body: BodySim, down: Vec3): void {
    const height = dot(body.state.pose.position, down);
    const place = (body.state.pose.position - down * height).withW(height);
    this.bounds = this.bounds.union(Bounds.of(place, place));
    this.bodyCount++;
  }

  /**
   * The number of substeps that the island takes: what its bodies ask for, or more for a chain that would stretch or a
   * tower that would buckle.
   */
  countSubsteps(settings: StepSettings): i32 {
    const size = this.bounds.upper - this.bounds.lower;
    const least = max(this.substeps, this.chainSubsteps);
    if (!(size.w() > SLENDERNESS * highest(size.xyz()).x())) return least;
    const count = <f32>(this.contacts + 1);
    const needed =
      settings.timeStep * count * count * sqrt(sqrt(lengthSquared(settings.gravity)) / (BUCKLING_LIMIT * size.w()));
    return max(least, <i32>min(ceil(needed), <f32>(MAX_TOWER_FACTOR * this.substeps)));
  }
}

/** Finds a step's islands, decides which of them sleep, and packs the others into batches. */
@unmanaged
export class Islands {
  /** The batches, of which the first `batchCount` are in use. The first is `foreignBatch`. */
  private batches: List<IslandBatch>;
  batchCount: i32;
  private nodes: Records<IslandNode>;
  /** For each number of substeps, the batch that still has room, and the number of bodies that it has been given. */
  private openBatches: List<IslandBatch | null>;
  private openCounts: List<i32>;

  static create(): Islands {
    const islands = Memory.allocate<Islands>();
    islands.batches = newList<IslandBatch>();
    islands.nodes = newRecords<IslandNode>();
    islands.openBatches = newList<IslandBatch | null>();
    islands.openCounts = newList<i32>();
    return islands;
  }

  release(): void {
    for (let i = 0; i < this.batches.length; i++) this.batches[i].release();
    this.batches.release();
    this.nodes.release();
    this.openBatches.release();
    this.openCounts.release();
    Memory.release(this);
  }

  /** The batch of the one island that holds the foreign dynamic bodies. It has index 0, and may be empty. */
  @inline get foreignBatch(): IslandBatch {
    return this.batches[0];
  }

  @inline batch(index: i32): IslandBatch {
    return this.batches[index];
  }

  /**
   * Wakes the islands in which any body's wake counter still runs, puts the others to sleep, and packs those that are
   * awake into batches.
   *
   * @param bodies The solver's own dynamic bodies, in the order of their ids.
   */
  build(bodies: List<BodySim>, pairs: Records<ContactPair>, joints: List<JointSim>, settings: StepSettings): void {
    const down = normalize(settings.gravity);
    this.nodes.resize(bodies.length ? bodies[bodies.length - 1].node + 1 : 1);
    this.reset(FOREIGN_NODE);
    for (let i = 0; i < bodies.length; i++) this.reset(bodies[i].node);
    for (let i = 0; i < joints.length; i++) this.unite(joints[i].bodyA.node, joints[i].bodyB.node, false);
    if (joints.length) this.weighChains(bodies, settings);
    for (let i = 0; i < pairs.length; i++) if (pairs[i].manifold) this.unite(pairs[i].nodeA, pairs[i].nodeB, true);

    for (let i = 0; i < bodies.length; i++) {
      const body = bodies[i];
      const island = this.islandOf(body);
      island.substeps = max(island.substeps, body.substepsIn(settings));
      island.include(body, down);
    }
    this.batchCount = 0;
    this.openBatches.clear();
    this.nodes[FOREIGN_NODE].batch = this.addBatch(this.nodes[FOREIGN_NODE].substeps);
    for (let i = 0; i < bodies.length; i++)
      if (bodies[i].wakeCounter > 0) this.assignBatch(this.islandOf(bodies[i]), settings);

    for (let i = 0; i < bodies.length; i++) {
      const body = bodies[i];
      const batch = this.islandOf(body).batch;
      if (!batch) {
        body.sleep();
        continue;
      }
      body.wakeIfAsleep();
      batch.bodies.push(body);
    }
    for (let i = 0; i < pairs.length; i++) {
      const pair = pairs[i];
      const manifold = pair.manifold;
      if (!manifold) continue;
      const batch = this.batchOf(pair.nodeA, pair.nodeB);
      if (!batch) continue;
      batch.manifolds.push(manifold);
      if (min(pair.nodeA, pair.nodeB) == NO_NODE) batch.noteMovingKinematics(manifold.bodyA, manifold.bodyB);
    }
    for (let i = 0; i < joints.length; i++) {
      const joint = joints[i];
      const batch = this.batchOf(joint.bodyA.node, joint.bodyB.node);
      if (!batch) continue;
      batch.joints.push(joint);
      batch.noteMovingKinematics(joint.bodyA, joint.bodyB);
    }
  }

  /**
   * Sets `chainSubsteps`, while only joints have made unions. It goes by masses and not by forces or contacts, since a
   * joint whose stiffness changed under load would gain energy.
   */
  private weighChains(bodies: List<BodySim>, settings: StepSettings): void {
    for (let i = 0; i < bodies.length; i++) {
      const body = bodies[i];
      const chain = this.islandOf(body);
      chain.heaviest = max(chain.heaviest, body.def.mass);
      if (body.jointCount > 1) chain.lightestLink = min(chain.lightestLink, body.def.mass);
      const factor = min(sqrt(chain.heaviest / (BEARABLE_MASS_RATIO * chain.lightestLink)), MAX_CHAIN_FACTOR);
      chain.chainSubsteps = <i32>(factor * <f32>settings.substeps);
    }
  }

  @inline private reset(index: i32): void {
    const node = this.nodes[index];
    node.parent = index;
    node.substeps = node.chainSubsteps = node.bodyCount = node.contacts = 0;
    node.heaviest = 0;
    node.lightestLink = Infinity;
    node.bounds = Bounds.empty();
    node.batch = null;
  }

  /** The root of a node in the union-find, with path halving. */
  @inline private rootOf(index: i32): i32 {
    const nodes = this.nodes;
    while (nodes[index].parent != index) {
      nodes[index].parent = nodes[nodes[index].parent].parent;
      index = nodes[index].parent;
    }
    return index;
  }

  private islandOf(body: BodySim): IslandNode {
    return this.nodes[this.rootOf(body.node)];
  }

  /** Joins the islands of two nodes. The lower root wins, so `FOREIGN_NODE` stays a root. */
  private unite(a: i32, b: i32, isContact: bool): void {
    if (min(a, b) == NO_NODE) return;
    const rootA = this.rootOf(a);
    const rootB = this.rootOf(b);
    if (rootA == rootB) return;
    const joined = this.nodes[max(rootA, rootB)];
    joined.parent = min(rootA, rootB);
    const root = this.nodes[joined.parent];
    root.contacts += joined.contacts + i32(isContact);
    root.chainSubsteps = max(root.chainSubsteps, joined.chainSubsteps);
  }

  /** The batch that solves a constraint between two nodes, of which one may be `NO_NODE`. Null if the island sleeps. */
  private batchOf(a: i32, b: i32): IslandBatch | null {
    return this.nodes[this.rootOf(max(a, b))].batch;
  }

  private assignBatch(island: IslandNode, settings: StepSettings): void {
    if (island.batch) return;
    const substeps = island.countSubsteps(settings);
    if (
      substeps >= this.openBatches.length ||
      !this.openBatches[substeps] ||
      this.openCounts[substeps] >= BATCH_BODIES
    ) {
      this.openBatches.put(substeps, this.addBatch(substeps));
      this.openCounts.put(substeps, 0);
    }
    island.batch = this.openBatches[substeps];
    this.openCounts[substeps] += island.bodyCount;
  }

  private addBatch(substeps: i32): IslandBatch {
    if (this.batchCount == this.batches.length) this.batches.push(IslandBatch.create());
    const batch = this.batches[this.batchCount++];
    batch.clear(substeps);
    return batch;
  }
}
