// Nothing here is garbage-collected: every record is allocated and released by hand.
import { allocateChecked, freeChecked, reallocateChecked } from "./checkedHeap";

/** The spacing of the temporaries' addresses, which no memory backs: the dialect turns them into locals. */
const LARGEST_TEMPORARY_BYTES: usize = 512;

export class Memory {
  /** A value of a `@value` type, distinct for each place where this call ends up inlined. */
  @inline static temporary<T>(): T {
    if (offsetof<T>() > LARGEST_TEMPORARY_BYTES) ERROR("This type is too large for a temporary.");
    return changetype<T>(<usize>TEMPORARY_BASE + memory.data(1, 1) * LARGEST_TEMPORARY_BYTES);
  }

  /** Bytes from one record of an array to the next; records start on vector boundaries. */
  @inline static stride<T>(): usize {
    return isReference<T>() ? (offsetof<T>() + 15) & ~15 : sizeof<T>();
  }

  /** Allocates a record with all its bits zero. */
  @inline static allocate<T>(): T {
    return changetype<T>(zeroedBytes(Memory.stride<T>()));
  }

  @inline static release<T>(record: T): void {
    releaseBytes(changetype<usize>(record));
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

/** Allocates a block, which holds whatever the memory held before. */
export function allocateBytes(size: usize): usize {
  return CHECKED ? allocateChecked(size) : heap.alloc(size);
}

/** Resizes a block, which may move. */
export function reallocateBytes(address: usize, size: usize): usize {
  return CHECKED ? reallocateChecked(address, size) : heap.realloc(address, size);
}

export function zeroedBytes(size: usize): usize {
  const address = allocateBytes(size);
  memory.fill(address, 0, size);
  return address;
}

/** Frees a block. Address 0 is ignored. */
export function releaseBytes(address: usize): void {
  if (CHECKED) freeChecked(address);
  else heap.free(address);
}
