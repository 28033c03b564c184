import { distance } from "./points.js";

export interface Edge {
  readonly a: number;
  readonly b: number;
  readonly length: number;
  /** The third corner of each triangle that has this edge: one on a border, two inside, more where sheets meet. */
  readonly wings: number[];
}

/** A triangle mesh in which no two points coincide and no face is there twice, with its edges. */
export class Sheet {
  readonly positions: Float32Array;
  readonly triangles: Uint32Array;
  readonly edges: readonly Edge[];
  readonly neighbours: readonly (readonly number[])[];

  /** Triangles that repeat a corner, or another triangle in either direction, are dropped. */
  constructor(positions: Float32Array, corners: ArrayLike<number>) {
    const count = positions.length / 3;
    const edges = new Map<number, Edge>();
    const neighbours = Array.from({ length: count }, (): number[] => []);
    const keyOf = (a: number, b: number): number => Math.min(a, b) * count + Math.max(a, b);
    const addWing = (a: number, b: number, wing: number): void => {
      const known = edges.get(keyOf(a, b));
      if (known) return void known.wings.push(wing);
      edges.set(keyOf(a, b), { a, b, length: distance(positions, a, b), wings: [wing] });
      neighbours[a].push(b);
      neighbours[b].push(a);
    };

    const triangles = [];
    for (let i = 0; i < corners.length; i += 3) {
      const [a, b, c] = [corners[i], corners[i + 1], corners[i + 2]];
      if (a === b || b === c || c === a || edges.get(keyOf(a, b))?.wings.includes(c)) continue;
      triangles.push(a, b, c);
      addWing(a, b, c);
      addWing(b, c, a);
      addWing(c, a, b);
    }
    this.positions = positions;
    this.triangles = Uint32Array.from(triangles);
    this.edges = [...edges.values()];
    this.neighbours = neighbours;
  }

  get pointCount(): number {
    return this.neighbours.length;
  }
}
