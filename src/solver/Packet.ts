import type { PacketPointer } from "../wasm/exports.generated.js";
import { type Kernel, WORD_BYTES } from "../wasm/Kernel.js";
import { Span } from "../wasm/Span.js";

/** Commands or results in a kernel's memory. Only kernels know what the words mean. */
export class Packet {
  readonly pointer: PacketPointer;
  private readonly kernel: Kernel;
  private readonly span = new Span<Int32Array>();

  constructor(kernel: Kernel) {
    this.kernel = kernel;
    this.pointer = kernel.exports.createPacket();
  }

  /** The address of the first word, which holds until the packet grows. */
  get address(): number {
    return this.kernel.exports.packetAddress(this.pointer);
  }

  get bytes(): number {
    return this.kernel.exports.packetBytes(this.pointer);
  }

  /** A view of the words, which holds until the next call into the kernel. */
  read(): Int32Array {
    const { exports, words } = this.kernel;
    const start = exports.packetAddress(this.pointer) / WORD_BYTES;
    return this.span.of(words, start, exports.packetBytes(this.pointer) / WORD_BYTES);
  }

  write(words: Int32Array): void {
    const address = this.kernel.exports.renewPacket(this.pointer, words.length * WORD_BYTES);
    this.kernel.words.set(words, address / WORD_BYTES);
  }

  /** Makes room for this many more bytes at once, which saves growing by steps. */
  reserve(more: number): void {
    const { bytes } = this;
    this.kernel.exports.resizePacket(this.pointer, bytes + more);
    this.kernel.exports.resizePacket(this.pointer, bytes);
  }

  /**
   * Gives back the room that earlier batches have taken. A kernel's memory never shrinks, so whatever else needed that room
   * would take new pages.
   */
  shrink(): void {
    this.kernel.exports.shrinkPacket(this.pointer);
  }

  clear(): void {
    this.kernel.exports.renewPacket(this.pointer, 0);
  }
}
