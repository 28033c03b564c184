// What an editor does with a timeline, inline: dragging it by plain seeks, and going to a frame with `simulateTo`.
//
// Frames are compared by their mean, since a pre-roll is rare and long. Bullet can reach a frame exactly only by playing
// from frame 0, so that is what `simulateTo` is compared with.
import type { Row } from "../../cli/bench/report.js";
import type { Run, Subject } from "../../cli/bench/suite.js";
import { type Schedule, shorten, timeInTurns } from "../../cli/bench/timing.js";
import { type Dancer, looping, startDancer } from "../../scenes/harness/fixture.js";
import { BULLET, wasmRuntime, yuremono } from "../../scenes/harness/runtimes.js";
import type { MmdWorkerRuntime } from "../../src/entries/index.js";
import { Random } from "../../src/support/Random.js";

const DRAG: Schedule = { warmUpBlocks: 6, blocks: 10, callsPerBlock: 120 };
const SCRUB: Schedule = { warmUpBlocks: 1, blocks: 4, callsPerBlock: 10 };

/** The frames from one seek of a drag to the next: a steady hand, and one so slow that it takes every pre-roll that it may. */
const SEEK_INTERVALS = [1, 10];

export async function benchEditor({ name, fixture }: Subject, { effort, report }: Run): Promise<Row[]> {
  const dancers = [await startDancer(yuremono(), fixture), await startDancer(wasmRuntime(true), fixture)];
  for (const { runtime } of dancers) runtime.pauseAnimation();
  const rows: Row[] = [];
  for (const interval of SEEK_INTERVALS) {
    report("Dragging");
    const tasks = dancers.map((dancer) => dragging(dancer, interval));
    const [ours, bullet] = await timeInTurns(tasks, shorten(DRAG, effort));
    const scene = `${name}, dragging at ${60 / interval} seeks a second`;
    rows.push({ scene, peer: BULLET, ratio: bullet.mean / ours.mean, meanUs: ours.mean, peerMeanUs: bullet.mean });
  }

  report("Scrubbing");
  const [playing] = await timeInTurns([looping(dancers[1])], shorten(DRAG, effort));
  const runtime = dancers[0].runtime as MmdWorkerRuntime;
  const duration = runtime.animationFrameTimeDuration;
  const random = new Random(1);
  await runtime.simulateTo(duration);
  const [cached] = await timeInTurns([() => runtime.simulateTo(random.between(0, duration))], shorten(SCRUB, effort));
  rows.push({
    scene: `${name}, simulateTo from a checkpoint`,
    peer: `${BULLET}, playing to the middle`,
    // A frame of the motion is two of the screen's.
    ratio: (duration * playing.mean) / cached.mean,
    meanUs: cached.mean,
    checkpointKb: (await runtime.snapshot()).byteLength / 1000,
  });
  return rows;
}

/** Returns a frame that now and then seeks to a place of its own. */
function dragging({ runtime, drawnFrame }: Dancer, interval: number): () => void {
  const random = new Random(1);
  let frames = 0;
  return () => {
    if (frames++ % interval === 0)
      void runtime.seekAnimation(random.between(0, runtime.animationFrameTimeDuration), true);
    drawnFrame();
  };
}
