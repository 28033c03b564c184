/** The fraction of the golden ratio in 32 bits: a counter that adds it visits every value, well spread. */
const STRIDE = 0x9e3779b9 | 0;

/** Seeded numbers: a counter, mixed by MurmurHash3's finaliser. */
export class Random {
  /** Setting it to a value that it has had repeats the numbers that followed. */
  state: number;

  constructor(seed: number) {
    this.state = seed | 0;
  }

  /** Returns the next number, evenly spread from `least` up to but not including `most`. */
  between(least: number, most: number): number {
    let bits = (this.state = (this.state + STRIDE) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return least + ((most - least) * ((bits ^ (bits >>> 16)) >>> 0)) / 2 ** 32;
  }
}
