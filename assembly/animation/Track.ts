/**
 * One animated quantity: a bone's rotation, a bone's position or a morph's weight. It keeps a copy of the two keys around
 * the present time, so that most frames read nothing else.
 */
@unmanaged
export class Track {
  /** The values at `key` and at the next key, in as many lanes as a value has. */
  from: v128;
  to: v128;
  /** The easing curves between them, one to a lane. */
  curve: v128;
  /** The frames of the two keys. After the last key, `end` is infinite. */
  private start: f64;
  private end: f64;
  /** The index of the bone or morph that the track moves. */
  target: i32;
  /** The last key at or before the present time, or else the first. */
  key: i32;
  keyCount: i32;
  /** The address of the keys' frame numbers (u32). */
  frames: usize;
  /** The address of the keys' values (f32), and the number of floats in each. */
  values: usize;
  valueSize: i32;
  /** The address of the keys' easing curves, of four bytes each, and the number of curves that a key has. */
  curves: usize;
  curveCount: i32;

  /** Finds the keys around a time in motion frames, and returns the fraction of the way from one to the other. */
  @inline seek(time: f64): f32 {
    if (!(time >= this.start && time < this.end)) this.copyKeysAt(time);
    return time > this.start ? <f32>((time - this.start) / (this.end - this.start)) : 0;
  }

  /** Loads the vector that starts at a key's value. */
  @inline value(key: i32): v128 {
    return load<v128>(this.values + <usize>(key * this.valueSize) * sizeof<f32>());
  }

  /** Drops the copy of the keys. */
  forget(): void {
    this.end = -Infinity;
  }

  private copyKeysAt(time: f64): void {
    const key = this.search(time);
    const next = min(key + 1, this.keyCount - 1);
    this.key = key;
    this.start = this.frame(key);
    this.end = next > key ? this.frame(next) : Infinity;
    this.from = this.value(key);
    this.to = this.value(next);
    if (this.curveCount > 0) this.curve = load<v128>(this.curves + <usize>(next * this.curveCount) * sizeof<u32>());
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
