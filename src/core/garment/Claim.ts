import type { Box, MeshEditor } from "./MeshAdapter.js";
import { type MovingAttribute, Span } from "./Span.js";

/** The vertices of one mesh that one garment draws. */
export class Claim {
  readonly vertices: Int32Array;
  /** Holds every triangle that has one of the vertices, as of the last `measure`. */
  readonly box: Box = Float64Array.of(Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity);
  readonly #spans: readonly Span[];
  /** The longest edge (model units) from one of the vertices to one that stays skinned, such as a pin. */
  readonly #reach: number;

  constructor(vertices: Int32Array, reach: number) {
    this.vertices = vertices;
    this.#spans = Span.covering(vertices);
    this.#reach = reach;
  }

  /** Takes three floats for each vertex from `source`, beginning at `start`, and uploads them if any has changed. */
  write(editor: MeshEditor, name: MovingAttribute, source: Float32Array, start: number): void {
    const live = editor.attribute(name);
    if (live.length === 0 || !scatter(source, start, this.vertices, live)) return;
    for (let i = 0; i < this.#spans.length; i++) this.#spans[i].upload(editor, name, live);
  }

  /** Fits `box` to the vertices' positions, which are in `source` from `start` on. */
  measure(source: Float32Array, start: number): void {
    const { box } = this;
    const end = start + 3 * this.vertices.length;
    for (let axis = 0; axis < 3; axis++) {
      let least = Infinity;
      let most = -Infinity;
      for (let i = start + axis; i < end; i += 3) {
        const value = source[i];
        if (value < least) least = value;
        if (value > most) most = value;
      }
      box[axis] = least - this.#reach;
      box[3 + axis] = most + this.#reach;
    }
  }
}

/** Copies consecutive points to the places of these vertices, and returns whether any was not there already. */
function scatter(source: Float32Array, start: number, vertices: Int32Array, target: Float32Array): boolean {
  const count = vertices.length;
  let i = 0;
  for (; i < count; i++) {
    const from = start + 3 * i;
    const to = 3 * vertices[i];
    if (target[to] !== source[from] || target[to + 1] !== source[from + 1] || target[to + 2] !== source[from + 2])
      break;
  }
  if (i === count) return false;
  for (; i < count; i++) {
    const from = start + 3 * i;
    const to = 3 * vertices[i];
    target[to] = source[from];
    target[to + 1] = source[from + 1];
    target[to + 2] = source[from + 2];
  }
  return true;
}
