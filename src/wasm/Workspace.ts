import type { BufferPointer, KernelExports } from "./exports.generated.js";
import type { Kernel } from "./Kernel.js";
import { type Layout, PackedRecords, listOf } from "./Layout.js";

type Numbers = Uint8Array | Int32Array | Float32Array | Float64Array;

interface NumbersClass<Array extends Numbers> {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBuffer, address: number, length: number): Array;
}

/** A buffer in the kernel's scratch memory. It passes for any kind of list, so its elements must be the right ones. */
export type Scratch = number & { readonly pointsTo: never };

/**
 * Scratch memory in a kernel, for passes over whole meshes. Those run once, when scripts are still interpreted and the
 * kernel is tens of times as fast. Arrays are copied in and out, each once, so none may change while it is in use here.
 */
export class Workspace {
  readonly exports: KernelExports;
  readonly #kernel: Kernel;
  readonly #made = new Map<object, number>();

  private constructor(kernel: Kernel) {
    this.#kernel = kernel;
    this.exports = kernel.exports;
  }

  /** Does some work, and frees all that it has used in the kernel. */
  static use<Result>(kernel: Kernel, work: (space: Workspace) => Result): Result {
    const mark = kernel.exports.scratchTop();
    try {
      return work(new Workspace(kernel));
    } finally {
      kernel.exports.releaseScratchAbove(mark);
    }
  }

  /** Returns what stands for a script's object in the kernel, which is made when it is first asked for. */
  once<Pointer extends number>(key: object, make: () => Pointer): Pointer {
    if (!this.#made.has(key)) this.#made.set(key, make());
    return this.#made.get(key) as Pointer;
  }

  /** Returns an empty list, for a pass to fill. */
  list(): Scratch {
    return this.exports.scratchBuffer(0, 0) as Scratch;
  }

  /** Returns the kernel's copy of an array. */
  lend(array: Numbers): Scratch {
    return this.once(array, () => {
      const list = this.exports.scratchBuffer(array.length, array.BYTES_PER_ELEMENT) as Scratch;
      this.#viewOf(array.constructor as NumbersClass<Numbers>, list).set(array);
      return list;
    });
  }

  lendRecords<Record>(layout: Layout<Record>, records: readonly Record[] | PackedRecords<Record>): Scratch {
    return this.once(records, () => {
      const list = this.exports.scratchBuffer(records.length, layout.bytes);
      const source = records instanceof PackedRecords ? records : listOf(layout, records);
      source.write(this.#kernel.view, this.exports.bufferAddress(list));
      return list as Scratch;
    });
  }

  /** Returns a copy of a list that a pass has filled. */
  take<Array extends Numbers>(Class: NumbersClass<Array>, list: Scratch): Array {
    const array = this.#viewOf(Class, list).slice() as Array;
    this.#made.set(array, list);
    return array;
  }

  takeRecords<Record>(layout: Layout<Record>, list: Scratch): PackedRecords<Record> {
    const records = new PackedRecords(layout, this.#viewOf(Uint8Array, list, layout.bytes).slice());
    this.#made.set(records, list);
    return records;
  }

  /** Runs a pass that fills one list, and returns a copy of that. */
  collect<Array extends Numbers>(Class: NumbersClass<Array>, pass: (list: Scratch) => void): Array {
    const list = this.list();
    pass(list);
    return this.take(Class, list);
  }

  collectRecords<Record>(layout: Layout<Record>, pass: (list: Scratch) => void): PackedRecords<Record> {
    const list = this.list();
    pass(list);
    return this.takeRecords(layout, list);
  }

  #viewOf<Array extends Numbers>(Class: NumbersClass<Array>, list: BufferPointer, perElement = 1): Array {
    const { exports } = this;
    return new Class(exports.memory.buffer, exports.bufferAddress(list), perElement * exports.bufferLength(list));
  }
}
