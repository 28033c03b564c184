// @cold-all
import { List, Records } from "../../base/Buffer";
import { scratch, scratchRecord } from "../../base/scratch";
import { Groups, Memberships } from "../../mesh/Groups";
import { BoneSearch } from "./BoneSearch";
import { Doubles } from "./Doubles";
import { BodyRow, JointRow, NO_BODY } from "./rows";

/** How a search has come to a body. */
@unmanaged
export class Step {
  /** The body that the search began at, or NO_BODY while it has not come here. */
  anchor: i32;
  /** The body before this one, or NO_BODY for one that the search began at. */
  parent: i32;
  /** The joint from the parent, and its place in the frame of each of the two. */
  joint: i32;
  inBody: usize;
  inParent: usize;

  @inline get arm(): Doubles {
    return changetype<Doubles>(this.inBody);
  }

  @inline get armInParent(): Doubles {
    return changetype<Doubles>(this.inParent);
  }
}

/** Breadth-first searches along a rig's joints, in scratch memory. Of two ways that are as short, the earlier joint's wins. */
@unmanaged
export class JointGraph {
  bodies: Records<BodyRow>;
  joints: Records<JointRow>;
  /** One for each body. */
  steps: Records<Step>;
  /** The bodies that the last search came to, in that order. */
  reached: List<i32>;
  /** How many of those follow their bones. They come first. */
  anchorCount: i32;
  private jointsOf: Groups;

  /** @param order The joints' indices, in the order of solving. */
  static of(bodies: Records<BodyRow>, joints: Records<JointRow>, order: List<i32>): JointGraph {
    const graph = scratchRecord<JointGraph>();
    const ends = scratch<Memberships>();
    for (let i = 0; i < 2 * order.length; i++) {
      const joint = order[i >> 1];
      ends.add(i32(i & 1 ? joints[joint].b : joints[joint].a), joint);
    }
    graph.bodies = bodies;
    graph.joints = joints;
    graph.jointsOf = Groups.of(bodies.length, ends);
    graph.steps = scratch<Records<Step>>();
    graph.steps.resize(bodies.length);
    graph.reached = scratch<List<i32>>();
    graph.reached.resize(bodies.length);
    return graph;
  }

  /**
   * Searches from the bodies that follow their bones. Parents are reached before their children.
   *
   * @param needsMass Whether to stop at bodies without mass, from which nothing hangs.
   */
  search(needsMass: bool): void {
    this.reached.clear();
    for (let body = 0; body < this.bodies.length; body++) {
      this.steps[body].anchor = NO_BODY;
      if (this.bodies[body].followsBone) this.reach(body, body, NO_BODY);
    }
    this.anchorCount = this.reached.length;
    this.spread(0, needsMass);
  }

  /**
   * Gives each body its anchor: the body that follows a bone and is fewest joints away, with which it is teleported.
   * Without such a path it is the nearest one up the skeleton, or any, or NO_BODY.
   */
  findAnchors(parents: List<i32>): void {
    this.search(false);
    if (this.anchorCount == 0) return;
    const anchors = BoneSearch.of(parents, this.reached[0]);
    for (let i = 0; i < this.anchorCount; i++) anchors.mark(i32(this.bodies[this.reached[i]].bone), this.reached[i]);
    for (let body = 0; body < this.bodies.length; body++) {
      if (this.steps[body].anchor != NO_BODY) continue;
      this.reach(body, anchors.findMark(i32(this.bodies[body].bone)), NO_BODY);
      this.spread(this.reached.length - 1, false);
    }
  }

  private spread(from: i32, needsMass: bool): void {
    for (; from < this.reached.length; from++) {
      const parent = this.reached[from];
      for (let i = this.jointsOf.start(parent); i < this.jointsOf.end(parent); i++) {
        const joint = this.joints[this.jointsOf[i]];
        const isB = i32(joint.a) == parent;
        const body = i32(isB ? joint.b : joint.a);
        const step = this.steps[body];
        if (step.anchor != NO_BODY || (needsMass && !this.bodies[body].mass)) continue;
        this.reach(body, this.steps[parent].anchor, parent);
        const inA = changetype<usize>(joint.positionA);
        const inB = changetype<usize>(joint.positionB);
        step.joint = this.jointsOf[i];
        step.inBody = isB ? inB : inA;
        step.inParent = isB ? inA : inB;
      }
    }
  }

  /** A body is reached only once, so the list has room. */
  private reach(body: i32, anchor: i32, parent: i32): void {
    this.steps[body].anchor = anchor;
    this.steps[body].parent = parent;
    this.reached.length++;
    this.reached[this.reached.length - 1] = body;
  }
}
