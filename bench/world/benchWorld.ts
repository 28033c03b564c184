// A pyramid, a pile and heaps of ragdolls, beside Rapier, Jolt and Havok. A step's cost changes as the bodies land,
// so engines are compared by their mean over the whole run. The rows of growth.ts follow.
import type { Row } from "../../cli/bench/report.js";
import type { Run } from "../../cli/bench/suite.js";
import { mean, type Schedule, timeInTurns } from "../../cli/bench/timing.js";
import { pile, pyramid, ragdolls, type SceneSize, type WorldScene } from "../../scenes/worlds.js";
import { type Engine, FLOATS_PER_POSE, type Simulation } from "./Engine.js";
import { benchSleep, benchTenfold } from "./growth.js";
import { loadHavok } from "./havok.js";
import { loadJolt } from "./jolt.js";
import { ourEngine } from "./ours.js";
import { type Measure, meanDrift, meanJointGap, meanPenetration } from "./quality.js";
import { loadRapier } from "./rapier.js";

interface Contest {
  readonly sceneOf: (size?: SceneSize) => WorldScene;
  readonly measure: string;
  readonly errorOf: Measure;
  /** The size of a first race that is not reported: V8 optimises the engines meanwhile. */
  readonly warmUpCount: number;
}

const CONTESTS: readonly Contest[] = [
  { sceneOf: pyramid, measure: "drift (mm)", errorOf: meanDrift, warmUpCount: 140 },
  { sceneOf: pile, measure: "penetration (mm)", errorOf: meanPenetration, warmUpCount: 200 },
  { sceneOf: ragdolls, measure: "joint gap (mm)", errorOf: meanJointGap, warmUpCount: 20 },
];

/** Five seconds. */
const SCHEDULE: Schedule = { warmUpBlocks: 0, blocks: 30, callsPerBlock: 10 };

/** The error is averaged over the ends of this many blocks: the last second. */
const JUDGED_BLOCKS = 6;

export async function benchWorld(run: Run): Promise<Row[]> {
  const peers = [await loadRapier(), await loadJolt(), await loadHavok()];
  const engines = [ourEngine(), ...peers];
  const sizeOf = (warmUpCount: number): SceneSize => (run.effort < 1 ? { count: warmUpCount } : {});
  const rows: Row[] = [];
  for (const { sceneOf, measure, errorOf, warmUpCount } of CONTESTS) {
    run.report(`Racing by ${measure}`);
    await race(engines, sceneOf({ count: warmUpCount }), errorOf);
    const scene = sceneOf(sizeOf(warmUpCount));
    const [our, ...theirs] = await race(engines, scene, errorOf);
    rows.push(
      ...theirs.map((peer, i) => ({
        scene: scene.name,
        peer: peers[i].name,
        ratio: peer.ms / our.ms,
        ourMs: our.ms,
        peerMs: peer.ms,
        measure,
        ourError: our.errorMm,
        peerError: peer.errorMm,
      })),
    );
  }
  for (const { sceneOf, warmUpCount } of CONTESTS) {
    run.report("Timing ten times the bodies");
    rows.push(await benchTenfold((copies) => sceneOf({ ...sizeOf(warmUpCount), copies }), run));
  }
  run.report("Timing a sleeping world");
  return [...rows, await benchSleep(pyramid(sizeOf(CONTESTS[0].warmUpCount)))];
}

interface Result {
  /** Per step. */
  readonly ms: number;
  readonly errorMm: number;
}

async function race(engines: readonly Engine[], scene: WorldScene, errorOf: Measure): Promise<Result[]> {
  const runs: { simulation: Simulation; samples: Float32Array[] }[] = [];
  for (const engine of engines) runs.push({ simulation: await engine.build(scene), samples: [] });
  let blocksLeft = SCHEDULE.blocks;
  const timings = await timeInTurns(
    runs.map((run) => () => run.simulation.step()),
    {
      ...SCHEDULE,
      // Poses are only kept here: judging them makes garbage, whose collection would be timed.
      afterBlock(): void {
        if (--blocksLeft >= JUDGED_BLOCKS) return;
        for (const { simulation, samples } of runs) {
          const poses = new Float32Array(FLOATS_PER_POSE * scene.bodies.length);
          simulation.readPoses(poses);
          samples.push(poses);
        }
      },
    },
  );
  for (const { simulation } of runs) simulation.dispose();
  return runs.map(({ samples }, i) => ({
    ms: timings[i].mean / 1000,
    errorMm: 1000 * mean(samples.map((poses) => errorOf(scene, poses))),
  }));
}
