// An island is a set of dynamic bodies that contacts and joints connect. It sleeps and wakes as one, and takes as many
// substeps as its most demanding body, or more if it is a tower. Islands are found anew in each step by union and
// find, so they are no state.
import { Body, NO_NODE, BULLET_NODE } from "../../body/Body";
import { StepSettings } from "../../body/StepSettings";
import { Pair } from "./collision/Pair";
import { List, Records, newList, newRecords } from "../../base/Buffer";
import { Memory } from "../../base/memory";
import { Bounds } from "../../math/Bounds";
import { highest } from "../../math/floats";
import { Vec3, dot, lengthSquared, normalize } from "../../math/vec3";
import { Group } from "./Group";
import { Joint } from "./Joint";

/** A group takes islands until it has this many bodies: enough to fill the lanes, and few enough to stay in cache. */
const GROUP_BODIES = 128;

/** An island is a tower if its centres spread this many times as far along gravity as across it. */
const SLENDERNESS = <f32>3;

/**
 * Contacts are as stiff as 1 / h², for substeps of h. A tower of n bodies and height H buckles under its own weight
 * (Greenhill) when g h² n⁴ / H nears 2, so it takes the substeps that keep that at this value, up to a multiple of its own.
 */
const SAFE_LOAD = <f32>0.4;
const MAX_TOWER_FACTOR = 4;

/** All but `parent` holds only at a root. */
@unmanaged
class IslandNode {
  /** Of its centres: across gravity, and along it in the fourth lane. */
  span: Bounds;
  /** How many of the links that made it were contacts. */
  contacts: i32;
  parent: i32;
  iterations: i32;
  bodyCount: i32;
  group: Group | null;

  @inline include(body: Body, down: Vec3): void {
    const height = dot(body.state.pose.position, down);
    const place = (body.state.pose.position - down * height).withW(height);
    this.span = this.span.union(Bounds.of(place, place));
    this.bodyCount++;
  }

  substeps(settings: StepSettings): i32 {
    const size = this.span.upper - this.span.lower;
    if (!(size.w() > SLENDERNESS * highest(size.xyz()).x())) return this.iterations;
    const count = <f32>(this.contacts + 1);
    const needed =
      settings.timeStep * count * count * sqrt(sqrt(lengthSquared(settings.gravity)) / (SAFE_LOAD * size.w()));
    return max(this.iterations, <i32>min(ceil(needed), <f32>(MAX_TOWER_FACTOR * this.iterations)));
  }
}

@unmanaged
export class Islands {
  /** The first holds all that touches a tuned dynamic body, and so must be solved along with those. */
  private groups: List<Group>;
  groupCount: i32;
  private nodes: Records<IslandNode>;
  /** By iterations: the group that still has room, and how many bodies it has been promised. */
  private openGroups: List<Group | null>;
  private openCounts: List<i32>;

  static create(): Islands {
    const islands = Memory.allocate<Islands>();
    islands.groups = newList<Group>();
    islands.nodes = newRecords<IslandNode>();
    islands.openGroups = newList<Group | null>();
    islands.openCounts = newList<i32>();
    return islands;
  }

  release(): void {
    for (let i = 0; i < this.groups.length; i++) this.groups[i].release();
    this.groups.release();
    this.nodes.release();
    this.openGroups.release();
    this.openCounts.release();
    Memory.release(this);
  }

  @inline group(index: i32): Group {
    return this.groups[index];
  }

  /**
   * Wakes the islands that hold a restless body, puts the others to sleep, and sorts what is awake into groups.
   *
   * @param bodies The dynamic ones that are not tuned, in the order of their ids.
   */
  build(bodies: List<Body>, pairs: Records<Pair>, joints: List<Joint>, settings: StepSettings): void {
    const down = normalize(settings.gravity);
    this.nodes.resize(bodies.length ? bodies[bodies.length - 1].node + 1 : 1);
    this.reset(BULLET_NODE);
    for (let i = 0; i < bodies.length; i++) this.reset(bodies[i].node);
    for (let i = 0; i < pairs.length; i++) if (pairs[i].manifold) this.unite(pairs[i].nodeA, pairs[i].nodeB, true);
    for (let i = 0; i < joints.length; i++) this.unite(joints[i].bodyA.node, joints[i].bodyB.node, false);

    for (let i = 0; i < bodies.length; i++) {
      const body = bodies[i];
      const island = this.islandOf(body);
      island.iterations = max(island.iterations, body.def.iterations ? body.def.iterations : settings.iterations);
      island.include(body, down);
    }
    this.groupCount = 0;
    this.openGroups.clear();
    this.nodes[BULLET_NODE].group = this.addGroup(this.nodes[BULLET_NODE].iterations);
    for (let i = 0; i < bodies.length; i++)
      if (bodies[i].wakeCounter > 0) this.giveGroup(this.islandOf(bodies[i]), settings);

    for (let i = 0; i < bodies.length; i++) {
      const body = bodies[i];
      const group = this.islandOf(body).group;
      if (!group) {
        body.sleep();
        continue;
      }
      body.disturb();
      group.bodies.push(body);
    }
    for (let i = 0; i < pairs.length; i++) {
      const pair = pairs[i];
      const manifold = pair.manifold;
      if (!manifold) continue;
      const group = this.groupOf(pair.nodeA, pair.nodeB);
      if (!group) continue;
      group.manifolds.push(manifold);
      if (min(pair.nodeA, pair.nodeB) == NO_NODE) group.noteMovers(manifold.bodyA, manifold.bodyB);
    }
    for (let i = 0; i < joints.length; i++) {
      const joint = joints[i];
      const group = this.groupOf(joint.bodyA.node, joint.bodyB.node);
      if (!group) continue;
      group.joints.push(joint);
      group.noteMovers(joint.bodyA, joint.bodyB);
    }
  }

  @inline private reset(index: i32): void {
    const node = this.nodes[index];
    node.parent = index;
    node.iterations = node.bodyCount = node.contacts = 0;
    node.span = Bounds.empty();
    node.group = null;
  }

  /** With path halving. */
  @inline private rootOf(index: i32): i32 {
    const nodes = this.nodes;
    while (nodes[index].parent != index) {
      nodes[index].parent = nodes[nodes[index].parent].parent;
      index = nodes[index].parent;
    }
    return index;
  }

  private islandOf(body: Body): IslandNode {
    return this.nodes[this.rootOf(body.node)];
  }

  /** The lower root wins, so the tuned node stays one. */
  private unite(a: i32, b: i32, isContact: bool): void {
    if (min(a, b) == NO_NODE) return;
    const rootA = this.rootOf(a);
    const rootB = this.rootOf(b);
    if (rootA == rootB) return;
    const joined = this.nodes[max(rootA, rootB)];
    joined.parent = min(rootA, rootB);
    this.nodes[joined.parent].contacts += joined.contacts + i32(isContact);
  }

  /** The group that is to solve a constraint between these nodes, of which one may be none. Null if they sleep. */
  private groupOf(a: i32, b: i32): Group | null {
    return this.nodes[this.rootOf(max(a, b))].group;
  }

  private giveGroup(island: IslandNode, settings: StepSettings): void {
    if (island.group) return;
    const kind = island.substeps(settings);
    if (kind >= this.openGroups.length || !this.openGroups[kind] || this.openCounts[kind] >= GROUP_BODIES) {
      this.openGroups.put(kind, this.addGroup(kind));
      this.openCounts.put(kind, 0);
    }
    island.group = this.openGroups[kind];
    this.openCounts[kind] += island.bodyCount;
  }

  private addGroup(iterations: i32): Group {
    if (this.groupCount == this.groups.length) this.groups.push(Group.create());
    const group = this.groups[this.groupCount++];
    group.clear(iterations);
    return group;
  }
}
