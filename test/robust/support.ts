// The models that rough use is tried on, and what a viewer sees of their physics.
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { vi } from "vitest";
import { yuremono } from "../../scenes/harness/runtimes.js";
import { characterPmx, danceVmd, writeVmd } from "../../scenes/index.js";
import { SolverHost } from "../../src/solver/SolverHost.js";
import { corpusModel, corpusMotion, hasCorpus } from "../support/corpus.js";
import { gaugesOf } from "../support/gauges.js";
import { play } from "../support/rigs.js";

export { nearlyLargest } from "../support/gauges.js";

export const CHARACTER = { model: characterPmx(), motion: danceVmd() };

/** A held pose, far from any in the dance. */
export const CROUCH = writeVmd({
  boneKeys: [0, 300].flatMap((frame) => [
    { bone: "センター", frame, position: [6, -3, 4], rotation: Quaternion.FromEulerAngles(0, 2, 0).asArray() },
    { bone: "上半身", frame, rotation: Quaternion.FromEulerAngles(-0.4, 0, 0).asArray() },
  ]),
});

/** How much wider (units) than under Bullet a joint may open: 8 mm. */
export const GIVE = 0.1;

/**
 * Like `it.each` or `describe.each`, over the generated character and these real models. A row is a name and a
 * fixture. Without the corpus, the real models are reported as skipped.
 */
export const eachSubject =
  (define, ...names) =>
  (title, body) => {
    const real = (name) => (hasCorpus ? { ...corpusModel(name), motion: corpusMotion("xyz-magic") } : {});
    define.each([["the character", CHARACTER]])(title, body);
    define.skipIf(!hasCorpus).each(names.map((name) => [name, real(name)]))(title, body);
  };

export const standing = ({ motion: _, ...fixture }) => fixture;

/** Stages an act, with ways to measure it from its bone matrices. */
export async function watch({ model, ...fixture }, factory = yuremono()) {
  const dancer = await play(model, fixture, factory);
  const { centres, gap } = gaugesOf(dancer.model);
  return {
    ...dancer,
    centres,
    gap,
    /** Runs frames, and returns the widest that the locked joints opened. */
    widestGap(count, before = undefined) {
      let widest = 0;
      for (let frame = 1; frame <= count; frame++) {
        before?.(frame);
        dancer.frame();
        widest = Math.max(widest, gap());
      }
      return widest;
    },
  };
}

export const distances = (a, b) => a.map((at, i) => Vector3.Distance(at, b[i]));
export const farthest = (a, b) => Math.max(...distances(a, b));

/** The length of each body's path over the next second. */
export function travel({ run, centres }, before = undefined) {
  let last = centres();
  const sums = last.map(() => 0);
  for (let frame = 0; frame < 60; frame++) {
    run(1, before);
    const now = centres();
    distances(now, last).forEach((step, body) => (sums[body] += step));
    last = now;
  }
  return sums;
}

/** Runs frames, and counts the batches that the solver is given. */
export function batchesIn({ run }, frames) {
  const execute = vi.spyOn(SolverHost.prototype, "execute");
  run(frames);
  const count = execute.mock.calls.length;
  execute.mockRestore();
  return count;
}

/** Returns what turns the root by a frame's worth. babylon-mmd reads the world matrix as it finds it. */
export const spinning =
  ({ mesh }, rate) =>
  () => ((mesh.rotation.y += rate / 60), mesh.computeWorldMatrix(true));
