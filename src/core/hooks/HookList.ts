import { messageOf } from "../../support/text.js";
import type { Log } from "../../support/Log.js";
import type { HookOptions, Pose, PoseHook } from "../../babylon/Pose.js";

interface Entry {
  readonly hook: PoseHook;
  readonly order: number;
  isRemoved: boolean;
  hasThrown: boolean;
}

/** Hooks in order. One that is added while they run starts in the next frame; one that is removed stops at once. */
export class HookList {
  readonly #description: string;
  readonly #log: Log;
  /** Replaced and never changed, so that a run is not disturbed. */
  #entries: readonly Entry[] = [];

  /** @param description Begins the report of a hook that throws. */
  constructor(description: string, log: Log) {
    this.#description = description;
    this.#log = log;
  }

  get isEmpty(): boolean {
    return this.#entries.length === 0;
  }

  /** Returns the function that removes the hook. */
  add(hook: PoseHook, { order = 0 }: HookOptions): () => void {
    if (typeof hook !== "function") throw new TypeError(`A hook must be a function, not ${typeof hook}.`);
    if (typeof order !== "number" || Number.isNaN(order))
      throw new TypeError(`A hook's order must be a number, not ${order}.`);
    const entry: Entry = { hook, order, isRemoved: false, hasThrown: false };
    this.#entries = [...this.#entries, entry].sort((a, b) => a.order - b.order);
    return () => {
      entry.isRemoved = true;
      this.#entries = this.#entries.filter((other) => other !== entry);
    };
  }

  run(pose: Pose): void {
    const entries = this.#entries;
    for (let i = 0; i < entries.length; i++) {
      const entry = entries[i];
      try {
        const result: unknown = entry.isRemoved ? undefined : entry.hook(pose);
        // Hooks are synchronous, but the type admits an async function, whose errors must not go unheard.
        if (result instanceof Promise) this.#reportRejection(entry, result);
      } catch (cause) {
        this.#report(entry, cause);
      }
    }
  }

  clear(): void {
    for (const entry of this.#entries) entry.isRemoved = true;
    this.#entries = [];
  }

  #reportRejection(entry: Entry, result: Promise<unknown>): void {
    result.catch((cause: unknown) => this.#report(entry, cause));
  }

  #report(entry: Entry, cause: unknown): void {
    this.#log.fault(new Error(`${this.#description} threw: ${messageOf(cause)}`, { cause }), entry.hasThrown);
    entry.hasThrown = true;
  }
}
