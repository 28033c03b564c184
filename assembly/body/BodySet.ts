import { List, newList } from "../base/Buffer";
import { Memory } from "../base/memory";
import { BodySim } from "./BodySim";
import { Collider } from "./Collider";

/** The bodies that one solver moves, and their colliders, each in the order of their ids. */
@unmanaged
export class BodySet {
  bodies: List<BodySim>;
  colliders: List<Collider>;

  static create(): BodySet {
    const set = Memory.allocate<BodySet>();
    set.bodies = newList<BodySim>();
    set.colliders = newList<Collider>();
    return set;
  }

  release(): void {
    this.bodies.release();
    this.colliders.release();
    Memory.release(this);
  }

  clear(): void {
    this.bodies.clear();
    this.colliders.clear();
  }
}
