// Groups constraints in fours that share no dynamic body, so that four lanes never write the same velocity.
// Greedy graph colouring finds independent sets. These are then laid end to end, and a batch is cut short only
// where the next constraint would clash with it.
import { Body } from "../bodies/Body";
import { List, Records, newList, newRecords } from "../core/Buffer";
import { Memory } from "../core/memory";

/** A body's colours are the bits of a u32. Constraints that find none free share one more, and may clash. */
const COLOURS = 33;

@unmanaged
class Edge {
  constraint: usize;
  a: Body;
  b: Body;
  colour: i32;
}

@unmanaged
export class Batcher {
  private edges: Records<Edge>;
  private byColour: List<Edge>;
  private colourStarts: List<i32>;

  static create(): Batcher {
    const batcher = Memory.allocate<Batcher>();
    batcher.edges = newRecords<Edge>();
    batcher.byColour = newList<Edge>();
    batcher.colourStarts = newList<i32>();
    return batcher;
  }

  release(): void {
    this.edges.release();
    this.byColour.release();
    this.colourStarts.release();
    Memory.release(this);
  }

  @inline add<Constraint>(constraint: Constraint, a: Body, b: Body): void {
    const edge = this.edges.append();
    edge.constraint = changetype<usize>(constraint);
    edge.a = a;
    edge.b = b;
    a.colours = b.colours = 0;
    a.lastBatch = b.lastBatch = -1;
  }

  /** Appends the constraints added so far to `lanes`, four to a batch, with `filler` in the lanes left over. */
  flush<Constraint>(lanes: List<Constraint>, filler: Constraint): void {
    this.sortByColour();
    for (let i = 0; i < this.byColour.length; i++) {
      const edge = this.byColour[i];
      const open = lanes.length >> 2;
      if (edge.a.lastBatch == open || edge.b.lastBatch == open) lanes.padToQuads(filler);
      const batch = lanes.length >> 2;
      edge.a.lastBatch = select(batch, -1, edge.a.isDynamic);
      edge.b.lastBatch = select(batch, -1, edge.b.isDynamic);
      lanes.push(changetype<Constraint>(edge.constraint));
    }
    lanes.padToQuads(filler);
    this.edges.clear();
  }

  private sortByColour(): void {
    const edges = this.edges;
    const starts = this.colourStarts;
    starts.zero(COLOURS + 1);
    for (let i = 0; i < edges.length; i++) {
      const edge = edges[i];
      const taken = edge.a.colours | edge.b.colours;
      const lowestFree = ~taken & (taken + 1);
      edge.a.colours |= select<u32>(lowestFree, 0, edge.a.isDynamic);
      edge.b.colours |= select<u32>(lowestFree, 0, edge.b.isDynamic);
      edge.colour = ctz(lowestFree);
      starts[edge.colour + 1] += 1;
    }
    for (let colour = 1; colour < COLOURS; colour++) starts[colour] += starts[colour - 1];
    this.byColour.resize(edges.length);
    for (let i = 0; i < edges.length; i++) {
      const edge = edges[i];
      this.byColour[starts[edge.colour]] = edge;
      starts[edge.colour] += 1;
    }
  }
}
