// A curtain and eight capsules, beside jolt-physics. Both engines get the same mesh, pins, masses, motion, thickness,
// friction and damping, edges as stiff as they can make them, and one thread. Neither has air or tethers, which would
// bear the weight and hide how well the edges hold. Neither is timed while its positions are read.
//
// Jolt runs twice. With bending matched it has our edges, and dihedral hinges as stiff as ours; a strip that droops over
// an edge shows that the two then bend alike. Its other way to bend, by distance edges, is cheaper and is not matched.
// Only Jolt's multithreaded builds have SIMD, so it is one of those, with no workers.
import type Jolt from "jolt-physics";
import initJolt from "jolt-physics/wasm-compat-multithread";
import type { Curtain, CurtainPlan } from "../cloth/Curtain.js";
import { type JoltSettings, joltCurtain } from "../cloth/jolt.js";
import { ourCurtain } from "../cloth/ours.js";
import { MemoryMeter } from "../instruments/MemoryMeter.js";
import type { Row } from "../../cli/bench/report.js";
import type { Run } from "../../cli/bench/suite.js";
import { type Schedule, timeInTurns } from "../../cli/bench/timing.js";
import { type CapsulePose, type Grid, curtain, grid, stretchOf } from "../../scenes/cloth.js";
import { mean } from "../../scenes/math/statistics.js";

const PEERS = { matched: "Jolt, bending matched", edges: "Jolt, bending by edges" } as const;

interface Race {
  /** The particles along a side. */
  readonly side: number;
  /** Enough for our cloth to stretch less than Jolt's. */
  readonly substeps: number;
  readonly jolt: JoltSettings;
}

/**
 * With bending matched, both take a cloth's default of 10 substeps. Without its bend edges Jolt needs some give in the
 * others: with none its smallest curtain jitters and stretches more, and the larger ones blow up. With bending by edges
 * it has twice the edges, which all bear load, so that our cloth needs more substeps than it does.
 */
const RACES: readonly Race[] = [
  { side: 32, substeps: 10, jolt: { bending: "matched", substeps: 10, edgeCompliance: 0.001 } },
  { side: 64, substeps: 10, jolt: { bending: "matched", substeps: 10, edgeCompliance: 0.003 } },
  { side: 200, substeps: 10, jolt: { bending: "matched", substeps: 10, edgeCompliance: 0.06 } },
  { side: 32, substeps: 5, jolt: { bending: "edges", substeps: 5, edgeCompliance: 0 } },
  { side: 64, substeps: 6, jolt: { bending: "edges", substeps: 5, edgeCompliance: 0 } },
  { side: 200, substeps: 9, jolt: { bending: "edges", substeps: 5, edgeCompliance: 0 } },
];

/** The most particles along a side in a quick trial. */
const QUICK_SIDE = 64;

/** One second to warm up, and five that count. */
const SCHEDULE: Schedule = { warmUpBlocks: 12, blocks: 60, callsPerBlock: 5 };
const STEPS = (SCHEDULE.warmUpBlocks + SCHEDULE.blocks) * SCHEDULE.callsPerBlock;

/** A cantilever test: strips of these lengths (m) reach out level from a clamp, and are left to come to rest. */
const STRIP = { lengths: [0.03, 0.05, 0.08], width: 0.04, spacing: 0.005, substeps: 100, damping: 10, steps: 120 };

export async function benchCloth({ effort, report }: Run): Promise<Row[]> {
  const jolt = await initJolt();
  const motion = Array.from({ length: STEPS + 1 }, (_, step) =>
    Array.from({ length: curtain.capsuleCount }, (_, capsule) => curtain.poseAt(capsule, step * curtain.timeStep)),
  );
  const races = RACES.filter(({ side }) => effort >= 1 || side <= QUICK_SIDE);
  const rows = [];
  // The first race is not reported: V8 optimises both engines in the background meanwhile.
  for (const { side, substeps, jolt: settings } of [races[0], ...races]) {
    const particles = side * side;
    report(`Racing curtains of ${particles} particles`);
    const plan = { sheet: curtain.sheet(side), poses: motion[0], damping: curtain.damping };
    const engines = [await ourCurtain(plan, substeps), joltCurtain(jolt, plan, settings)];
    const [ours, theirs] = await race(engines, plan.sheet, motion);
    rows.push({
      scene: `curtain, ${particles} particles, ${curtain.capsuleCount} capsules`,
      peer: PEERS[settings.bending],
      ratio: theirs.median / ours.median,
      medianUs: ours.median,
      peerMedianUs: theirs.median,
      stretch: ours.stretch,
      peerStretch: theirs.stretch,
      worstStretch: ours.worstStretch,
      peerWorstStretch: theirs.worstStretch,
      substeps,
      peerSubsteps: settings.substeps,
      nsPerParticleSubstep: (1000 * ours.median) / particles / substeps,
      bytesPerParticle: (await bytesOf(plan)) / particles,
    });
  }
  report("Letting strips droop");
  for (const length of STRIP.lengths) rows.push(await compareDroop(jolt, length));
  return rows.slice(1);
}

/** The row of a strip. Its ratio is how far Jolt's tip sinks over how far ours does. */
async function compareDroop(jolt: typeof Jolt, length: number): Promise<Row> {
  const { width, spacing, substeps, damping, steps } = STRIP;
  const [columns, rows] = [Math.round(width / spacing) + 1, Math.round(length / spacing) + 2];
  const flat = grid(columns, rows, (across, down) => [width * across, 0, (length + spacing) * down]);
  const plan = { sheet: { ...flat, firstRow: [...Array(2 * columns).keys()] }, poses: [], damping };
  const droops = [];
  const peer = joltCurtain(jolt, plan, { bending: "matched", substeps, edgeCompliance: 0 });
  for (const strip of [await ourCurtain(plan, substeps), peer]) {
    for (let step = 0; step < steps; step++) await strip.step([]);
    const positions = strip.positions();
    droops.push(-1000 * mean(flat.firstRow.map((column) => positions[3 * ((rows - 1) * columns + column) + 1])));
    strip.dispose();
  }
  const [droopMm, peerDroopMm] = droops;
  return {
    scene: `strip of ${1000 * length} mm`,
    peer: PEERS.matched,
    ratio: peerDroopMm / droopMm,
    droopMm,
    peerDroopMm,
  };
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
          const stretch = stretchOf(sheet, run.engine.positions());
          run.stretch += stretch.mean / SCHEDULE.blocks;
          run.worstStretch += stretch.worst / SCHEDULE.blocks;
        }
      },
    },
  );
  for (const engine of curtains) engine.dispose();
  return runs.map(({ stretch, worstStretch }, i) => ({ median: timings[i].median, stretch, worstStretch }));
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
