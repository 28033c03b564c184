import { Memory, allocateBytes, reallocateBytes, releaseBytes } from "./memory";

/** Storage doubles up to this size, and then grows by this or a quarter: a kernel's memory never shrinks from its peak. */
const MAX_DOUBLED_BYTES: usize = 64 * 1024;

/** Growable storage that counts its elements. Growth moves the data, so hold indices into it, not addresses. */
@unmanaged
export class Buffer {
  data: usize;
  length: i32;
  private capacityBytes: usize;

  clear(): void {
    this.length = 0;
  }

  release(): void {
    releaseBytes(this.data);
    Memory.release(this);
  }

  /** Whether `count` elements from `index` on are all in the list. */
  protected holds(index: i32, count: i32): bool {
    return index >= 0 && index <= this.length - count;
  }

  /** Resizes the list. New elements hold whatever the memory held before. */
  @inline protected setLength(length: i32, elementBytes: usize): void {
    assert(length >= 0, "A list cannot have a negative length.");
    const bytes = <usize>length * elementBytes;
    if (bytes > this.capacityBytes) this.grow(bytes);
    this.length = length;
  }

  /** Gives back the memory beyond this many bytes, which must hold all the elements. */
  protected shrinkTo(bytes: usize): void {
    if (!this.data) return;
    this.capacityBytes = bytes;
    this.data = reallocateBytes(this.data, bytes);
  }

  private grow(bytes: usize): void {
    const step = max(min(this.capacityBytes, MAX_DOUBLED_BYTES), this.capacityBytes >> 2);
    this.capacityBytes = max(bytes, this.capacityBytes + step);
    this.data = this.data ? reallocateBytes(this.data, this.capacityBytes) : allocateBytes(this.capacityBytes);
  }
}

/** A list of numbers, vectors or pointers. */
@unmanaged
export class List<T> extends Buffer {
  @inline @operator("[]") get(index: i32): T {
    assert(this.holds(index, 1), "The index is outside the list.");
    return load<T>(this.data + <usize>index * sizeof<T>());
  }

  @inline @operator("[]=") set(index: i32, value: T): void {
    assert(this.holds(index, 1), "The index is outside the list.");
    store<T>(this.data + <usize>index * sizeof<T>(), value);
  }

  /** The element at an index, or zero or null if the index is outside the list. */
  @inline find(index: i32): T {
    return <u32>index < <u32>this.length ? this[index] : changetype<T>(0);
  }

  @inline resize(length: i32): void {
    this.setLength(length, sizeof<T>());
  }

  @inline push(value: T): void {
    const index = this.length;
    this.resize(index + 1);
    this[index] = value;
  }

  /** Takes the last element off the list. */
  @inline pop(): T {
    const last = this[this.length - 1];
    this.length--;
    return last;
  }

  /** Resizes the list and sets all its bits to zero. */
  zero(length: i32): void {
    this.resize(length);
    memory.fill(this.data, 0, <usize>length * sizeof<T>());
  }

  /** Resizes the list and sets all its elements to one value. */
  fill(length: i32, value: T): void {
    this.resize(length);
    for (let i = 0; i < length; i++) this[i] = value;
  }

  copyFrom(source: List<T>): void {
    this.resize(source.length);
    memory.copy(this.data, source.data, <usize>source.length * sizeof<T>());
  }

  /** Sets an element that may lie past the end; the gap is filled with zeros. */
  put(index: i32, value: T): void {
    const known = this.length;
    if (index >= known) {
      this.resize(index + 1);
      memory.fill(this.data + <usize>known * sizeof<T>(), 0, <usize>(index - known) * sizeof<T>());
    }
    this[index] = value;
  }

  /** The four 32-bit elements from `index` on, as the lanes of a vector. */
  @inline lanes(index: i32): v128 {
    assert(this.holds(index, 4), "The index is outside the list.");
    return load<v128>(this.data + <usize>index * sizeof<T>());
  }

  @inline setLanes(index: i32, lanes: v128): void {
    assert(this.holds(index, 4), "The index is outside the list.");
    store<v128>(this.data + <usize>index * sizeof<T>(), lanes);
  }

  /** The four pointers from `index` on, seen as a record that holds four. */
  @inline quad<Quad>(index: i32): Quad {
    assert(this.holds(index, 4), "The index is outside the list.");
    return changetype<Quad>(this.data + <usize>index * sizeof<T>());
  }

  /** Repeats `filler` until the length is a multiple of four. */
  padToQuads(filler: T): void {
    while (this.length & 3) this.push(filler);
  }
}

/** A list of records that lie side by side. */
@unmanaged
export class Records<T> extends Buffer {
  @inline @operator("[]") get(index: i32): T {
    assert(this.holds(index, 1), "The index is outside the list.");
    return Memory.after(changetype<T>(this.data), index);
  }

  /** The first record, for a loop that steps by address. It equals `end` if the list is empty. */
  @inline get first(): T {
    return changetype<T>(this.data);
  }

  /** The address after the last record, at which such a loop stops. Nothing may be read there. */
  @inline get end(): T {
    return Memory.after(this.first, this.length);
  }

  @inline resize(length: i32): void {
    this.setLength(length, Memory.stride<T>());
  }

  /** Adds a record whose fields the caller must all set. */
  @inline append(): T {
    const index = this.length;
    this.resize(index + 1);
    return this[index];
  }

  /** Removes a record by moving the last one into its place. */
  @inline swapRemove(index: i32): void {
    Memory.copy(this[index], this[this.length - 1]);
    this.length--;
  }

  appendZeroed(): T {
    const record = this.append();
    memory.fill(changetype<usize>(record), 0, Memory.stride<T>());
    return record;
  }

  copyFrom(source: Records<T>): void {
    this.resize(source.length);
    memory.copy(this.data, source.data, <usize>source.length * Memory.stride<T>());
  }
}

export function newList<T>(): List<T> {
  return Memory.allocate<List<T>>();
}

export function zeroedList<T>(length: i32): List<T> {
  const list = newList<T>();
  list.zero(length);
  return list;
}

export function newRecords<T>(): Records<T> {
  return Memory.allocate<Records<T>>();
}

export function zeroedRecords<T>(count: i32): Records<T> {
  const records = newRecords<T>();
  records.resize(count);
  memory.fill(records.data, 0, <usize>count * Memory.stride<T>());
  return records;
}
