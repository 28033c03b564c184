import { WORD_BYTES } from "../../wasm/Kernel.js";
import { Span } from "../../wasm/Span.js";

/** The indices of the header's words. */
const LENGTH = 0;
const TURN = 1;
const WANTS_NOTICE = 2;
const HEADER_WORDS = 4;

/** Whose turn it is to touch an envelope. */
export const Turn = { main: 0, worker: 1, closed: 2 } as const;
export type Turn = (typeof Turn)[keyof typeof Turn];

/** A shared buffer that takes commands to the worker and comes back as the back buffer. One side holds it at a time. */
export class Envelope {
  readonly buffer: SharedArrayBuffer;
  readonly #words: Int32Array;
  readonly #span = new Span<Int32Array>();

  constructor(buffer: SharedArrayBuffer) {
    this.buffer = buffer;
    this.#words = new Int32Array(buffer);
  }

  /** Bytes for an envelope with room for this many words, and to spare. */
  static bytesFor(words: number): number {
    return (HEADER_WORDS + 2 * words) * WORD_BYTES;
  }

  get capacity(): number {
    return this.#words.length - HEADER_WORDS;
  }

  read(): Int32Array {
    return this.#span.of(this.#words, HEADER_WORDS, this.#words[LENGTH]);
  }

  /** The words that were last written, or that would have been had they fitted. */
  get length(): number {
    return this.#words[LENGTH];
  }

  /** Whether the words that were last written did not fit. */
  get isOverfull(): boolean {
    return this.length > this.capacity;
  }

  write(words: Int32Array): void {
    this.#words[LENGTH] = words.length;
    if (words.length <= this.capacity) this.#words.set(words, HEADER_WORDS);
  }

  get turn(): Turn {
    return Atomics.load(this.#words, TURN) as Turn;
  }

  /** Main thread: gives the envelope to the worker, or closes it. */
  handOver(turn: Turn): void {
    Atomics.store(this.#words, TURN, turn);
    Atomics.notify(this.#words, TURN);
  }

  /** Main thread: asks for a message when the envelope is next handed back. */
  requestNotice(): void {
    Atomics.store(this.#words, WANTS_NOTICE, 1);
  }

  /** Worker: sleeps until it has the envelope. Returns false once that is closed. */
  awaitTurn(): boolean {
    while (this.turn === Turn.main) Atomics.wait(this.#words, TURN, Turn.main);
    return this.turn === Turn.worker;
  }

  /** Worker: returns the envelope, unless it was closed meanwhile. Says whether a message was asked for. */
  handBack(): boolean {
    Atomics.compareExchange(this.#words, TURN, Turn.worker, Turn.main);
    return Atomics.exchange(this.#words, WANTS_NOTICE, 0) === 1;
  }
}
