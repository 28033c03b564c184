import { BodySim } from "../../../body/BodySim";
import { List, Records, newList, newRecords } from "../../../base/Buffer";
import { Memory } from "../../../base/memory";

@unmanaged
class FilterLink {
  other: BodySim;
  /** One more than the index of the next link in the same list, or zero at its end. */
  next: i32;
}

/** The pairs of bodies that a joint keeps from colliding. Each pair is listed under the body with the higher id. */
@unmanaged
export class JointFilter {
  /** For each body id, one more than the index of its first link, or zero. */
  private firsts: List<i32>;
  private links: Records<FilterLink>;

  static create(): JointFilter {
    const filter = Memory.allocate<JointFilter>();
    filter.firsts = newList<i32>();
    filter.links = newRecords<FilterLink>();
    return filter;
  }

  release(): void {
    this.firsts.release();
    this.links.release();
    Memory.release(this);
  }

  clear(): void {
    this.firsts.clear();
    this.links.clear();
  }

  add(a: BodySim, b: BodySim): void {
    const id = max(a.id, b.id);
    const link = this.links.append();
    link.other = a.id < b.id ? a : b;
    link.next = this.firsts.find(id);
    this.firsts.put(id, this.links.length);
  }

  has(a: BodySim, b: BodySim): bool {
    const other = a.id < b.id ? a : b;
    let link = this.firsts.find(max(a.id, b.id));
    while (link && this.links[link - 1].other != other) link = this.links[link - 1].next;
    return link != 0;
  }
}
