// For how long a cold start blocks the main thread, beside MmdWasmRuntime with Bullet.
//
// Each start is in a fresh process whose scripts, mesh and motion are already loaded. Both sides read and compile their
// WebAssembly asynchronously. What counts is the time for which the event loop is busy, so waiting for a file, the
// compiler or a worker does not. Figures are medians of several starts, in turns. The ratio covers starting the runtime
// and creating the model; `totalRatio` adds binding the motion and the first ten frames with their skinning matrices,
// where deferred work would show. `secondCopyShare` is the time to create the model again from a second load of its
// file, over `modelMs`. With a core to spare, that copy's world also gets a worker of its own.
import { BULLET } from "../../scenes/harness/runtimes.js";
import type { Row } from "../../cli/bench/report.js";
import type { Run, Subject } from "../../cli/bench/suite.js";
import { median } from "../../scenes/math/statistics.js";
import { runProbe } from "../probes/runProbe.js";
import type { Blocking } from "../probes/start.js";

const STARTS = 5;
const MODES = ["shared", "inline"] as const;

export async function benchStart({ name, fixture }: Subject, { effort, report }: Run): Promise<Row[]> {
  const sides = ["bullet", ...MODES] as const;
  const starts = sides.map((): Blocking[] => []);
  for (let round = 0; round < effort * STARTS; round++) {
    report("Starting cold", round / (effort * STARTS));
    for (const [i, side] of sides.entries()) starts[i].push(await runProbe("start", side, fixture));
  }
  const [peer, ...ours] = starts.map((runs) => {
    const of = (...parts: (keyof Blocking)[]): number =>
      median(runs.map((run) => parts.reduce((sum, part) => sum + run[part], 0)));
    const parts = { runtime: of("runtime"), model: of("model"), motion: of("motion"), frames: of("frames") };
    return {
      ...parts,
      secondCopy: of("secondCopy"),
      start: of("runtime", "model"),
      total: of("runtime", "model", "motion", "frames"),
    };
  });
  return ours.map((our, i) => ({
    scene: `${name}, cold start, ${MODES[i]}`,
    peer: BULLET,
    ratio: peer.start / our.start,
    totalRatio: peer.total / our.total,
    runtimeMs: our.runtime,
    peerRuntimeMs: peer.runtime,
    modelMs: our.model,
    peerModelMs: peer.model,
    motionMs: our.motion,
    peerMotionMs: peer.motion,
    framesMs: our.frames,
    peerFramesMs: peer.frames,
    secondCopyMs: our.secondCopy,
    peerSecondCopyMs: peer.secondCopy,
    secondCopyShare: our.secondCopy / our.model,
  }));
}
