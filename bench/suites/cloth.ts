// A curtain and eight capsules, beside jolt-physics. Both engines get the same mesh, pins, masses, motion, thickness,
// friction and damping, edges as stiff as they can make them, and one thread. Neither has air or tethers, which would
// bear the weight and hide how well the edges hold. Neither is timed while its positions are read.
// Bending is not matched: ours has cotton's hinges, and Jolt has soft distance edges.
// Only Jolt's multithreaded builds have SIMD, so it is one of those, with no workers.
import initJolt from "jolt-physics/wasm-compat-multithread";
import { fabrics } from "../../src/entries/cloth.js";
import type { Curtain, CurtainPlan } from "../cloth/Curtain.js";
import { JOLT_SUBSTEPS, joltCurtain } from "../cloth/jolt.js";
import { ourCurtain } from "../cloth/ours.js";
import { MemoryMeter } from "../instruments/MemoryMeter.js";
import type { Row } from "../../cli/bench/report.js";
import type { Run } from "../../cli/bench/suite.js";
import { type Schedule, timeInTurns } from "../../cli/bench/timing.js";
import { type CapsulePose, type Grid, curtain, stretchOf } from "../../scenes/cloth.js";

/**
 * Particles along a side, and substeps enough for our cloth to stretch less than Jolt's at that size.
 * Jolt has twice the edges, and its bend edges bear load too.
 */
const SIZES = [
  { side: 32, substeps: 5 },
  { side: 64, substeps: 6 },
  { side: 200, substeps: 9 },
];

/** One second to warm up, and five that count. */
const SCHEDULE: Schedule = { warmUpBlocks: 12, blocks: 60, callsPerBlock: 5 };
const STEPS = (SCHEDULE.warmUpBlocks + SCHEDULE.blocks) * SCHEDULE.callsPerBlock;

export async function benchCloth({ effort, report }: Run): Promise<Row[]> {
  const jolt = await initJolt();
  const motion = Array.from({ length: STEPS + 1 }, (_, step) =>
    Array.from({ length: curtain.capsuleCount }, (_, capsule) => curtain.poseAt(capsule, step * curtain.timeStep)),
  );
  const rows = [];
  // The first race is not reported: V8 optimises both engines in the background meanwhile.
  for (const { side, substeps } of [SIZES[1], ...(effort < 1 ? SIZES.slice(0, -1) : SIZES)]) {
    report(`Racing curtains of ${side * side} particles`);
    const sheet = curtain.sheet(side);
    const plan = { sheet, inverseMasses: inverseMassesOf(sheet), poses: motion[0] };
    const peer = joltCurtain(jolt, plan);
    const [ours, theirs] = await race([await ourCurtain(plan, substeps), peer], sheet, motion);
    const particles = side * side;
    rows.push({
      scene: `curtain, ${particles} particles, ${curtain.capsuleCount} capsules`,
      peer: "jolt-physics soft body",
      ratio: theirs.median / ours.median,
      medianUs: ours.median,
      peerMedianUs: theirs.median,
      stretch: ours.stretch,
      peerStretch: theirs.stretch,
      worstStretch: ours.worstStretch,
      peerWorstStretch: theirs.worstStretch,
      substeps,
      peerSubsteps: JOLT_SUBSTEPS,
      peerEdges: peer.edges,
      nsPerParticleSubstep: (1000 * ours.median) / particles / substeps,
      bytesPerParticle: (await bytesOf(plan)) / particles,
    });
  }
  return rows.slice(1);
}

interface Result {
  readonly median: number;
  /** The mean stretch of the grid's rows and columns, averaged over the run. */
  readonly stretch: number;
  /** The stretch of the worst such edge, averaged over the run. */
  readonly worstStretch: number;
}

async function race(curtains: readonly Curtain[], sheet: Grid, motion: readonly CapsulePose[][]): Promise<Result[]> {
  const runs = curtains.map((engine) => ({ engine, steps: 0, stretch: 0, worstStretch: 0 }));
  const timings = await timeInTurns(
    runs.map((run) => () => run.engine.step(motion[++run.steps])),
    {
      ...SCHEDULE,
      afterBlock(): void {
        for (const run of runs) {
          const { mean, worst } = stretchOf(sheet, run.engine.positions());
          run.stretch += mean / SCHEDULE.blocks;
          run.worstStretch += worst / SCHEDULE.blocks;
        }
      },
    },
  );
  for (const engine of curtains) engine.dispose();
  return runs.map(({ stretch, worstStretch }, i) => ({ median: timings[i].median, stretch, worstStretch }));
}

/** The particles' inverse masses for cotton, as `ClothWorld` finds them: each corner of a triangle carries a third. */
function inverseMassesOf({ positions, indices, firstRow }: Grid): Float64Array {
  const cornerMass = (fabrics.cotton.density * (positions[3] - positions[0]) ** 2) / 6;
  const masses = new Float64Array(positions.length / 3);
  for (const vertex of indices) masses[vertex] += cornerMass;
  for (const pin of firstRow) masses[pin] = Infinity;
  return masses.map((mass) => 1 / mass);
}

/** What a running cloth adds to an empty world: script objects, arrays and WebAssembly memory. */
async function bytesOf(plan: CurtainPlan): Promise<number> {
  const meter = await MemoryMeter.start();
  let before = 0;
  const engine = await ourCurtain(plan, 1, async () => void (before = (await meter.read()).total));
  await engine.step(plan.poses);
  const after = (await meter.read()).total;
  engine.dispose();
  return after - before;
}
