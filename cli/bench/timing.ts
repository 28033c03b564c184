import { mean, median, quantile } from "../../scenes/math/statistics.js";

/** How often each task is called. Tasks take turns, a block at a time. */
export interface Schedule {
  readonly warmUpBlocks: number;
  readonly blocks: number;
  readonly callsPerBlock: number;
  /** Awaited after each call, outside the timing: the idle part of a frame. */
  readonly idle?: () => Promise<unknown>;
  /** Called outside the timing, once every task has run a block that counts. */
  readonly afterBlock?: () => void;
  /** Called outside the timing before each block, with the share of them that is done. */
  readonly onProgress?: (share: number) => void;
}

/** The time of one call (µs). */
export interface Timing {
  readonly mean: number;
  readonly median: number;
  readonly p99: number;
}

/** Times several tasks in alternating blocks, so that all meet the same noise. A promise is timed until it resolves. */
export async function timeInTurns(tasks: readonly (() => unknown)[], schedule: Schedule): Promise<Timing[]> {
  const samples = tasks.map((): number[] => []);
  for (let block = -schedule.warmUpBlocks; block < schedule.blocks; block++) {
    schedule.onProgress?.((schedule.warmUpBlocks + block) / (schedule.warmUpBlocks + schedule.blocks));
    for (const [index, task] of tasks.entries()) {
      for (let call = 0; call < schedule.callsPerBlock; call++) {
        const start = performance.now();
        const result = task();
        if (result instanceof Promise) await result;
        if (block >= 0) samples[index].push(1000 * (performance.now() - start));
        if (schedule.idle) await schedule.idle();
      }
    }
    if (block >= 0) schedule.afterBlock?.();
  }
  return samples.map((times) => ({ mean: mean(times), median: median(times), p99: quantile(times, 0.99) }));
}

/** A share of a schedule, for a quick trial. */
export function shorten(schedule: Schedule, effort: number): Schedule {
  const { warmUpBlocks, blocks } = schedule;
  return { ...schedule, warmUpBlocks: Math.ceil(effort * warmUpBlocks), blocks: Math.ceil(effort * blocks) };
}
