// Memory for work that is done once, such as preparing a cloth. It is a stack: a script notes its top, has the work
// done, and frees all that lies above. See src/wasm/Workspace.ts.
import { Buffer, List, Records } from "./Buffer";
import { Memory } from "./memory";

@unmanaged
class ScratchBuffer extends Buffer {
  below: ScratchBuffer;

  setSize(length: i32, elementBytes: usize): void {
    this.setLength(length, elementBytes);
  }
}

let top = changetype<ScratchBuffer>(0);

export function scratchTop(): Buffer {
  return top;
}

export function releaseScratchAbove(mark: Buffer): void {
  while (changetype<usize>(top) != changetype<usize>(mark)) {
    const buffer = top;
    top = buffer.below;
    buffer.release();
  }
}

/** A buffer whose elements hold whatever the memory held before. */
export function scratchBuffer(length: i32, elementBytes: usize): Buffer {
  const buffer = Memory.allocate<ScratchBuffer>();
  buffer.below = top;
  top = buffer;
  buffer.setSize(length, elementBytes);
  return buffer;
}

export function bufferAddress(buffer: Buffer): usize {
  return buffer.data;
}

export function bufferLength(buffer: Buffer): i32 {
  return buffer.length;
}

/** An empty buffer of any class. */
export function scratch<Kind extends Buffer>(): Kind {
  return changetype<Kind>(scratchBuffer(0, 0));
}

/** A list of zeros. */
export function scratchList<T>(length: i32): List<T> {
  const list = scratch<List<T>>();
  list.zero(length);
  return list;
}

/** A record with all its bits zero. */
export function scratchRecord<T>(): T {
  return scratch<Records<T>>().appendZeroed();
}
