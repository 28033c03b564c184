/** A checkpoint is kept after every so many frames of a replay, which is a second's worth. */
export const CHECKPOINT_INTERVAL = 60;

/** The checkpoints of one runtime take at most this many bytes. */
const MAX_BYTES = 128 * 2 ** 20;

/** Snapshots along the replay from frame 0, by the number of frames that had run. When full, it keeps every other one. */
export class Checkpoints {
  /** Rises whenever the checkpoints are dropped. */
  generation = 0;
  readonly #maxBytes: number;
  readonly #snapshots = new Map<number, Uint8Array>();
  #interval = CHECKPOINT_INTERVAL;
  #bytes = 0;

  constructor(maxBytes = MAX_BYTES) {
    this.#maxBytes = maxBytes;
  }

  get bytes(): number {
    return this.#bytes;
  }

  /** Whether a checkpoint belongs after this many frames, and is missing. */
  wants(frames: number): boolean {
    return frames > 0 && frames % this.#interval === 0 && !this.#snapshots.has(frames);
  }

  add(frames: number, snapshot: Uint8Array): void {
    this.#snapshots.set(frames, snapshot);
    this.#bytes += snapshot.byteLength;
    while (this.#bytes > this.#maxBytes) this.#thin();
  }

  /** Returns the last checkpoint that lies before this many frames. */
  before(frames: number): { readonly frames: number; readonly snapshot: Uint8Array } | undefined {
    for (let at = this.#interval * Math.floor((frames - 1) / this.#interval); at > 0; at -= this.#interval) {
      const snapshot = this.#snapshots.get(at);
      if (snapshot) return { frames: at, snapshot };
    }
    return undefined;
  }

  clear(): void {
    this.#snapshots.clear();
    this.#interval = CHECKPOINT_INTERVAL;
    this.#bytes = 0;
    this.generation++;
  }

  #thin(): void {
    this.#interval *= 2;
    for (const [frames, snapshot] of this.#snapshots) {
      if (frames % this.#interval === 0) continue;
      this.#snapshots.delete(frames);
      this.#bytes -= snapshot.byteLength;
    }
  }
}
