// Nothing here is garbage-collected: every record is allocated and released by hand.

/** Temporaries live at addresses that no memory backs; toolchain/promoteTemporaries.ts turns them into locals. */
const TEMPORARY_BASE: usize = 0x7a000000;
const LARGEST_TEMPORARY_BYTES: usize = 512;

export class Memory {
  /** A value of a `@value` type, distinct for each place where this call ends up inlined. */
  @inline static temporary<T>(): T {
    return changetype<T>(TEMPORARY_BASE + memory.data(1, 1) * LARGEST_TEMPORARY_BYTES);
  }

  /** Bytes from one record of an array to the next; records start on vector boundaries. */
  @inline static stride<T>(): usize {
    return isReference<T>() ? (offsetof<T>() + 15) & ~15 : sizeof<T>();
  }

  /** A record with all bits zero. */
  @inline static allocate<T>(): T {
    return changetype<T>(zeroedBytes(Memory.stride<T>()));
  }

  @inline static release<T>(record: T): void {
    heap.free(changetype<usize>(record));
  }

  @inline static copy<T>(target: T, source: T): void {
    for (let at: usize = 0; at < Memory.stride<T>(); at += sizeof<v128>()) {
      store<v128>(changetype<usize>(target) + at, load<v128>(changetype<usize>(source) + at));
    }
  }

  /** The record `index` places after `first`. */
  @inline static after<T>(first: T, index: i32): T {
    return changetype<T>(changetype<usize>(first) + <usize>index * Memory.stride<T>());
  }
}

export function zeroedBytes(size: usize): usize {
  const address = heap.alloc(size);
  memory.fill(address, 0, size);
  return address;
}

export function releaseBytes(address: usize): void {
  heap.free(address);
}
