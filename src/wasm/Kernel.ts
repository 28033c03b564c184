import type { KernelExports } from "./exports.generated.js";

/** Addresses count bytes; the views here count 32-bit words. */
export const WORD_BYTES = 4;

/** Floats from one vector or quaternion of an array to the next. */
export const VECTOR_WORDS = 4;

/** One instance of the WebAssembly module. Any call into it may grow its memory, so never keep a view of that. */
export class Kernel {
  readonly exports: KernelExports;
  #floats = new Float32Array(0);
  #words = new Int32Array(0);

  private constructor(instance: WebAssembly.Instance) {
    this.exports = instance.exports as unknown as KernelExports;
  }

  static async instantiate(module: WebAssembly.Module): Promise<Kernel> {
    return new Kernel(await WebAssembly.instantiate(module));
  }

  get floats(): Float32Array {
    // Growth detaches the old buffer, which empties its views.
    if (this.#floats.length === 0) this.#floats = new Float32Array(this.exports.memory.buffer);
    return this.#floats;
  }

  get words(): Int32Array {
    if (this.#words.length === 0) this.#words = new Int32Array(this.exports.memory.buffer);
    return this.#words;
  }

  /** Fills a list of integers that `reserve` makes room for. */
  writeList(values: readonly number[], reserve: (count: number) => number): void {
    const address = reserve(values.length);
    this.words.set(values, address / WORD_BYTES);
  }
}
