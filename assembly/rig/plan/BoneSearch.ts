// @cold-all
import { List } from "../../base/Buffer";
import { scratchList, scratchRecord } from "../../base/scratch";

/** Finds the nearest marked bone up a skeleton, in scratch memory. All its searches together take linear time. */
@unmanaged
export class BoneSearch {
  private parents: List<i32>;
  /** One more than each bone's mark, or 0 while it has none. NO_BONE, which is −1, comes first. */
  private marks: List<i32>;

  /** @param top The mark of NO_BONE, which is above every root. */
  static of(parents: List<i32>, top: i32): BoneSearch {
    const search = scratchRecord<BoneSearch>();
    search.parents = parents;
    search.marks = scratchList<i32>(parents.length + 1);
    search.marks[0] = top + 1;
    return search;
  }

  /** Marks are not negative, and must all be set before the first search. */
  @inline mark(bone: i32, mark: i32): void {
    this.marks[bone + 1] = mark + 1;
  }

  /** Returns the mark of this bone, or else of the nearest above it that has one. */
  findMark(bone: i32): i32 {
    let above = bone;
    while (!this.marks[above + 1]) above = this.parents[above];
    const found = this.marks[above + 1];
    for (; bone != above; bone = this.parents[bone]) this.marks[bone + 1] = found;
    return found - 1;
  }
}
