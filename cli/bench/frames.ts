// Whole frames of a dance, beside babylon-mmd's MmdWasmRuntime.
//
// A whole frame is `beforePhysics`, `afterPhysics` and the skinning matrices, with physics inline. The main thread's time
// is the same with a worker and a gaze, and the worker's is what the solver reports of itself. The distance is the mean
// one between a body's path and its path under Bullet, without the worst twentieth of the bodies. It is taken inline,
// since a worker that is on time gives the same bits.
import { setTimeout as sleep } from "node:timers/promises";
import { Gaze, type MmdWorkerModel, type MmdWorkerRuntime } from "../../src/entries/index.js";
import { BULLET, wasmRuntime, yuremono } from "../../scenes/harness/runtimes.js";
import { type Row, compare } from "./report.js";
import { type RuntimeFactory, type Dancer, looping, startDancer } from "../../scenes/harness/fixture.js";
import type { Run, Subject } from "./suite.js";
import { distanceBetween, recordSway, shuffleJoints } from "../../scenes/harness/sway.js";
import { type Schedule, type Timing, shorten, timeInTurns } from "./timing.js";
import { median, quantile } from "../../scenes/math/statistics.js";

/** 20 s of the dance, after 40 s in which scripts that run once a frame reach their optimised form. */
export const BACK_TO_BACK: Schedule = { warmUpBlocks: 48, blocks: 24, callsPerBlock: 50 };

/** Frame by frame, with time for the worker to finish and for the caches to cool. */
const PACED: Schedule = { warmUpBlocks: 600, blocks: 600, callsPerBlock: 1, idle: () => sleep(2) };

const SWAY = { seconds: 10 };
const QUICK_SWAY = { seconds: 3 };

/** @param otherPeers Further runtimes to race whole frames with, by name. */
export async function benchFrames(
  { name, fixture }: Subject,
  { effort, report }: Run,
  otherPeers: Readonly<Record<string, RuntimeFactory>> = {},
): Promise<Row[]> {
  const gazing = await startDancer(yuremono(), fixture);
  const canGaze = addGaze(gazing);
  const dancers: Dancer[] = [gazing];
  for (const createRuntime of [yuremono(), wasmRuntime(true), ...Object.values(otherPeers)])
    dancers.push(await startDancer(createRuntime, fixture));
  const [withGaze, ours, bullet, ...others] = await timeDancers(dancers, {
    ...shorten(BACK_TO_BACK, effort),
    onProgress: (share) => report("Timing whole frames", share),
  });

  const threaded = [await startDancer(yuremono("shared"), fixture), await startDancer(yuremono("transfer"), fixture)];
  if (canGaze) threaded.forEach(addGaze);
  const workerTimes = threaded.map((): number[] => []);
  const [poseOnly, ...mainThread] = await timeDancers([await startDancer(wasmRuntime(false), fixture), ...threaded], {
    ...shorten(PACED, effort),
    afterBlock: () =>
      threaded.forEach(({ runtime }, i) =>
        workerTimes[i].push(1000 * (runtime as MmdWorkerRuntime).statistics.solverTime),
      ),
    onProgress: (share) => report("Timing the main thread", share),
  });

  report("Comparing the sway with Bullet's");
  const sway = effort < 1 ? QUICK_SWAY : SWAY;
  const bulletSway = await recordSway(wasmRuntime(true), fixture, sway);
  const distanceOf = async (createRuntime: RuntimeFactory, variant = fixture): Promise<number> =>
    distanceBetween(await recordSway(createRuntime, variant, sway), bulletSway);
  const distance = await distanceOf(yuremono());
  const peerOwnDistance = await distanceOf(wasmRuntime(true), { ...fixture, arrange: shuffleJoints });

  const rows: Row[] = [{ ...compare(`${name}, whole frame`, ours, BULLET, bullet), distance, peerOwnDistance }];
  for (const [i, [peer, createPeer]] of Object.entries(otherPeers).entries()) {
    rows.push({
      ...compare(`${name}, whole frame`, ours, peer, others[i]),
      distance,
      peerDistance: await distanceOf(createPeer),
    });
  }
  for (const [i, mode] of ["shared", "transfer"].entries()) {
    rows.push({
      ...compare(`${name}, main thread, ${mode}`, mainThread[i], "MmdWasmRuntime without physics", poseOnly),
      workerMedianUs: median(workerTimes[i]),
      workerP99Us: quantile(workerTimes[i], 0.99),
      distance,
    });
  }
  if (canGaze) rows.push(compare(`${name}, whole frame with gaze`, withGaze, "yuremono without gaze", ours));
  return rows;
}

function addGaze({ model, scene }: Dancer<MmdWorkerModel>): boolean {
  try {
    new Gaze(model, { target: scene.activeCamera });
    return true;
  } catch (error) {
    console.error(`No gaze row: ${(error as Error).message}`);
    return false;
  }
}

/** Times the dancers' frames in turns, and then disposes of their scenes. */
export async function timeDancers(dancers: readonly Dancer[], schedule: Schedule): Promise<Timing[]> {
  const timings = await timeInTurns(dancers.map(looping), schedule);
  for (const { scene } of dancers) scene.dispose();
  return timings;
}
