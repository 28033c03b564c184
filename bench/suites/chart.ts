// Draws docs/images/performance.svg: median inline frames as in cli/bench/frames.ts, and ours split as in phases.ts.
import { writeFile } from "node:fs/promises";
import type { MmdModelMetadata } from "babylon-mmd/esm/Loader/mmdModelMetadata.js";
import { BACK_TO_BACK, timeDancers } from "../../cli/bench/frames.js";
import { BULLET, wasmRuntime, yuremono } from "../../scenes/harness/runtimes.js";
import { HAVOK, havokRuntime } from "../havok/havokRuntime.js";
import { type Row, compare } from "../../cli/bench/report.js";
import { type ModelFixture, loadFixture, startDancer } from "../../scenes/harness/fixture.js";
import type { Run, Subject } from "../../cli/bench/suite.js";
import { shorten } from "../../cli/bench/timing.js";
import { type Panel, drawChart } from "../chart/drawChart.js";
import { phaseRow, sharePhases } from "./phases.js";

const CHART = new URL("../../docs/images/performance.svg", import.meta.url);
/** Where a quick trial goes, so that its figures stay out of the manual. */
const TRIAL = new URL("../../.cache/performance.svg", import.meta.url);

/** @param known The rows of the suites that have run before. Whole frames that are among them are not timed again. */
export async function benchChart(subjects: readonly Subject[], run: Run, known: readonly Row[]): Promise<Row[]> {
  const panels: Panel[] = [];
  const rows: Row[] = [];
  for (const { name, fixture } of subjects) {
    const scene = `${name}, whole frame`;
    const rowOf = (peer: string): Row | undefined =>
      [...known, ...rows].find((row) => row.scene === scene && row.peer === peer);
    if (!rowOf(HAVOK)) rows.push(...(await timeWholeFrames(scene, fixture, run)));
    const [bullet, havok] = [rowOf(BULLET)!, rowOf(HAVOK)!];
    const loaded = await loadFixture(fixture);
    const { rigidBodies, joints } = loaded.mesh.metadata as MmdModelMetadata;
    loaded.scene.dispose();
    const panel = {
      name,
      size: `${rigidBodies.length} bodies, ${joints.length} joints`,
      ours: Number(bullet.medianUs),
      peers: { Bullet: Number(bullet.peerMedianUs), Havok: Number(havok.peerMedianUs) },
      shares: await sharePhases(fixture, run),
    };
    panels.push(panel);
    rows.push(phaseRow(name, panel.ours, panel.peers.Bullet, panel.shares));
  }
  await writeFile(run.effort < 1 ? TRIAL : CHART, drawChart(panels));
  return rows;
}

async function timeWholeFrames(scene: string, fixture: ModelFixture, { effort, report }: Run): Promise<Row[]> {
  const dancers = [];
  for (const createRuntime of [yuremono(), wasmRuntime(true), havokRuntime])
    dancers.push(await startDancer(createRuntime, fixture));
  const [ours, bullet, havok] = await timeDancers(dancers, {
    ...shorten(BACK_TO_BACK, effort),
    onProgress: (share) => report("Timing whole frames", share),
  });
  return [compare(scene, ours, BULLET, bullet), compare(scene, ours, HAVOK, havok)];
}
