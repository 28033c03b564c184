// What models cost while they do not dance, as inline frames of a crowd, beside the same crowd dancing.
//
// The crowds take turns, back to back. In those at rest the motion has stopped, and the hair has had time to fall asleep.
// One of those has a default gaze at the camera, whose eyes dart now and then. In another the eyes alone follow a point
// that circles, so that they move in every frame.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { type Row, compare } from "../../cli/bench/report.js";
import type { Run, Subject } from "../../cli/bench/suite.js";
import { type Schedule, shorten, timeInTurns } from "../../cli/bench/timing.js";
import { looping } from "../../scenes/harness/fixture.js";
import { Gaze } from "../../src/entries/index.js";
import { type Crowd, startCrowd } from "./crowd.js";

const MODELS = 10;

/** All crowds dance for this many frames before any stops. */
const OPENING_FRAMES = 120;

/** Twenty seconds in which to fall asleep and be optimised, and ten that count. */
const SCHEDULE: Schedule = { warmUpBlocks: 120, blocks: 60, callsPerBlock: 10 };

/** The circle of the point that the eyes follow: its radius (model units), and the angle of a frame. */
const CIRCLE = { radius: 2, step: 0.05 };

/** Each brings a dancing crowd into its state, and returns its frame. */
const STATES: Readonly<Record<string, (crowd: Crowd) => () => void>> = {
  "at rest": rest,
  "at rest, gazing at the camera"(crowd) {
    for (const model of crowd.runtime.models) new Gaze(model, { target: crowd.scene.activeCamera });
    return rest(crowd);
  },
  "at rest, with moving eyes"(crowd) {
    const centre = crowd.scene.activeCamera!.position;
    const target = new Vector3();
    for (const model of crowd.runtime.models) new Gaze(model, { target, shares: { neck: 0, head: 0 } });
    const frame = rest(crowd);
    let angle = 0;
    return () => {
      angle += CIRCLE.step;
      target.set(CIRCLE.radius * Math.cos(angle), CIRCLE.radius * Math.sin(angle), 0).addInPlace(centre);
      frame();
    };
  },
  paused(crowd) {
    for (const model of crowd.runtime.models) model.isPaused = true;
    return looping(crowd);
  },
};

export async function benchIdle({ name, fixture }: Subject, { effort, report }: Run): Promise<Row[]> {
  const crowds = [];
  const frames = [];
  for (const enter of [looping, ...Object.values(STATES)]) {
    const crowd = await startCrowd("inline", fixture, MODELS);
    for (let i = 0; i < effort * OPENING_FRAMES; i++) crowd.drawnFrame();
    crowds.push(crowd);
    frames.push(enter(crowd));
  }
  const [dancing, ...idle] = await timeInTurns(frames, {
    ...shorten(SCHEDULE, effort),
    onProgress: (share) => report("Timing idle crowds", share),
  });
  for (const { scene } of crowds) scene.dispose();
  return Object.keys(STATES).map((state, i) => ({
    ...compare(`${MODELS} × ${name}, ${state}`, idle[i], "the same crowd, dancing", dancing),
    // A median would leave out the few frames in which eyes dart.
    ratioOfMeans: dancing.mean / idle[i].mean,
  }));
}

function rest({ runtime, drawnFrame }: Crowd): () => void {
  runtime.pauseAnimation();
  return drawnFrame;
}
