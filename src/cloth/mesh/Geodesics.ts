import TinyQueue from "tinyqueue";
import type { Graph } from "./Graph.js";
import { distance } from "./points.js";

/** For each point of a graph, the nearest of a growing set of sources along the edges, by Dijkstra's method. */
export class Geodesics {
  /** Each point's distance to its nearest source, and that source. They are infinite and −1 where none can be reached. */
  readonly distances: Float64Array;
  readonly sources: Int32Array;
  readonly #graph: Graph;

  constructor(graph: Graph, sources: readonly number[] = []) {
    this.#graph = graph;
    this.distances = new Float64Array(graph.adjacency.count).fill(Infinity);
    this.sources = new Int32Array(graph.adjacency.count).fill(-1);
    this.add(sources);
  }

  /** Adds sources. Points farther than `reach` from them are left as they are. */
  add(sources: readonly number[], reach = Infinity): void {
    const { distances } = this;
    const { adjacency, positions } = this.#graph;
    for (const source of sources) {
      distances[source] = 0;
      this.sources[source] = source;
    }
    const open = new TinyQueue(
      sources.map((point) => ({ point, length: 0 })),
      (a, b) => a.length - b.length,
    );
    for (let entry = open.pop(); entry; entry = open.pop()) {
      if (entry.length > distances[entry.point]) continue;
      for (const point of adjacency.of(entry.point)) {
        const length = entry.length + distance(positions, entry.point, point);
        if (length >= distances[point] || length > reach) continue;
        distances[point] = length;
        this.sources[point] = this.sources[entry.point];
        open.push({ point, length });
      }
    }
  }
}
