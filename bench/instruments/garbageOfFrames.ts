import type { HeapProfiler } from "node:inspector";
import { Session } from "node:inspector/promises";

const GARBAGE_FRAMES = { warmUp: 2400, counted: 600 };

/** A sample for about every object, whether or not it has been collected since. */
const SAMPLING = {
  samplingInterval: 32,
  includeObjectsCollectedByMinorGC: true,
  includeObjectsCollectedByMajorGC: true,
};

const OUR_SCRIPTS = new URL("../../src/", import.meta.url).pathname;

/** The bytes that a frame allocates, on average. */
export interface Garbage {
  readonly bytes: number;
  /** The part that our scripts allocate, with the built-ins that they call and whatever V8 has inlined into them. */
  readonly ownBytes: number;
}

/**
 * Counts the garbage of frames with V8's allocation profiler, once the scripts are optimised. What our scripts allocate
 * between frames, as a message arrives, counts too.
 *
 * @param idle Awaited between frames.
 */
export async function garbageOfFrames(frame: () => void, effort: number, idle?: () => Promise<void>): Promise<Garbage> {
  const dance = async (frames: number): Promise<void> => {
    for (let i = 0; i < frames; i++) {
      frame();
      if (idle) await idle();
    }
  };
  await dance(effort * GARBAGE_FRAMES.warmUp);
  const frames = effort * GARBAGE_FRAMES.counted;
  const session = new Session();
  session.connect();
  await session.post("HeapProfiler.startSampling", SAMPLING);
  await dance(frames);
  const { profile } = await session.post("HeapProfiler.stopSampling");
  session.disconnect();
  const { ours, libraries } = attribute(profile.head);
  return { bytes: (ours + libraries) / frames, ownBytes: ours / frames };
}

/** Gives each sample to the innermost script on its stack that is ours or a library's. The rest are the benchmark's own. */
function attribute(head: HeapProfiler.SamplingHeapProfileNode): Record<"ours" | "libraries", number> {
  const totals = { ours: 0, libraries: 0 };
  const visit = ({ callFrame, selfSize, children }: typeof head, owner?: keyof typeof totals): void => {
    if (callFrame.url.includes("babylon") && callFrame.url.includes("/node_modules/")) owner = "libraries";
    else if (callFrame.url.includes(OUR_SCRIPTS)) owner = "ours";
    if (owner) totals[owner] += selfSize;
    for (const child of children) visit(child, owner);
  };
  visit(head);
  return totals;
}
