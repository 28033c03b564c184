import { type Kernel, VECTOR_WORDS, WORD_BYTES } from "../../wasm/Kernel.js";
import { isNearlyUnit, usableQuat } from "../../support/repair.js";

/** One array of a track: its frame numbers, its values or its curves. */
export type Keys = Uint8Array | Uint32Array | Float32Array;

interface KeyCopy {
  readonly address: number;
  users: number;
}

/** Copies of key arrays in the kernel's memory. Models that play the same motion share them. */
export class KeyStore {
  readonly #kernel: Kernel;
  readonly #entries = new Map<Keys, KeyCopy>();

  constructor(kernel: Kernel) {
    this.#kernel = kernel;
  }

  /** Returns the address of the copy, in which unusable numbers are repaired. Match it with a `release`. */
  acquire(keys: Keys, holdsQuaternions: boolean): number {
    let entry = this.#entries.get(keys);
    if (!entry) {
      // The kernel reads whole vectors, so up to one may follow the last key.
      entry = { address: this.#kernel.exports.zeroedBytes(keys.byteLength + VECTOR_WORDS * WORD_BYTES), users: 0 };
      this.#entries.set(keys, entry);
    }
    // A copy that exists is made anew, since an editor may have changed the keys in place.
    const { buffer } = this.#kernel.exports.memory;
    new Uint8Array(buffer, entry.address).set(new Uint8Array(keys.buffer, keys.byteOffset, keys.byteLength));
    if (keys instanceof Float32Array)
      (holdsQuaternions ? repairQuaternions : repairNumbers)(new Float32Array(buffer, entry.address, keys.length));
    entry.users++;
    return entry.address;
  }

  release(keys: Keys): void {
    const entry = this.#entries.get(keys);
    if (!entry || --entry.users > 0) return;
    this.#kernel.exports.releaseBytes(entry.address);
    this.#entries.delete(keys);
  }
}

function repairNumbers(values: Float32Array): void {
  for (let i = 0; i < values.length; i++) if (!Number.isFinite(values[i])) values[i] = 0;
}

function repairQuaternions(values: Float32Array): void {
  for (let i = 0; i < values.length; i += VECTOR_WORDS)
    if (!isNearlyUnit(values, i)) values.set(usableQuat(values, i), i);
}
