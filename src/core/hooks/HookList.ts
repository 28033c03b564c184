import { messageOf } from "../../support/text.js";
import type { Log } from "../../support/Log.js";

/** How a hook is added. */
export interface HookOptions {
  /** The hooks of all models run by rising order; those of equal order by model, and as they were added. The default is 0. */
  readonly order?: number;
}

export interface HookEntry {
  /** Calls the hook with its pose. */
  readonly call: () => unknown;
  readonly order: number;
  /** Whether the hook's overrides stay for as long as it uses no bone: see `PoseEditor.beginPose`. */
  readonly keepsOverrides: boolean;
  isRemoved: boolean;
  hasThrown: boolean;
}

/** One model's hooks of one kind, in order. One that is added while they run starts in the next frame; one that is removed stops at once. */
export class HookList {
  readonly #description: string;
  readonly #log: Log;
  /** The hooks, in a list that is replaced and never changed, so that a run is not disturbed. */
  entries: readonly HookEntry[] = [];
  isEmpty = true;

  /** @param description Begins the report of a hook that throws. */
  constructor(description: string, log: Log) {
    this.#description = description;
    this.#log = log;
  }

  /**
   * Adds a hook, and returns the function that removes it.
   *
   * @param pose What the hook is called with: the model's `PoseEditor`, or a renderer's wrapper of it.
   * @param keepsOverrides See `HookEntry`.
   */
  add<Pose>(
    hook: (pose: Pose) => void,
    pose: Pose,
    { order = 0 }: HookOptions = {},
    keepsOverrides = false,
  ): () => void {
    if (typeof hook !== "function") throw new TypeError(`A hook must be a function, not ${typeof hook}.`);
    if (typeof order !== "number" || Number.isNaN(order))
      throw new TypeError(`A hook's order must be a number, not ${order}.`);
    const entry: HookEntry = { call: () => hook(pose), order, keepsOverrides, isRemoved: false, hasThrown: false };
    this.#setEntries([...this.entries, entry].sort((a, b) => a.order - b.order));
    return () => {
      entry.isRemoved = true;
      this.#setEntries(this.entries.filter((other) => other !== entry));
    };
  }

  /** Runs one of the hooks, and reports what it throws. */
  run(entry: HookEntry): void {
    try {
      const result = entry.isRemoved ? undefined : entry.call();
      // Hooks are synchronous, but the type admits an async function, whose errors must not go unheard.
      if (result instanceof Promise) this.#reportRejection(entry, result);
    } catch (cause) {
      this.#report(entry, cause);
    }
  }

  clear(): void {
    for (const entry of this.entries) entry.isRemoved = true;
    this.#setEntries([]);
  }

  #setEntries(entries: readonly HookEntry[]): void {
    this.entries = entries;
    this.isEmpty = entries.length === 0;
  }

  #reportRejection(entry: HookEntry, result: Promise<unknown>): void {
    result.catch((cause: unknown) => this.#report(entry, cause));
  }

  #report(entry: HookEntry, cause: unknown): void {
    this.#log.fault(new Error(`${this.#description} threw: ${messageOf(cause)}`, { cause }), entry.hasThrown);
    entry.hasThrown = true;
  }
}
