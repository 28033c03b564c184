import { nodeBuiltins } from "../support/node.js";
import type { Kernel } from "../wasm/Kernel.js";
import type { Channel } from "./Channel.js";
import type { Threading } from "./transport/Transport.js";

/** By default. Past this many, the main thread's share of a frame is what limits a crowd. */
const MAX_WORKERS = 8;

/** One core is left to the main thread. */
export function suitableWorkerCount(): number {
  const cores = nodeBuiltins()?.getBuiltinModule("node:os").availableParallelism();
  return Math.max(1, Math.min((cores ?? globalThis.navigator?.hardwareConcurrency ?? 1) - 1, MAX_WORKERS));
}

/** Channels over one main-thread kernel, each to a solver of its own. Worlds share nothing, so any split gives the same bits. */
export class Pool {
  readonly kernel: Kernel;
  readonly #channels: Channel[];
  readonly #mostWorkers: number;
  readonly #openAnother: () => Channel;

  /** @param openAnother Starts a worker, without waiting for it. */
  constructor(first: Channel, mostWorkers: number, openAnother: () => Channel) {
    this.kernel = first.kernel;
    this.#channels = [first];
    this.#mostWorkers = mostWorkers;
    this.#openAnother = openAnother;
  }

  /** `inline` if any solver is. */
  get threading(): Threading {
    return this.workerCount < this.#channels.length ? "inline" : this.#channels[0].transport.threading;
  }

  get fallbackReason(): string | null {
    return (this.#channels.find((channel) => !hasWorker(channel)) ?? this.#channels[0]).fallbackReason;
  }

  get workerCount(): number {
    return this.#channels.filter(hasWorker).length;
  }

  /** That of the slowest solver that has anything to solve. */
  get solverTime(): number {
    let slowest = 0;
    for (const channel of this.#channels) if (channel.load > 0) slowest = Math.max(slowest, channel.solverTime);
    return slowest;
  }

  /** The channel for a new world: an idle one, a new one while there may be more, or else the least loaded. */
  choose(): Channel {
    const channels = this.#channels;
    const candidates = channels.some(hasWorker) ? channels.filter(hasWorker) : channels;
    const lightest = candidates.reduce((best, channel) => (channel.load < best.load ? channel : best));
    if (lightest.load === 0 || channels.length >= this.#mostWorkers || this.threading === "inline") return lightest;
    channels.push(this.#openAnother());
    return channels[channels.length - 1];
  }

  /** Returns false if any results are late. */
  swap(): boolean {
    let isOnTime = true;
    for (let i = 0; i < this.#channels.length; i++) {
      this.#channels[i].swap();
      if (this.#channels[i].isBusy) isOnTime = false;
    }
    return isOnTime;
  }

  submit(): void {
    for (let i = 0; i < this.#channels.length; i++) this.#channels[i].submit();
  }

  async catchUp(): Promise<void> {
    await Promise.all(this.#channels.map((channel) => channel.catchUp()));
  }

  dispose(): void {
    for (const channel of this.#channels) channel.dispose();
  }
}

function hasWorker({ transport }: Channel): boolean {
  return transport.threading !== "inline";
}
