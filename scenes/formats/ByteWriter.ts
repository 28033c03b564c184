const INITIAL_CAPACITY_BYTES = 4096;

/** Appends little-endian values to a buffer that grows as needed. */
export class ByteWriter {
  private buffer = new Uint8Array(INITIAL_CAPACITY_BYTES);
  private view = new DataView(this.buffer.buffer);
  private length = 0;

  u8(value: number | boolean): this {
    const at = this.reserve(1);
    this.view.setUint8(at, Number(value));
    return this;
  }

  u16(value: number): this {
    const at = this.reserve(2);
    this.view.setUint16(at, value, true);
    return this;
  }

  i32(value: number): this {
    const at = this.reserve(4);
    this.view.setInt32(at, value, true);
    return this;
  }

  f32(value: number): this {
    const at = this.reserve(4);
    this.view.setFloat32(at, value, true);
    return this;
  }

  floats(values: readonly number[]): this {
    for (const value of values) this.f32(value);
    return this;
  }

  /** Writes `values`, then zeros up to `width` bytes. */
  bytes(values: ArrayLike<number>, width: number = values.length): this {
    const at = this.reserve(width);
    this.buffer.set(values, at);
    return this;
  }

  /** Writes a 32-bit count, then each item. */
  list<T>(items: readonly T[] | undefined, write: (item: T, index: number) => void): this {
    this.i32(items?.length ?? 0);
    items?.forEach(write);
    return this;
  }

  /** The bytes written, in a buffer of exactly their length, so `.buffer` can go straight to a parser. */
  finish(): Uint8Array<ArrayBuffer> {
    return this.buffer.slice(0, this.length);
  }

  private reserve(byteCount: number): number {
    const at = this.length;
    this.length += byteCount;
    if (this.length > this.buffer.length) {
      const grown = new Uint8Array(2 * this.length);
      grown.set(this.buffer);
      this.buffer = grown;
      this.view = new DataView(grown.buffer);
    }
    return at;
  }
}
