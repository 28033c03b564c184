/** One animated quantity: a bone's rotation, a bone's position or a morph's weight. */
@unmanaged
export class Track {
  keyCount: i32;
  /** The address of the keys' frame numbers (u32). */
  frames: usize;
  /** The address of the keys' values (f32). */
  values: usize;
  /** The address of the keys' easing curves: four bytes for each component that is eased. */
  curves: usize;
  /** The index of the bone or morph that the track moves. */
  target: i32;
  /** The last key at or before the present time. */
  key: i32;
  /** The key after `key`, or `key` itself at the end of the track. */
  nextKey: i32;

  /** Finds the keys around a time in motion frames, and returns the fraction of the way from one to the other. */
  seek(time: f64): f32 {
    const last = this.keyCount - 1;
    let key = this.key;
    if (time < this.frame(key) || (key < last && time >= this.frame(key + 1))) key = this.search(time);
    this.key = key;
    this.nextKey = min(key + 1, last);
    const start = this.frame(key);
    return key == last || time <= start ? 0 : <f32>((time - start) / (this.frame(key + 1) - start));
  }

  /** Loads the vector that starts at a key's value, where each value is `size` floats long. */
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

  /** The last key at or before a time, by binary search. */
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
