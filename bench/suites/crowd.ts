// Many dancers in one runtime, who share a motion and have a world each.
//
// Frames come at a true 60 Hz, and the ratio is the frame rate over that. The worker's time is that of the slowest one,
// and a frame is late if it lacks any of its own results. The modes run one after another, since they would
// compete for the cores.
import { type MmdWorkerModel, type MmdWorkerRuntime, type Threading } from "../../src/entries/index.js";
import { yuremono } from "../../scenes/harness/runtimes.js";
import { Display } from "../instruments/Display.js";
import { FRAME } from "../../scenes/harness/headless.js";
import { type Row } from "../../cli/bench/report.js";
import { type ModelFixture, type Dancer, loadMesh, looping, startDancer } from "../../scenes/harness/fixture.js";
import type { Run, Subject } from "../../cli/bench/suite.js";
import { median, quantile } from "../../scenes/math/statistics.js";

const CROWDS = [
  { mode: "shared", dancers: 100 },
  { mode: "transfer", dancers: 50 },
] as const;

/** How long a paced crowd dances (ms). */
const PACED = { warmUp: 4000, counted: 10_000 };

export interface Crowd extends Dancer<MmdWorkerModel> {
  readonly runtime: MmdWorkerRuntime;
}

export async function benchCrowd({ name, fixture }: Subject, { effort, report }: Run): Promise<Row[]> {
  const rows = [];
  for (const { mode, dancers } of CROWDS) {
    report(`Pacing a crowd, ${mode}`);
    rows.push(await pace(`${dancers} × ${name}, ${mode}`, await startCrowd(mode, fixture, dancers), effort));
  }
  return rows;
}

export async function startCrowd(threading: Threading, fixture: ModelFixture, size: number): Promise<Crowd> {
  const crowd = (await startDancer(yuremono(threading), fixture)) as Crowd;
  while (crowd.runtime.models.length < size) crowd.addModel(await loadMesh(crowd.scene, fixture));
  return crowd;
}

async function pace(scene: string, crowd: Crowd, effort: number): Promise<Row> {
  const { statistics } = crowd.runtime;
  const frame = looping(crowd);
  // The first batch builds and pre-rolls every world, and the second step waits for it.
  for (let i = 0; i < 2; i++) await crowd.runtime.stepAsync(FRAME);
  const display = new Display();
  const danceFor = async (duration: number): Promise<{ fps: number; main: number[]; worker: number[] }> => {
    const [main, worker]: number[][] = [[], []];
    let elapsed = 0;
    while (elapsed < duration) {
      elapsed += crowd.clock.deltaTime = await display.nextFrame();
      const start = performance.now();
      frame();
      main.push(performance.now() - start);
      worker.push(statistics.solverTime);
    }
    return { fps: (1000 * main.length) / elapsed, main, worker };
  };
  await danceFor(effort * PACED.warmUp);
  const lateBefore = statistics.lateFrames;
  const { fps, main, worker } = await danceFor(effort * PACED.counted);
  const row = {
    scene,
    peer: "a 60 Hz screen",
    ratio: (fps * FRAME) / 1000,
    fps,
    lateShare: (statistics.lateFrames - lateBefore) / main.length,
    mainMs: median(main),
    mainP99Ms: quantile(main, 0.99),
    workerMs: median(worker),
    workerP99Ms: quantile(worker, 0.99),
    workers: statistics.workers,
  };
  crowd.scene.dispose();
  return row;
}
