import type { PacketPointer } from "../wasm/exports.generated.js";
import { type Kernel, WORD_BYTES } from "../wasm/Kernel.js";
import { Span } from "../wasm/Span.js";

/** Commands or results in a kernel's memory. Only kernels know what the words mean. */
export class Packet {
  readonly pointer: PacketPointer;
  readonly #kernel: Kernel;
  readonly #span = new Span<Int32Array>();

  constructor(kernel: Kernel) {
    this.#kernel = kernel;
    this.pointer = kernel.exports.createPacket();
  }

  /** The address of the first word, which holds until the packet grows. */
  get address(): number {
    return this.#kernel.exports.packetAddress(this.pointer);
  }

  get bytes(): number {
    return this.#kernel.exports.packetBytes(this.pointer);
  }

  get isEmpty(): boolean {
    return this.bytes === 0;
  }

  /** A view of the words, which holds until the next call into the kernel. */
  read(): Int32Array {
    return this.#span.of(this.#kernel.words, this.address / WORD_BYTES, this.bytes / WORD_BYTES);
  }

  write(words: Int32Array): void {
    const address = this.#kernel.exports.resizePacket(this.pointer, words.length * WORD_BYTES);
    this.#kernel.words.set(words, address / WORD_BYTES);
  }

  clear(): void {
    this.#kernel.exports.resizePacket(this.pointer, 0);
  }
}
