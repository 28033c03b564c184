import { performance } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { FRAME } from "../../scenes/harness/headless.js";
import { type ModelFixture, loadFixture, loadMesh, startLoadedDancer } from "../../scenes/harness/fixture.js";
import { type RuntimeName, loadRuntime } from "./loadRuntime.js";

export const FIRST_FRAMES = 10;

/** Time for the compiler's and the collector's threads to finish with the loading (ms). */
export const QUIET_TIME = 200;

/** For how long each part kept the main thread busy (ms). */
export type Blocking = Record<"runtime" | "model" | "motion" | "frames" | "secondCopy", number>;

export async function start(name: RuntimeName, fixture: ModelFixture): Promise<Blocking> {
  const createRuntime = await loadRuntime(name);
  const loaded = await loadFixture(fixture);
  // With no timer pending, Node would wait for a compilation outside the event loop, where waiting counts as work.
  const timer = setInterval(() => undefined, 60_000);
  await sleep(QUIET_TIME);

  const blocking = { runtime: 0, model: 0, motion: 0, frames: 0, secondCopy: 0 };
  let busy = performance.eventLoopUtilization().active;
  const charge = (part: keyof Blocking): void => {
    const { active } = performance.eventLoopUtilization();
    blocking[part] = active - busy;
    busy = active;
  };
  const { drawnFrame, runtime } = await startLoadedDancer(createRuntime, loaded, charge);
  for (let i = 0; i < FIRST_FRAMES; i++) {
    drawnFrame();
    await sleep(FRAME);
  }
  charge("frames");

  const copy = await loadMesh(loaded.scene, fixture);
  await sleep(QUIET_TIME);
  busy = performance.eventLoopUtilization().active;
  runtime.createMmdModel(copy, { trimMetadata: false, ...fixture.options });
  charge("secondCopy");
  clearInterval(timer);
  loaded.scene.dispose();
  return blocking;
}
