// How our world's cost follows what is in it. A ratio is the cost of the larger or waking world over the other's.
//
// Time is the mean step, with the two worlds taking turns. Memory is the script heap that building a world adds, and
// every page of both kernels at the end of the run.
import { MemoryMeter } from "../instruments/MemoryMeter.js";
import type { Row } from "../../cli/bench/report.js";
import type { Run } from "../../cli/bench/suite.js";
import { type Schedule, shorten, timeInTurns } from "../../cli/bench/timing.js";
import type { WorldScene } from "../../scenes/worlds.js";
import { ourEngine } from "./ours.js";

/** Two and a half seconds, in which what falls has landed. */
const TENFOLD: Schedule = { warmUpBlocks: 0, blocks: 15, callsPerBlock: 10 };

/** Five seconds in which to fall asleep, and two that count. */
const SLEEP: Schedule = { warmUpBlocks: 30, blocks: 12, callsPerBlock: 10 };

export async function benchTenfold(sceneOf: (copies: number) => WorldScene, { effort }: Run): Promise<Row> {
  const runs = [];
  for (const scene of [sceneOf(1), sceneOf(10)]) {
    const meter = await MemoryMeter.start();
    const simulation = await ourEngine().build(scene);
    runs.push({ scene, meter, simulation, script: (await meter.read()).script });
  }
  const steps = runs.map(
    ({ simulation }) =>
      () =>
        simulation.step(),
  );
  const [one, ten] = await timeInTurns(steps, shorten(TENFOLD, effort));
  const [bytes, tenfoldBytes] = await Promise.all(
    runs.map(async ({ meter, script }) => script + (await meter.read()).wasm),
  );
  for (const { simulation } of runs) simulation.dispose();
  return {
    scene: runs[0].scene.name,
    peer: "yuremono, ten times the bodies",
    ratio: ten.mean / one.mean,
    ourMs: one.mean / 1000,
    peerMs: ten.mean / 1000,
    memoryRatio: tenfoldBytes / bytes,
    kB: bytes / 1000,
    peerKB: tenfoldBytes / 1000,
  };
}

export async function benchSleep(scene: WorldScene): Promise<Row> {
  const simulations = [await ourEngine({}, { canSleep: true }).build(scene), await ourEngine().build(scene)];
  const [asleep, awake] = await timeInTurns(
    simulations.map((simulation) => () => simulation.step()),
    SLEEP,
  );
  for (const simulation of simulations) simulation.dispose();
  return {
    scene: `${scene.name}, asleep`,
    peer: "yuremono, awake",
    ratio: awake.mean / asleep.mean,
    ourMs: asleep.mean / 1000,
    peerMs: awake.mean / 1000,
    share: asleep.mean / awake.mean,
  };
}
