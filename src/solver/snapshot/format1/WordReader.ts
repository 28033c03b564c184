import type { Transform, Vec3 } from "../../../support/tuples.js";

/** The words of a pose in format 1: a position and a quaternion. */
export const POSE_WORDS = 7;

/** The words of four vectors in format 1: their x's, their y's, and their z's. */
export const QUAD_WORDS = 12;

/** Reads a block of format 1 from its start. Every method throws if the block is too short for it. */
export class WordReader {
  readonly #words: Int32Array;
  readonly #floats: Float32Array;
  #at = 0;

  constructor(words: Int32Array | undefined) {
    if (!words) throw new RangeError("a block is missing");
    this.#words = words;
    this.#floats = new Float32Array(words.buffer, words.byteOffset, words.length);
  }

  get isAtEnd(): boolean {
    return this.#at === this.#words.length;
  }

  /** Passes over this many words, and returns the place of the first. */
  skip(count: number): number {
    if (!(count >= 0 && this.#at + count <= this.#words.length)) throw new RangeError("a block is cut short");
    return (this.#at += count) - count;
  }

  int(): number {
    return this.#words[this.skip(1)];
  }

  flag(): boolean {
    return this.int() !== 0;
  }

  float(): number {
    return this.#floats[this.skip(1)];
  }

  double(): number {
    return new Float64Array(Int32Array.of(this.int(), this.int()).buffer)[0];
  }

  vector(): Vec3 {
    return [this.float(), this.float(), this.float()];
  }

  pose(): Transform {
    return { position: this.vector(), rotation: [...this.vector(), this.float()] };
  }

  velocity(): { linear: Vec3; angular: Vec3 } {
    return { linear: this.vector(), angular: this.vector() };
  }

  /** Reads four vectors, and returns x, y and z of one after the other. */
  quad(): number[] {
    const start = this.skip(QUAD_WORDS);
    return Array.from({ length: QUAD_WORDS }, (_, i) => this.#floats[start + 4 * (i % 3) + Math.floor(i / 3)]);
  }

  /** Throws unless all the words have been read. */
  finish(): void {
    if (!this.isAtEnd) throw new RangeError("a block is too long");
  }
}
