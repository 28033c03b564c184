import { Body } from "../../body/Body";
import { Manifold } from "./collision/Manifold";
import { List, newList } from "../../base/Buffer";
import { Memory } from "../../base/memory";
import { Joint } from "./Joint";

/** Awake islands that are solved together. */
@unmanaged
export class Group {
  iterations: i32;
  /** Its dynamic bodies, less any tuned ones. */
  bodies: List<Body>;
  /** The moving kinematic bodies that its constraints hold, some more than once. */
  movers: List<Body>;
  /** The first of each pair, until `addChained` is called. */
  manifolds: List<Manifold>;
  joints: List<Joint>;

  static create(): Group {
    const group = Memory.allocate<Group>();
    group.bodies = newList<Body>();
    group.movers = newList<Body>();
    group.manifolds = newList<Manifold>();
    group.joints = newList<Joint>();
    return group;
  }

  release(): void {
    this.bodies.release();
    this.movers.release();
    this.manifolds.release();
    this.joints.release();
    Memory.release(this);
  }

  @inline get isEmpty(): bool {
    return !(this.manifolds.length | this.joints.length | this.bodies.length);
  }

  clear(iterations: i32): void {
    this.iterations = iterations;
    this.bodies.clear();
    this.movers.clear();
    this.manifolds.clear();
    this.joints.clear();
  }

  /** Adds the further manifolds that pairs with a mesh have. */
  addChained(): void {
    for (let i = 0; i < this.manifolds.length; i++) {
      const next = this.manifolds[i].next;
      if (next) this.manifolds.push(next);
    }
  }

  @inline noteMovers(a: Body, b: Body): void {
    if (a.isMoving) this.movers.push(a);
    if (b.isMoving) this.movers.push(b);
  }
}
