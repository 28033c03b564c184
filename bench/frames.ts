// Whole frames of a dance, beside babylon-mmd's MmdWasmRuntime.
import { setTimeout as sleep } from "node:timers/promises";
import { Gaze, type MmdWorkerModel } from "../src/index.js";
import { type Act, type Dancer, stage, wasmRuntime, yuremono } from "./harness/contenders.js";
import type { Row } from "./harness/report.js";
import { type Track, recordSway, reverseJoints, swayDistance } from "./harness/sway.js";
import { type Schedule, type Timing, timeInTurns } from "./harness/timing.js";

/** 1,200 frames, which is 20 s of the dance. */
const BACK_TO_BACK: Schedule = { warmUpBlocks: 8, blocks: 16, callsPerBlock: 50 };

/** Frame by frame, with time for the worker to finish and for the caches to cool. */
const PACED: Schedule = { warmUpBlocks: 400, blocks: 400, callsPerBlock: 1, rest: () => sleep(2) };

const SWAY_FRAMES = 600;

export async function benchFrames(scene: string, act: Act): Promise<Row[]> {
  const gazing = await stage(yuremono(), act);
  const canGaze = addGaze(gazing);
  const [bullet, ours, withGaze] = await time(
    [await stage(wasmRuntime(true), act), await stage(yuremono(), act), gazing],
    BACK_TO_BACK,
  );
  const threaded = [await stage(yuremono("shared"), act), await stage(yuremono("transfer"), act)];
  const [poseOnly, shared, transfer] = await time([await stage(wasmRuntime(false), act), ...threaded], PACED);

  const sway = async (dancer: Promise<Dancer>): Promise<Track> => recordSway(await dancer, SWAY_FRAMES);
  const bulletSway = await sway(stage(wasmRuntime(true), act));
  const quality = {
    distance: swayDistance(await sway(stage(yuremono(), act)), bulletSway),
    peerOwnDistance: swayDistance(await sway(stage(wasmRuntime(true), { ...act, arrange: reverseJoints })), bulletSway),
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
  const timings = await timeInTurns(
    dancers.map(({ frame }) => frame),
    schedule,
  );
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
