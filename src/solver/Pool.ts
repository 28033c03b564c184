import { nodeBuiltins } from "../support/node.js";
import type { Kernel } from "../wasm/Kernel.js";
import type { Channel } from "./Channel.js";
import type { Threading } from "./transport/Transport.js";

/** The default limit on workers. Past this many, the main thread's share of a frame is what limits a crowd. */
const MAX_WORKERS = 8;

/** The default number of workers, which leaves one core to the main thread. */
export function suitableWorkerCount(): number {
  const cores = nodeBuiltins()?.getBuiltinModule("node:os").availableParallelism();
  return Math.max(1, Math.min((cores ?? globalThis.navigator?.hardwareConcurrency ?? 1) - 1, MAX_WORKERS));
}

/** Channels over one main-thread kernel, each to a solver of its own. Worlds share nothing, so any split gives the same bits. */
export class Pool {
  readonly kernel: Kernel;
  private readonly channels: Channel[];
  private readonly maxWorkers: number;
  private readonly openAnother: () => Channel;

  /** @param openAnother Opens a channel to a new worker, without waiting for that to start. */
  constructor(first: Channel, maxWorkers: number, openAnother: () => Channel) {
    this.kernel = first.kernel;
    this.channels = [first];
    this.maxWorkers = maxWorkers;
    this.openAnother = openAnother;
  }

  /** The mode of the solvers, which is `inline` if any one of them runs inline. */
  get threading(): Threading {
    return this.workerCount < this.channels.length ? "inline" : this.channels[0].transport.threading;
  }

  get fallbackReason(): string | null {
    return (this.channels.find((channel) => !hasWorker(channel)) ?? this.channels[0]).fallbackReason;
  }

  get workerCount(): number {
    return this.channels.filter(hasWorker).length;
  }

  /** The milliseconds that the slowest solver with anything to solve spent on its last batch. */
  get solverTime(): number {
    let slowest = 0;
    for (const channel of this.channels) if (channel.load > 0) slowest = Math.max(slowest, channel.solverTime);
    return slowest;
  }

  /** The channel for a new world: an idle one, a new one while there may be more, or else the least loaded. */
  choose(): Channel {
    const channels = this.channels;
    const candidates = channels.some(hasWorker) ? channels.filter(hasWorker) : channels;
    const lightest = candidates.reduce((best, channel) => (channel.load < best.load ? channel : best));
    if (lightest.load === 0 || channels.length >= this.maxWorkers || this.threading === "inline") return lightest;
    channels.push(this.openAnother());
    return channels[channels.length - 1];
  }

  /** Swaps in each channel's results. Returns false if any that were owed had not come. */
  swap(): boolean {
    let isOnTime = true;
    for (let i = 0; i < this.channels.length; i++) if (!this.channels[i].swap()) isOnTime = false;
    return isOnTime;
  }

  submit(): void {
    for (let i = 0; i < this.channels.length; i++) this.channels[i].submit();
  }

  async catchUp(): Promise<void> {
    await Promise.all(this.channels.map((channel) => channel.catchUp()));
  }

  dispose(): void {
    for (const channel of this.channels) channel.dispose();
  }
}

function hasWorker({ transport }: Channel): boolean {
  return transport.threading !== "inline";
}
