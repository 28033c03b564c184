/** Enough for the few lengths that a steady frame's commands come in, as with one step, two or none. */
const KEPT_PARTS = 8;

/** Remembers subarrays that start at one place, so that asking for the same ones frame after frame allocates nothing. */
export class Span<Array extends Int32Array | Float32Array> {
  private whole: Array | undefined;
  private start = 0;
  private readonly parts: Array[] = [];
  /** The index of the part that is replaced next. */
  private oldest = 0;

  of(whole: Array, start: number, length: number): Array {
    const parts = this.parts;
    if (whole !== this.whole || start !== this.start) {
      this.whole = whole;
      this.start = start;
      this.oldest = parts.length = 0;
    }
    for (let i = 0; i < parts.length; i++) if (parts[i].length === length) return parts[i];
    const part = whole.subarray(start, start + length) as Array;
    parts[this.oldest] = part;
    this.oldest = (this.oldest + 1) % KEPT_PARTS;
    return part;
  }
}
