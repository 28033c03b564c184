import { checkedImports } from "./checkedImports.js";
import type { KernelExports } from "./exports.generated.js";

/** Addresses count bytes; the views here count 32-bit words. */
export const WORD_BYTES = 4;

/** Floats from one vector or quaternion of an array to the next. */
export const VECTOR_WORDS = 4;
export const VECTOR_BYTES = VECTOR_WORDS * WORD_BYTES;

/** One instance of the WebAssembly module. Any call into it may grow its memory, so never keep a view of that. */
export class Kernel {
  readonly module: WebAssembly.Module;
  readonly exports: KernelExports;
  private floatView = new Float32Array(0);
  private wordView = new Int32Array(0);
  private dataView = new DataView(new ArrayBuffer(0));

  private constructor(module: WebAssembly.Module, instance: WebAssembly.Instance) {
    this.module = module;
    this.exports = instance.exports as unknown as KernelExports;
  }

  static async instantiate(module: WebAssembly.Module): Promise<Kernel> {
    const imports = checkedImports(() => kernel.exports.memory);
    const kernel: Kernel = new Kernel(module, await WebAssembly.instantiate(module, imports));
    return kernel;
  }

  /** Instantiates synchronously, which browsers may refuse on a page's own thread. */
  static instantiateAtOnce(module: WebAssembly.Module): Kernel {
    const imports = checkedImports(() => kernel.exports.memory);
    const kernel: Kernel = new Kernel(module, new WebAssembly.Instance(module, imports));
    return kernel;
  }

  get floats(): Float32Array {
    if (this.wordView.length === 0) this.renewViews();
    return this.floatView;
  }

  get words(): Int32Array {
    if (this.wordView.length === 0) this.renewViews();
    return this.wordView;
  }

  get view(): DataView {
    if (this.wordView.length === 0) this.renewViews();
    return this.dataView;
  }

  /** Fills a list of integers that `reserve` makes room for. */
  writeList(values: readonly number[], reserve: (count: number) => number): void {
    const address = reserve(values.length);
    this.words.set(values, address / WORD_BYTES);
  }

  /** Growth detaches the old buffer, which empties its views. */
  private renewViews(): void {
    const { buffer } = this.exports.memory;
    this.floatView = new Float32Array(buffer);
    this.wordView = new Int32Array(buffer);
    this.dataView = new DataView(buffer);
  }
}
