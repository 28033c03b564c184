// Whole frames of a dance, beside babylon-mmd's MmdWasmRuntime.
import { setTimeout as sleep } from "node:timers/promises";
import { Gaze, type MmdWorkerModel } from "../src/index.js";
import { type Act, type Dancer, stage, wasmRuntime, yuremono } from "./harness/contenders.js";
import type { Row } from "./harness/report.js";
import { distanceBetween, recordSway, shuffleJoints } from "./harness/sway.js";
import { type Schedule, type Timing, timeInTurns } from "./harness/timing.js";

/** 20 s of the dance, after 40 s in which scripts that run once a frame reach their optimised form. */
const BACK_TO_BACK: Schedule = { warmUpBlocks: 48, blocks: 24, callsPerBlock: 50 };

/** Frame by frame, with time for the worker to finish and for the caches to cool. */
const PACED: Schedule = { warmUpBlocks: 400, blocks: 400, callsPerBlock: 1, rest: () => sleep(2) };

const SWAY = { seconds: 10 };

export async function benchFrames(
  scene: string,
  act: Act,
  report?: (task: string, share?: number) => void,
): Promise<Row[]> {
  const gazing = await stage(yuremono(), act);
  const canGaze = addGaze(gazing);
  const [bullet, ours, withGaze] = await time(
    [await stage(wasmRuntime(true), act), await stage(yuremono(), act), gazing],
    { ...BACK_TO_BACK, onProgress: (share) => report?.("Timing whole frames", share) },
  );
  const threaded = [await stage(yuremono("shared"), act), await stage(yuremono("transfer"), act)];
  const [poseOnly, shared, transfer] = await time([await stage(wasmRuntime(false), act), ...threaded], {
    ...PACED,
    onProgress: (share) => report?.("Timing the main thread", share),
  });

  report?.("Comparing the sway with Bullet's");
  const bulletSway = await recordSway(wasmRuntime(true), act, SWAY);
  const shuffledSway = await recordSway(wasmRuntime(true), { ...act, arrange: shuffleJoints }, SWAY);
  const quality = {
    distance: distanceBetween(await recordSway(yuremono(), act, SWAY), bulletSway),
    peerOwnDistance: distanceBetween(shuffledSway, bulletSway),
  };
  return [
    { ...compare(`${scene}, whole frame`, ours, "MmdWasmRuntime with Bullet", bullet), ...quality },
    compare(`${scene}, main thread, shared`, shared, "MmdWasmRuntime without physics", poseOnly),
    compare(`${scene}, main thread, transfer`, transfer, "MmdWasmRuntime without physics", poseOnly),
    ...(canGaze ? [compare(`${scene}, whole frame with gaze`, withGaze, "yuremono without gaze", ours)] : []),
  ];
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

async function time(dancers: readonly Dancer[], schedule: Schedule): Promise<Timing[]> {
  const tasks = dancers.map(({ runtime, frame }) => (): void => {
    if (!runtime.isAnimationPlaying) {
      void runtime.seekAnimation(0, false);
      void runtime.playAnimation();
    }
    frame();
  });
  const timings = await timeInTurns(tasks, schedule);
  for (const { scene } of dancers) scene.dispose();
  return timings;
}

function compare(scene: string, ours: Timing, peer: string, theirs: Timing): Row {
  return {
    scene,
    peer,
    ratio: theirs.median / ours.median,
    medianUs: ours.median,
    peerMedianUs: theirs.median,
    p99Us: ours.p99,
    peerP99Us: theirs.p99,
  };
}
