// A pyramid, a pile and heaps of ragdolls, beside Rapier, Jolt and Havok. A step's cost changes as the bodies land,
// so engines are compared by their mean over the whole run. The rows of world/growth.ts follow.
// Continuous collision is off for all but Havok, which has no switch for it.
import type { Row } from "../../cli/bench/report.js";
import type { Run } from "../../cli/bench/suite.js";
import { type Schedule, timeInTurns } from "../../cli/bench/timing.js";
import { mean } from "../../scenes/math/statistics.js";
import { pile, pyramid, ragdolls, type SceneSize, type WorldScene } from "../../scenes/worlds.js";
import { type Engine, FLOATS_PER_POSE, type Simulation } from "../world/Engine.js";
import { benchSleep, benchTenfold } from "../world/growth.js";
import { loadHavok } from "../world/havok.js";
import { loadJolt } from "../world/jolt.js";
import { ourEngine } from "../world/ours.js";
import { type Measure, meanDrift, meanJointGap, meanPenetration } from "../world/quality.js";
import { loadRapier } from "../world/rapier.js";

/** A scene, and the error by which the engines are judged in it. */
interface Race {
  readonly sceneOf: (size?: SceneSize) => WorldScene;
  readonly measure: string;
  readonly errorOf: Measure;
  /** The size of a first race that is not reported: V8 optimises the engines meanwhile. */
  readonly warmUpCount: number;
}

const RACES: readonly Race[] = [
  { sceneOf: pyramid, measure: "drift (mm)", errorOf: meanDrift, warmUpCount: 140 },
  { sceneOf: pile, measure: "penetration (mm)", errorOf: meanPenetration, warmUpCount: 200 },
  { sceneOf: ragdolls, measure: "joint gap (mm)", errorOf: meanJointGap, warmUpCount: 20 },
];

/** A race lasts five simulated seconds. */
const SCHEDULE: Schedule = { warmUpBlocks: 0, blocks: 30, callsPerBlock: 10 };

/** The error is averaged over the ends of this many blocks: the last second. */
const JUDGED_BLOCKS = 6;

export async function benchWorld(run: Run): Promise<Row[]> {
  const peers = [await loadRapier(), await loadJolt(), await loadHavok()];
  const engines = [ourEngine(), ...peers];
  const sizeOf = (warmUpCount: number): SceneSize => (run.effort < 1 ? { count: warmUpCount } : {});
  const rows: Row[] = [];
  for (const { sceneOf, measure, errorOf, warmUpCount } of RACES) {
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
  for (const { sceneOf, warmUpCount } of RACES) {
    run.report("Timing ten times the bodies");
    rows.push(await benchTenfold((copies) => sceneOf({ ...sizeOf(warmUpCount), copies }), run));
  }
  run.report("Timing a sleeping world");
  return [...rows, await benchSleep(pyramid(sizeOf(RACES[0].warmUpCount)))];
}

interface Result {
  /** The mean time of a step. */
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
