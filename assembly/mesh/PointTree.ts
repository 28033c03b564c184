import { List, Records } from "../base/Buffer";
import { scratch, scratchList, scratchRecord } from "../base/scratch";
import { Bounds } from "../math/Bounds";
import { splat } from "../math/floats";
import { Mat4 } from "../math/Mat4";
import { Vec3, Vec4, largestAxis } from "../math/vec3";
import { Positions } from "./Positions";

/** A node with no more points than this is a leaf. */
const LEAF_SIZE = 24;

const ALL_LANES = 0b1111;

@unmanaged
class Node {
  center: Vec3;
  half: Vec3;
  /** A leaf's range of the tree's points. Any other node's is empty. */
  start: i32;
  end: i32;
  /** Nodes lie in depth-first order, and this is the first that is not below this one. */
  skip: i32;
}

/** A k-d tree that finds the points in a convex region, however thin and askew that is. */
@unmanaged
export class PointTree {
  /** The result of the last search. */
  found: List<i32>;
  private nodes: Records<Node>;
  /** The points' positions and indices, leaf by leaf. */
  private points: List<Vec3>;
  private indices: List<i32>;

  static create(positions: Positions): PointTree {
    const tree = scratchRecord<PointTree>();
    tree.found = scratch<List<i32>>();
    tree.nodes = scratch<Records<Node>>();
    tree.points = scratchList<Vec3>(positions.count);
    tree.indices = scratchList<i32>(positions.count);
    for (let i = 0; i < positions.count; i++) {
      tree.points[i] = positions.at(i);
      tree.indices[i] = i;
    }
    if (positions.count > 0) tree.addNode(0, positions.count);
    return tree;
  }

  /** Finds the points between four pairs of planes: those that `map` takes to within the bounds, in every lane. */
  search(map: Mat4, lower: Vec4, upper: Vec4): void {
    const nodes = this.nodes;
    const points = this.points;
    const indices = this.indices;
    const found = this.found;
    found.resize(points.length);
    let count = 0;
    for (let index = 0; index < nodes.length;) {
      const node = nodes[index];
      const middle = map.point(node.center);
      const reach = map.extents(node.half);
      if (((middle + reach >= lower) & (middle - reach <= upper)).bits() != ALL_LANES) {
        index = node.skip;
        continue;
      }
      for (let i = node.start, end = node.end; i < end; i++) {
        const image = map.point(points[i]);
        // Each point is written, and kept or not, since a branch here could not be predicted.
        found[count] = indices[i];
        count += i32(((image >= lower) & (image <= upper)).bits() == ALL_LANES);
      }
      index++;
    }
    found.resize(count);
  }

  /** Adds the node of a range of points, and those below it, which halve its longest side. */
  private addNode(start: i32, end: i32): void {
    const bounds = Bounds.empty();
    for (let i = start; i < end; i++) bounds.include(this.points[i]);
    const index = this.nodes.length;
    const node = this.nodes.appendZeroed();
    node.center = bounds.center();
    node.half = (bounds.upper - bounds.lower) * splat(0.5);
    const middle = end - start > LEAF_SIZE ? this.partition(start, end, node.center, largestAxis(node.half)) : start;
    if (start < middle && middle < end) {
      this.addNode(start, middle);
      this.addNode(middle, end);
    } else {
      node.start = start;
      node.end = end;
    }
    this.nodes[index].skip = this.nodes.length;
  }

  /** Moves the points that lie below `pivot` along an axis to the front, and returns where the others begin. */
  private partition(start: i32, end: i32, pivot: Vec3, axis: i32): i32 {
    const points = this.points;
    const indices = this.indices;
    for (let i = start; i < end; i++) {
      const point = points[i];
      const index = indices[i];
      if (!((point < pivot).bits() & (1 << axis))) continue;
      points[i] = points[start];
      indices[i] = indices[start];
      points[start] = point;
      indices[start] = index;
      start++;
    }
    return start;
  }
}
