// Where the time of an inline frame goes.
//
// The shipped kernel is timed beside Bullet. Then V8's sampling profiler watches the same dance on the build with names,
// in which the functions of the phases are not inlined, and each sample goes to the innermost phase on its stack.
// A phase's time is its share of the samples, times the shipped kernel's median frame.
import { execFileSync } from "node:child_process";
import type { Profiler, Runtime } from "node:inspector";
import { Session } from "node:inspector/promises";
import { fileURLToPath } from "node:url";
import { PHASE_FUNCTIONS } from "../../tools/dialect/phases.js";
import { MmdWorkerRuntime } from "../../src/entries/index.js";
import { BACK_TO_BACK, timeDancers } from "../../cli/bench/frames.js";
import { BULLET, wasmRuntime, yuremono } from "../../scenes/harness/runtimes.js";
import type { Row } from "../../cli/bench/report.js";
import { type ModelFixture, looping, startDancer } from "../../scenes/harness/fixture.js";
import type { Run, Subject } from "../../cli/bench/suite.js";
import { shorten } from "../../cli/bench/timing.js";

export const PHASES = [
  "pose",
  "broadPhase",
  "narrowPhase",
  "setUp",
  "solve",
  "integrate",
  "handOver",
  "skinning",
  "script",
] as const;
export type Phase = (typeof PHASES)[number];

/** The phase of a function that is not one of `PHASE_FUNCTIONS`, by its path. Any other belongs to its caller's. */
const FOLDERS: readonly (readonly [RegExp, Phase])[] = [
  [/skinning|\/Bones\/skeleton\.js/i, "skinning"],
  [/^assembly\/(animation|skeleton)\//, "pose"],
  [/^assembly\/(rig|protocol)\/|\/src\/solver\//, "handOver"],
];

const ROOT = new URL("../../", import.meta.url);
const NAMED_KERNEL = new URL(".cache/yuremono-names.wasm", ROOT);

const WARM_UP_FRAMES = 2400;
/** How long the profiler runs (ms), and the time between its samples (µs). */
const PROFILING = { duration: 5000, interval: 200 };

export async function benchPhases({ name, fixture }: Subject, run: Run): Promise<Row[]> {
  const shares = await sharePhases(fixture, run);
  const [ours, bullet] = await timeDancers(
    [await startDancer(yuremono(), fixture), await startDancer(wasmRuntime(true), fixture)],
    {
      ...shorten(BACK_TO_BACK, run.effort),
      onProgress: (share) => run.report("Timing whole frames", share),
    },
  );
  return [phaseRow(name, ours.median, bullet.median, shares)];
}

/** The row that splits a frame's time (µs) by phase. */
export function phaseRow(scene: string, ours: number, bullet: number, shares: Record<Phase, number>): Row {
  const times = Object.fromEntries(PHASES.map((phase) => [`${phase}Us`, shares[phase] * ours]));
  return { scene, peer: BULLET, ratio: bullet / ours, medianUs: ours, ...times };
}

/** The shares add up to 1. */
export async function sharePhases(fixture: ModelFixture, { effort, report }: Run): Promise<Record<Phase, number>> {
  report("Building the kernel with names");
  execFileSync(process.execPath, [".cache/dialect/build.js", "--names", "--out", fileURLToPath(NAMED_KERNEL)], {
    cwd: ROOT,
  });

  report("Profiling");
  const options = { threading: "inline", wasmUrl: NAMED_KERNEL } as const;
  const dancer = await startDancer(
    async (scene) => ({ runtime: await MmdWorkerRuntime.create(scene, options) }),
    fixture,
  );
  const frame = looping(dancer);
  for (let i = 0; i < effort * WARM_UP_FRAMES; i++) frame();
  const session = new Session();
  session.connect();
  await session.post("Profiler.enable");
  await session.post("Profiler.setSamplingInterval", { interval: PROFILING.interval });
  await session.post("Profiler.start");
  danceFor(frame, effort * PROFILING.duration);
  const { profile } = await session.post("Profiler.stop");
  session.disconnect();
  dancer.scene.dispose();
  return attribute(profile);
}

/** Only the samples under this function count. */
function danceFor(frame: () => void, milliseconds: number): void {
  const end = performance.now() + milliseconds;
  while (performance.now() < end) for (let i = 0; i < BACK_TO_BACK.callsPerBlock; i++) frame();
}

function attribute({ nodes }: Profiler.Profile): Record<Phase, number> {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const samples = new Map<Phase, number>();
  const visit = ({ callFrame, hitCount = 0, children = [] }: Profiler.ProfileNode, outer?: Phase): void => {
    const phase = callFrame.functionName === danceFor.name ? "script" : outer && (phaseOf(callFrame) ?? outer);
    if (phase) samples.set(phase, (samples.get(phase) ?? 0) + hitCount);
    for (const id of children) visit(byId.get(id)!, phase);
  };
  visit(nodes[0]);
  const total = [...samples.values()].reduce((sum, count) => sum + count, 0);
  return Object.fromEntries(PHASES.map((phase) => [phase, (samples.get(phase) ?? 0) / total])) as Record<Phase, number>;
}

function phaseOf({ functionName, url }: Runtime.CallFrame): Phase | undefined {
  const name = functionName.replace(/^\$/, "");
  if (Object.hasOwn(PHASE_FUNCTIONS, name)) return PHASE_FUNCTIONS[name as keyof typeof PHASE_FUNCTIONS];
  return FOLDERS.find(([pattern]) => pattern.test(name) || pattern.test(url))?.[1];
}
