// What layers of clips cost: the sampling, blending and solving of a pose, without physics.
//
// Each layer plays the whole dance from another place, with no mask. The second replaces by half and the third adds by
// half, so every key of every layer is sampled and blended. The time is that of `beforePhysics`. Garbage is counted
// over whole frames, as in the suite `memory`.
import { BACK_TO_BACK } from "../../cli/bench/frames.js";
import { type Row, compare } from "../../cli/bench/report.js";
import type { Run, Subject } from "../../cli/bench/suite.js";
import { shorten, timeInTurns } from "../../cli/bench/timing.js";
import { type Dancer, type ModelFixture, loadFixture, startLoadedDancer } from "../../scenes/harness/fixture.js";
import { FRAME } from "../../scenes/harness/headless.js";
import { yuremono } from "../../scenes/harness/runtimes.js";
import type { ClipOptions } from "../../src/entries/index.js";
import { garbageOfFrames } from "../instruments/garbageOfFrames.js";

const LAYERS: readonly ClipOptions[] = [{}, { weight: 0.5 }, { weight: 0.5, additive: true }];

export async function benchClips({ name, fixture }: Subject, { effort, report }: Run): Promise<Row[]> {
  const dancers = [await startLayers(fixture, 1), await startLayers(fixture, LAYERS.length)];
  const [one, three] = await timeInTurns(
    dancers.map((dancer) => () => dancer.runtime.beforePhysics(FRAME)),
    { ...shorten(BACK_TO_BACK, 4 * effort), onProgress: (share) => report("Timing layers", share) },
  );
  report("Measuring garbage");
  const peerBytes = (await garbageOfFrames(dancers[0].drawnFrame, effort)).bytes;
  const { bytes, ownBytes } = await garbageOfFrames(dancers[1].drawnFrame, effort);
  for (const { scene } of dancers) scene.dispose();
  return [{ ...compare(`${name}, three layers`, three, "one layer", one), bytes, ownBytes, peerBytes }];
}

async function startLayers(fixture: ModelFixture, count: number): Promise<Dancer> {
  const { motion, ...loaded } = await loadFixture({ ...fixture, options: { buildPhysics: false } });
  if (!motion) throw new Error("The suite `clips` needs a motion.");
  const dancer = await startLoadedDancer(yuremono(), { ...loaded, motion: undefined });
  LAYERS.slice(0, count).forEach((options, layer) => {
    const clip = dancer.model.play(motion, { ...options, layer, loop: true });
    clip.time = (clip.duration * layer) / LAYERS.length;
  });
  return dancer;
}
