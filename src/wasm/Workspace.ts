import type { BufferPointer, KernelExports } from "./exports.generated.js";
import type { Kernel } from "./Kernel.js";
import { type Layout, PackedRecords, type RecordList, listOf } from "./Layout.js";

type Numbers = Uint8Array | Int32Array | Float32Array | Float64Array;

interface NumbersClass<Array extends Numbers> {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBuffer, address: number, length: number): Array;
}

/** A buffer in the kernel's scratch memory. It passes for any kind of list, so its elements must be the right ones. */
export type Scratch = number & { readonly pointsTo: never };

type Lendable = Numbers | PackedRecords<object>;

/** The arguments of one of the kernel's functions, where an array may stand for a list. */
type Lending<Given> = { [I in keyof Given]: Given[I] extends { pointsTo: string } ? Given[I] | Lendable : Given[I] };

type Passes = Omit<KernelExports, "memory">;

/**
 * Scratch memory in a kernel, for passes over whole meshes and rigs. Those run once, when scripts are still interpreted and the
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

  /** Runs a pass, and frees what that has made. A pass that makes something to keep is called through `exports`. */
  run<Name extends keyof Passes>(name: Name, ...given: Lending<Parameters<Passes[Name]>>): ReturnType<Passes[Name]> {
    const values = (given as unknown[]).map((value) =>
      typeof value === "object" ? this.lend(value as Lendable) : value,
    );
    const pass = this.exports[name] as (...values: unknown[]) => ReturnType<Passes[Name]>;
    const mark = this.exports.scratchTop();
    const result = pass(...values);
    this.exports.releaseScratchAbove(mark);
    return result;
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
  lend(array: Lendable): Scratch {
    return this.once(array, () => {
      if (array instanceof PackedRecords) return this.#copyIn(array, array.length, array.layout.bytes);
      const list = this.exports.scratchBuffer(array.length, array.BYTES_PER_ELEMENT) as Scratch;
      this.#viewOf(array.constructor as NumbersClass<Numbers>, list).set(array);
      return list;
    });
  }

  lendRecords<Record>(layout: Layout<Record>, records: readonly Record[]): Scratch {
    return this.once(records, () => this.#copyIn(listOf(layout, records), records.length, layout.bytes));
  }

  /** Returns the kernel's copy of records whose fields are all doubles. */
  lendRows(layout: Layout<object>, rows: Float64Array): Scratch {
    return this.once(rows, () => {
      const list = this.exports.scratchBuffer(rows.byteLength / layout.bytes, layout.bytes) as Scratch;
      new Float64Array(this.exports.memory.buffer, this.exports.bufferAddress(list), rows.length).set(rows);
      return list;
    });
  }

  /** Copies what a pass has changed in an array that was lent back into that array. */
  takeBack(array: Numbers): void {
    const address = this.exports.bufferAddress(this.#made.get(array) as Scratch);
    array.set(new (array.constructor as NumbersClass<Numbers>)(this.exports.memory.buffer, address, array.length));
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

  #copyIn(records: RecordList, count: number, stride: number): Scratch {
    const list = this.exports.scratchBuffer(count, stride) as Scratch;
    records.write(this.#kernel.view, this.exports.bufferAddress(list));
    return list;
  }

  #viewOf<Array extends Numbers>(Class: NumbersClass<Array>, list: BufferPointer, perElement = 1): Array {
    const { exports } = this;
    return new Class(exports.memory.buffer, exports.bufferAddress(list), perElement * exports.bufferLength(list));
  }
}
