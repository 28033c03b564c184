import { getHeapSpaceStatistics } from "node:v8";
import { mean, median } from "../../scenes/math/statistics.js";

const GARBAGE_FRAMES = { warmUp: 2400, counted: 600 };

/**
 * The bytes by which a frame grows V8's young generation, on average, once the scripts are optimised.
 * @param idle Awaited between frames.
 */
export async function garbageOfFrames(frame: () => void, effort: number, idle?: () => Promise<void>): Promise<number> {
  const growths = [];
  const overheads = [];
  for (let i = -effort * GARBAGE_FRAMES.warmUp; i < effort * GARBAGE_FRAMES.counted; i++) {
    const overhead = growthAcross(() => undefined);
    const growth = growthAcross(frame);
    // The young generation shrinks in a frame that collects it, and such a frame does not count.
    if (i >= 0 && growth >= 0) {
      growths.push(growth);
      overheads.push(overhead);
    }
    await idle?.();
  }
  return Math.max(0, mean(growths) - median(overheads));
}

function growthAcross(task: () => void): number {
  const before = youngBytes();
  task();
  return youngBytes() - before;
}

function youngBytes(): number {
  return getHeapSpaceStatistics().find((space) => space.space_name === "new_space")!.space_used_size;
}
