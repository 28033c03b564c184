import { List } from "../base/Buffer";
import { scratch } from "../base/scratch";

/** Numbers that are to be sorted into groups. */
@unmanaged
export class Memberships extends List<i32> {
  @inline add(group: i32, member: i32): void {
    const end = this.length;
    this.resize(end + 2);
    this[end] = group;
    this[end + 1] = member;
  }
}

/**
 * Lists of numbers, such as each point's neighbours, as compressed sparse rows. The one list holds where in it each
 * group starts, then where the last ends, and then the members. src/cloth/mesh/Groups.ts reads the same layout.
 */
@unmanaged
export class Groups extends List<i32> {
  static of(count: i32, memberships: Memberships): Groups {
    const groups = scratch<Groups>();
    groups.collect(count, memberships);
    return groups;
  }

  @inline get count(): i32 {
    return this[0] - 1;
  }

  @inline start(group: i32): i32 {
    return this[group];
  }

  @inline end(group: i32): i32 {
    return this[group + 1];
  }

  @inline size(group: i32): i32 {
    return this.end(group) - this.start(group);
  }

  has(group: i32, member: i32): bool {
    for (let i = this.start(group); i < this.end(group); i++) if (this[i] == member) return true;
    return false;
  }

  /** Fills the groups by a counting sort, which keeps the members of each in the order of their adding. */
  collect(count: i32, memberships: Memberships): void {
    this.zero(count + 1 + memberships.length / 2);
    this[0] = count + 1;
    for (let i = 0; i < memberships.length; i += 2) this[memberships[i]] += 1;
    for (let group = 1; group <= count; group++) this[group] += this[group - 1];
    for (let i = memberships.length - 2; i >= 0; i -= 2) {
      const place = this[memberships[i]] - 1;
      this[memberships[i]] = place;
      this[place] = memberships[i + 1];
    }
  }
}
