/** One animated quantity: a bone's rotation, a bone's position or a morph's weight. */
@unmanaged
export class Track {
  keyCount: i32;
  /** Addresses of the keys' frame numbers (u32), values (f32) and curves (four bytes for each component eased). */
  frames: usize;
  values: usize;
  curves: usize;
  /** The bone that it moves. */
  target: i32;
  /** The last key at or before the present time, and the key that it eases into. */
  key: i32;
  nextKey: i32;

  /** Moves to a time, and returns how far that lies between the two keys. */
  seek(time: f64): f32 {
    const last = this.keyCount - 1;
    let key = this.key;
    if (time < this.frame(key) || (key < last && time >= this.frame(key + 1))) key = this.search(time);
    this.key = key;
    this.nextKey = min(key + 1, last);
    const start = this.frame(key);
    return key == last || time <= start ? 0 : <f32>((time - start) / (this.frame(key + 1) - start));
  }

  /** The vector that starts at this key's value, for values `size` floats long. */
  @inline value(key: i32, size: i32): v128 {
    return load<v128>(this.values + <usize>(key * size) * sizeof<f32>());
  }

  /** The address of the curves that lead to the next key, for keys with `count` curves. */
  @inline nextCurves(count: i32): usize {
    return this.curves + <usize>(this.nextKey * count) * sizeof<u32>();
  }

  @inline private frame(key: i32): f64 {
    return <f64>load<u32>(this.frames + <usize>key * sizeof<u32>());
  }

  private search(time: f64): i32 {
    let low = 0;
    let high = this.keyCount;
    // Playback mostly passes one key at a time.
    const following = this.key + 1;
    if (following < high && this.frame(following) <= time) {
      low = following;
      if (low + 1 < high && time < this.frame(low + 1)) return low;
    }
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (this.frame(middle) <= time) low = middle;
      else high = middle;
    }
    return low;
  }
}
