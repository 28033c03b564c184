// Whole inline frames under three.js, beside three-stdlib's `MMDAnimationHelper` with Ammo.
//
// Both sides load the model and the dance with three-stdlib's `MMDLoader`, and play it on an `AnimationMixer`. A frame is
// `update(1 / 60)`, and then the world matrices and the skinning matrices, as the renderer makes them. Ammo is the
// WebAssembly build that three.js ships. It is given this runtime's step of 1/60 s in place of the helper's 1/65 s, so
// each side takes one step of 10 passes in a frame.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { compileFunction } from "node:vm";
import type { AnimationClip, SkinnedMesh } from "three";
import { MMDAnimationHelper } from "three-stdlib";
import { BACK_TO_BACK } from "../../cli/bench/frames.js";
import { type Row, compare } from "../../cli/bench/report.js";
import type { Run, Subject } from "../../cli/bench/suite.js";
import { shorten, timeInTurns } from "../../cli/bench/timing.js";
import type { ModelFixture } from "../../scenes/harness/fixture.js";
import { loadThreeClip, loadThreeMesh, prepareToDraw } from "../../scenes/harness/three.js";
import { MmdWorkerRuntime } from "../../src/entries/three.js";

const PEER = "MMDAnimationHelper with Ammo";

/** The length of a frame, and of a step (s). */
const STEP = 1 / 60;

/** The peer takes tens of milliseconds for a frame of the gown, so this runs a half of the usual schedule. */
const SCHEDULE_SHARE = 0.5;

let ammo: Promise<unknown> | undefined;

export async function benchThree({ name, fixture }: Subject, { effort, report }: Run): Promise<Row[]> {
  Object.assign(globalThis, { Ammo: await (ammo ??= startAmmo()) });
  const [ours, theirs] = [load(fixture), load(fixture)];
  const runtime = await MmdWorkerRuntime.create({ threading: "inline" });
  runtime.createMmdModel(ours.mesh, { animation: ours.animation });
  const helper = new MMDAnimationHelper().add(theirs.mesh, { animation: theirs.animation, unitStep: STEP });
  const [ourTime, theirTime] = await timeInTurns(
    [() => (runtime.update(STEP), prepareToDraw(ours.mesh)), () => (helper.update(STEP), prepareToDraw(theirs.mesh))],
    { ...shorten(BACK_TO_BACK, SCHEDULE_SHARE * effort), onProgress: (share) => report("Timing three.js", share) },
  );
  runtime.dispose();
  return [compare(`${name}, three.js`, ourTime, PEER, theirTime)];
}

function load({ model, extension, motion }: ModelFixture): { mesh: SkinnedMesh; animation?: AnimationClip } {
  if (extension === ".bpmx") throw new Error("The suite `three` takes only .pmx and .pmd files.");
  const mesh = loadThreeMesh(model, extension);
  return { mesh, animation: motion && loadThreeClip(motion, mesh) };
}

/** Ammo is a classic script in a package of modules, which Node can neither import nor require. */
function startAmmo(): Promise<unknown> {
  const require = createRequire(import.meta.url);
  const path = require.resolve("three/examples/jsm/libs/ammo.wasm.js");
  const run = compileFunction(`${readFileSync(path, "utf8")}; return Ammo;`, ["require", "__dirname"]);
  const start = (run as (...scope: unknown[]) => (options: object) => Promise<unknown>).call(
    {},
    require,
    dirname(path),
  );
  return start.call({}, { wasmBinary: readFileSync(path.replace(/js$/, "wasm")) });
}
