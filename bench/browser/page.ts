// The part of suites/browser.ts that runs in the page.
import { MmdWasmInstanceTypeMPR } from "babylon-mmd/esm/Runtime/Optimized/InstanceType/multiPhysicsRelease.js";
import { MmdWasmInstanceTypeSPR } from "babylon-mmd/esm/Runtime/Optimized/InstanceType/singlePhysicsRelease.js";
import { GetMmdWasmInstance, type IMmdWasmInstanceType } from "babylon-mmd/esm/Runtime/Optimized/mmdWasmInstance.js";
import { MmdWasmRuntimeAnimationEvaluationType as Evaluation } from "babylon-mmd/esm/Runtime/Optimized/mmdWasmRuntime.js";
import { MmdWasmPhysics } from "babylon-mmd/esm/Runtime/Optimized/Physics/mmdWasmPhysics.js";
import { MmdWorkerRuntime } from "../../src/entries/index.js";
import { Display } from "../instruments/Display.js";
import { type Row, compare } from "../../cli/bench/report.js";
import { type RuntimeFactory, type Dancer, looping, startDancer } from "../../scenes/harness/fixture.js";
import { startWasmRuntime } from "../../scenes/harness/startWasmRuntime.js";
import { type Schedule, shorten, timeInTurns } from "../../cli/bench/timing.js";

/** What the page is asked to time. The files themselves are served as "model" and "motion". */
export interface Race {
  readonly name: string;
  readonly extension: string | undefined;
  readonly effort: number;
}

declare global {
  interface Window {
    runRace(race: Race): Promise<Row[]>;
  }
}

const WARM_UP_FRAMES = 900;
const SCHEDULE: Schedule = { warmUpBlocks: 1, blocks: 8, callsPerBlock: 30 };

const MODES = ["shared", "transfer"] as const;
const PEERS = {
  "MmdWasmRuntime, single-threaded": bullet(new MmdWasmInstanceTypeSPR(), Evaluation.Immediate),
  "MmdWasmRuntime, multi-threaded and buffered": bullet(new MmdWasmInstanceTypeMPR(), Evaluation.Buffered),
};

function bullet(build: IMmdWasmInstanceType, evaluation: Evaluation): RuntimeFactory {
  return async (scene) => {
    const started = startWasmRuntime(await GetMmdWasmInstance(build), scene, new MmdWasmPhysics(scene));
    started.runtime.evaluationType = evaluation;
    return started;
  };
}

async function download(path: string): Promise<Uint8Array> {
  return new Uint8Array(await (await fetch(path)).arrayBuffer());
}

/** Runs frames back to back, so that V8 optimises the scripts. The peer waits for its threads by itself. */
async function warmUp(dancer: Dancer, frames: number): Promise<void> {
  const frame = looping(dancer);
  for (let i = 0; i < frames; i++) {
    frame();
    if (dancer.runtime instanceof MmdWorkerRuntime) await dancer.runtime.stepAsync(0);
  }
}

window.runRace = async ({ name, extension, effort }) => {
  if (!crossOriginIsolated) throw new Error("The page is not cross-origin isolated.");
  const fixture = { model: await download("model"), extension, motion: await download("motion") };
  const ourFactories = MODES.map((threading): RuntimeFactory => async (scene) => ({
    runtime: await MmdWorkerRuntime.create(scene, { threading }),
  }));
  const dancers = [];
  for (const createRuntime of [...ourFactories, ...Object.values(PEERS)])
    dancers.push(await startDancer(createRuntime, fixture));
  for (const dancer of dancers) await warmUp(dancer, effort * WARM_UP_FRAMES);

  const display = new Display();
  const timings = await timeInTurns(dancers.map(looping), {
    ...shorten(SCHEDULE, effort),
    idle: () => display.nextFrame(),
  });
  return MODES.flatMap((mode, i) =>
    Object.keys(PEERS).map((peer, j) =>
      compare(`${name}, Chromium's main thread, ${mode}`, timings[i], peer, timings[MODES.length + j]),
    ),
  );
};
