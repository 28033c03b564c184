/** Returns the last key at or before a time, or the first if there is none. */
export function lastKeyAt(frames: Uint32Array, time: number): number {
  let low = 0;
  for (let high = frames.length; high - low > 1;) {
    const middle = (low + high) >> 1;
    if (frames[middle] <= time) low = middle;
    else high = middle;
  }
  return low;
}
