import type { MeshEditor } from "./MeshAdapter.js";

/** Another upload costs about as much as sending this many vertices that have not changed. */
const MAX_GAP = 1024;

/** The attributes that change from frame to frame. Each has three floats for a vertex. */
export type MovingAttribute = "position" | "normal";

/** Consecutive vertices of a mesh, which are uploaded together. */
export class Span {
  readonly start: number;
  /** The vertex after the last. */
  readonly end: number;
  /** The subarrays that were last uploaded, and the arrays that they are of. They are kept so that a frame allocates nothing. */
  readonly #views: Partial<Record<MovingAttribute, { whole: Float32Array; part: Float32Array }>> = {};

  constructor(start: number, end: number) {
    this.start = start;
    this.end = end;
  }

  /** Returns a few spans that hold these vertices, and little else. */
  static covering(vertices: Int32Array): Span[] {
    const sorted = vertices.slice().sort();
    const spans: Span[] = [];
    for (let first = 0, last = 0; last < sorted.length; last++) {
      if (sorted[last + 1] - sorted[last] <= MAX_GAP) continue;
      spans.push(new Span(sorted[first], sorted[last] + 1));
      first = last + 1;
    }
    return spans;
  }

  /** Uploads the span's part of an attribute, whose array is `whole`. */
  upload(editor: MeshEditor, name: MovingAttribute, whole: Float32Array): void {
    let view = this.#views[name];
    if (view?.whole !== whole) view = this.#views[name] = { whole, part: whole.subarray(3 * this.start, 3 * this.end) };
    editor.upload(name, view.part);
  }
}
