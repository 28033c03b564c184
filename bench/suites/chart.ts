// Draws docs/images/performance.svg: median inline frames as in cli/bench/frames.ts, and ours split as in phases.ts.
import { writeFile } from "node:fs/promises";
import type { MmdModelMetadata } from "babylon-mmd/esm/Loader/mmdModelMetadata.js";
import { BACK_TO_BACK, timeDancers } from "../../cli/bench/frames.js";
import { BULLET, wasmRuntime, yuremono } from "../../scenes/harness/runtimes.js";
import { HAVOK, havokRuntime } from "../havok/havokRuntime.js";
import { type Row, compare } from "../../cli/bench/report.js";
import { startDancer } from "../../scenes/harness/fixture.js";
import type { Run, Subject } from "../../cli/bench/suite.js";
import { shorten } from "../../cli/bench/timing.js";
import { type Panel, drawChart } from "../chart/drawChart.js";
import { sharePhases } from "./phases.js";

const CHART = new URL("../../docs/images/performance.svg", import.meta.url);
/** Where a quick trial goes, so that its figures stay out of the manual. */
const TRIAL = new URL("../../.cache/performance.svg", import.meta.url);

/** Half the warm-up of `BACK_TO_BACK`, which would take minutes with three runtimes on two models. */
const SCHEDULE = { ...BACK_TO_BACK, warmUpBlocks: 24 };

export async function benchChart(subjects: readonly Subject[], run: Run): Promise<Row[]> {
  const panels: Panel[] = [];
  const rows = [];
  for (const { name, fixture } of subjects) {
    const shares = await sharePhases(fixture, run);
    const dancers = [
      await startDancer(yuremono(), fixture),
      await startDancer(wasmRuntime(true), fixture),
      await startDancer(havokRuntime, fixture),
    ];
    const { rigidBodies, joints } = dancers[0].mesh.metadata as MmdModelMetadata;
    const [ours, bullet, havok] = await timeDancers(dancers, {
      ...shorten(SCHEDULE, run.effort),
      onProgress: (share) => run.report("Timing whole frames", share),
    });
    const size = `${rigidBodies.length} bodies, ${joints.length} joints`;
    panels.push({ name, size, ours: ours.median, peers: { Bullet: bullet.median, Havok: havok.median }, shares });
    rows.push(
      compare(`${name}, whole frame`, ours, BULLET, bullet),
      compare(`${name}, whole frame`, ours, HAVOK, havok),
    );
  }
  await writeFile(run.effort < 1 ? TRIAL : CHART, drawChart(panels));
  return rows;
}
