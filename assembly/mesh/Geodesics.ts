import { List } from "../base/Buffer";
import { scratch, scratchRecord } from "../base/scratch";
import { PriorityQueue } from "../base/PriorityQueue";
import { Groups } from "./Groups";
import { NONE } from "./HashChains";
import { Positions } from "./Positions";

/** For each point of a graph, the nearest of a growing set of sources along the edges, by Dijkstra's method. */
@unmanaged
export class Geodesics {
  /** Each point's distance to its nearest source, and that source. They are infinite and NONE where none is reached. */
  distances: List<f64>;
  nearest: List<i32>;
  private positions: Positions;
  private neighbours: Groups;
  private frontier: PriorityQueue;

  static create(positions: Positions, neighbours: Groups): Geodesics {
    const geodesics = scratchRecord<Geodesics>();
    geodesics.distances = scratch<List<f64>>();
    geodesics.distances.fill(neighbours.count, Infinity);
    geodesics.nearest = scratch<List<i32>>();
    geodesics.nearest.fill(neighbours.count, NONE);
    geodesics.positions = positions;
    geodesics.neighbours = neighbours;
    geodesics.frontier = scratch<PriorityQueue>();
    return geodesics;
  }

  /** Adds a source, by which `nearest` will hold this label. It counts from the next `spread` on. */
  add(point: i32, label: i32): void {
    this.arrive(point, 0, label);
  }

  /** Takes the new sources into account. Points farther than `reach` from them are left as they are. */
  spread(reach: f64): void {
    const frontier = this.frontier;
    while (frontier.length > 0) {
      const point = frontier.first.index;
      const distance = frontier.first.key;
      frontier.removeFirst();
      if (distance <= this.distances[point]) this.leave(point, distance, reach);
    }
  }

  private leave(point: i32, distance: f64, reach: f64): void {
    const neighbours = this.neighbours;
    for (let i = neighbours.start(point), end = neighbours.end(point); i < end; i++) {
      const next = neighbours[i];
      const known = this.distances[next];
      if (known <= distance) continue;
      const length = distance + this.positions.distance(point, next);
      if (length < known && length <= reach) this.arrive(next, length, this.nearest[point]);
    }
  }

  private arrive(point: i32, distance: f64, label: i32): void {
    this.distances[point] = distance;
    this.nearest[point] = label;
    this.frontier.push(point, distance);
  }
}

/** Fills each point's distance from the nearest of these points, and which that is. */
export function findGeodesics(
  positions: Positions,
  neighbours: Groups,
  sources: List<i32>,
  distances: List<f64>,
  nearest: List<i32>,
): void {
  const geodesics = Geodesics.create(positions, neighbours);
  for (let i = 0; i < sources.length; i++) geodesics.add(sources[i], sources[i]);
  geodesics.spread(Infinity);
  distances.copyFrom(geodesics.distances);
  nearest.copyFrom(geodesics.nearest);
}
