/** Remembers a subarray, so that asking for the same one frame after frame allocates nothing. */
export class Span<Array extends Int32Array | Float32Array> {
  #whole: Array | undefined;
  #start = 0;
  #part: Array | undefined;

  of(whole: Array, start: number, length: number): Array {
    if (whole !== this.#whole || start !== this.#start || length !== this.#part?.length) {
      this.#whole = whole;
      this.#start = start;
      this.#part = whole.subarray(start, start + length) as Array;
    }
    return this.#part;
  }
}
