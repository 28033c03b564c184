// The layered skirt as a garment with default options, at three densities.
//
// Whole frames are inline and back to back, beside Bullet on the same model without cloth. The main thread's time is
// with a worker in `shared` mode, beside the same model without its garment. Each frame waits until the worker should
// be done, and `lateShare` tells how often it was not. Nothing is drawn, so no time holds a copy to the GPU.
//
// Creation is in fresh processes, beside `createMmdModel` for the same model: cold is the first of each, and warm the
// median of those after it. `loadingMs` is babylon-mmd's loading of the model, which is in no ratio. `framesMs` is the
// first ten frames, where deferred work would show.
//
// In the rows that compare two densities, a ratio is the denser skirt's cost over the other's.
import { setTimeout as sleep } from "node:timers/promises";
import { BACK_TO_BACK, timeDancers } from "../../cli/bench/frames.js";
import { type Row, compare } from "../../cli/bench/report.js";
import type { Run } from "../../cli/bench/suite.js";
import { type Schedule, type Timing, shorten } from "../../cli/bench/timing.js";
import { type Dancer, type ModelFixture, startDancer } from "../../scenes/harness/fixture.js";
import { BULLET, wasmRuntime, yuremono } from "../../scenes/harness/runtimes.js";
import { danceVmd, layeredSkirtPmx } from "../../scenes/index.js";
import { median, quantile } from "../../scenes/math/statistics.js";
import { Garment } from "../../src/entries/cloth.js";
import type { MmdWorkerModel, MmdWorkerRuntime, Threading } from "../../src/entries/index.js";
import type { Dressing } from "../probes/dress.js";
import { runProbe } from "../probes/runProbe.js";

const VERTEX_COUNTS = [500, 5000, 50_000];

/** The whole dance, after as much to warm up. */
const WHOLE_FRAMES: Schedule = { ...BACK_TO_BACK, warmUpBlocks: BACK_TO_BACK.blocks };
const PACED: Schedule = { warmUpBlocks: 400, blocks: 400, callsPerBlock: 1 };

/** After a frame, the worker gets this many times its last solver time, and no less than a minimum (ms). */
const WORKER_ALLOWANCE = { factor: 1.5, minimum: 2 };

const CREATION = { processes: 5, modelsInEach: 4 };

/** What one density costs. */
interface Costs {
  readonly scene: string;
  readonly whole: Timing;
  readonly bullet: Timing;
  readonly threaded: ThreadedCosts;
  readonly creation: Readonly<Record<"cold" | "warm", Dressing>>;
}

interface ThreadedCosts {
  readonly main: Timing;
  readonly mainWithoutGarment: Timing;
  /** The solver's time in each frame (µs). */
  readonly workerTimes: readonly number[];
  readonly lateShare: number;
}

export async function benchGarment({ effort, report }: Run): Promise<Row[]> {
  const all: Costs[] = [];
  for (const vertices of VERTEX_COUNTS) {
    const scene = `skirt of ${vertices} vertices`;
    const fixture = { model: layeredSkirtPmx(vertices), motion: danceVmd() };
    const run: Run = { effort, report: (task, share) => report(`${task}, ${scene}`, share) };
    const [whole, bullet] = await timeDancers(
      [await startDressed("inline", fixture), await startDancer(wasmRuntime(true), fixture)],
      { ...shorten(WHOLE_FRAMES, effort), onProgress: (share) => run.report("Timing whole frames", share) },
    );
    const threaded = await timeThreaded(fixture, run);
    all.push({ scene, whole, bullet, threaded, creation: await timeCreation(fixture, run) });
  }
  return [...all.flatMap(rowsOf), ...all.slice(1).map((denser, i) => growthRow(all[i], denser))];
}

async function startDressed(threading: Threading, fixture: ModelFixture): Promise<Dancer<MmdWorkerModel>> {
  const dancer = await startDancer(yuremono(threading), fixture);
  new Garment(dancer.model, { part: "skirt" });
  return dancer;
}

async function timeThreaded(fixture: ModelFixture, { effort, report }: Run): Promise<ThreadedCosts> {
  const dancers = [await startDressed("shared", fixture), await startDancer(yuremono("shared"), fixture)];
  const { statistics } = dancers[0].runtime as MmdWorkerRuntime;
  const workerTimes: number[] = [];
  const lateCounts: number[] = [];
  const [main, mainWithoutGarment] = await timeDancers(dancers, {
    ...shorten(PACED, effort),
    idle: () => sleep(Math.max(WORKER_ALLOWANCE.minimum, WORKER_ALLOWANCE.factor * statistics.solverTime)),
    afterBlock() {
      workerTimes.push(1000 * statistics.solverTime);
      lateCounts.push(statistics.lateFrames);
    },
    onProgress: (share) => report("Timing the main thread", share),
  });
  const lateShare = (lateCounts.at(-1)! - lateCounts[0]) / (lateCounts.length - 1);
  return { main, mainWithoutGarment, workerTimes, lateShare };
}

async function timeCreation({ model }: ModelFixture, { effort, report }: Run): Promise<Costs["creation"]> {
  const [cold, warm]: Dressing[][] = [[], []];
  for (let round = 0; round < effort * CREATION.processes; round++) {
    report("Creating garments", round / (effort * CREATION.processes));
    const [first, ...later] = await runProbe("dress", { model }, CREATION.modelsInEach);
    cold.push(first);
    warm.push(...later);
  }
  const typical = (dressings: readonly Dressing[]): Dressing => {
    const of = (part: keyof Dressing): number => median(dressings.map((dressing) => dressing[part]));
    return { loading: of("loading"), model: of("model"), garment: of("garment"), frames: of("frames") };
  };
  return { cold: typical(cold), warm: typical(warm) };
}

function rowsOf({ scene, whole, bullet, threaded, creation }: Costs): Row[] {
  const { main, mainWithoutGarment, workerTimes, lateShare } = threaded;
  return [
    compare(`${scene}, whole frame`, whole, `${BULLET}, without cloth`, bullet),
    {
      ...compare(`${scene}, main thread`, main, "yuremono without the garment", mainWithoutGarment),
      workerMedianUs: median(workerTimes),
      workerP99Us: quantile(workerTimes, 0.99),
      lateShare,
    },
    ...Object.entries(creation).map(([state, { loading, model, garment, frames }]) => ({
      scene: `${scene}, creation, ${state}`,
      peer: "creating its model",
      ratio: model / garment,
      garmentMs: garment,
      modelMs: model,
      loadingMs: loading,
      framesMs: frames,
    })),
  ];
}

function growthRow(coarser: Costs, denser: Costs): Row {
  const growthOf = (cost: (costs: Costs) => number): number => cost(denser) / cost(coarser);
  return {
    scene: `${coarser.scene}, whole frame`,
    peer: denser.scene,
    ratio: growthOf(({ whole }) => whole.median),
    mainThreadRatio: growthOf(({ threaded }) => threaded.main.median),
    workerRatio: growthOf(({ threaded }) => median(threaded.workerTimes)),
    coldCreationRatio: growthOf(({ creation }) => creation.cold.garment),
    warmCreationRatio: growthOf(({ creation }) => creation.warm.garment),
  };
}
