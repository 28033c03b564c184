import { setEnvironmentData } from "node:worker_threads";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { onTestFinished, vi } from "vitest";
import { FRAME } from "../../scenes/harness/headless.js";
import { MmdWorkerRuntime } from "../../src/entries/index.js";
import { PhysicsWorld } from "../../src/entries/physics.js";

export const WORKER_MODES = ["shared", "transfer"];
export const xyz = (x, y, z) => ({ x, y, z });
export const BALL = { mass: 1, shapes: [{ kind: "sphere", radius: 0.5 }] };

const kinds = { works: 0, dies: 1, traps: 2, hangs: 3, crawls: 4 };

/** The `workerUrl` of workers that do as `make` tells them from then on. `solverTop` is where the last one's heap ends. */
export function faultyWorkers() {
  const fault = new Int32Array(new SharedArrayBuffer(4));
  const top = new Int32Array(new SharedArrayBuffer(4));
  setEnvironmentData("faults", { fault, kinds, top });
  const make = (kind) => {
    Atomics.store(fault, 0, kinds[kind]);
    Atomics.notify(fault, 0);
  };
  return { workerUrl: new URL("faultyWorker.mjs", import.meta.url), make, solverTop: () => Atomics.load(top, 0) };
}

export const runtimeWith = (options) => async (scene) => ({ runtime: await MmdWorkerRuntime.create(scene, options) });

export async function openWorld(options) {
  const world = await PhysicsWorld.create(options);
  onTestFinished(() => world.dispose());
  const errors = [];
  world.on("error", ({ message }) => errors.push(message));
  return { world, errors };
}

/** What a runtime tells its observers, and the spy on what it logs. */
export function listen(runtime) {
  const errors = [];
  runtime.onErrorObservable.add(({ message }) => errors.push(message));
  const log = vi.spyOn(Logger, "Error").mockReturnValue();
  onTestFinished(() => log.mockRestore());
  return { errors, log };
}

export async function steps(runtime, count, before = undefined) {
  for (let frame = 0; frame < count; frame++) {
    before?.(frame);
    await runtime.stepAsync(FRAME);
  }
}

export const channelOf = (model) => model.core.requirePhysics().rigWorld.world.channel;
