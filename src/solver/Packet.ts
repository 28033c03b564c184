import type { PacketPointer } from "../wasm/exports.generated.js";
import { type Kernel, WORD_BYTES } from "../wasm/Kernel.js";
import { Span } from "../wasm/Span.js";

/** A packet keeps this much room whatever it holds (bytes), or else this many times its recent size. */
const KEPT_BYTES = 64 * 1024;
const KEPT_FACTOR = 4;

/** Commands or results in a kernel's memory. Only kernels know what the words mean. */
export class Packet {
  readonly pointer: PacketPointer;
  readonly #kernel: Kernel;
  readonly #span = new Span<Int32Array>();
  /** The most that the packet has held since it last gave its room back (bytes). */
  #peak = 0;
  /** The most that it has held lately (bytes). It falls by an eighth with each use. */
  #recent = 0;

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
    this.clear();
    const address = this.#kernel.exports.resizePacket(this.pointer, words.length * WORD_BYTES);
    this.#kernel.words.set(words, address / WORD_BYTES);
  }

  /** Makes room for this many more bytes at once, which saves growing by steps. */
  reserve(more: number): void {
    const { bytes } = this;
    this.#kernel.exports.resizePacket(this.pointer, bytes + more);
    this.#kernel.exports.resizePacket(this.pointer, bytes);
  }

  /**
   * Gives back the room that earlier batches have taken. A kernel's memory never shrinks, so whatever else needed that room
   * would take new pages.
   */
  shrink(): void {
    if (this.#peak <= KEPT_BYTES) return;
    this.#kernel.exports.shrinkPacket(this.pointer);
    this.#peak = 0;
  }

  /** Empties the packet, and shrinks it after an unusually long batch, such as that of a frame of seconds or a snapshot. */
  clear(): void {
    const { bytes } = this;
    this.#kernel.exports.resizePacket(this.pointer, 0);
    this.#peak = Math.max(this.#peak, bytes);
    if (this.#peak > KEPT_FACTOR * this.#recent) this.shrink();
    this.#recent = Math.max(bytes, this.#recent - (this.#recent >> 3));
  }
}
