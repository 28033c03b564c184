// The models that rough use is tried on, and what a viewer sees of their physics.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { yuremono } from "../../scenes/harness/runtimes.js";
import { characterPmx, danceVmd } from "../../scenes/index.js";
import { corpusModel, corpusMotion, hasCorpus } from "../support/corpus.js";
import { gaugesOf } from "../support/gauges.js";
import { play } from "../support/rigs.js";

export { nearlyLargest } from "../support/gauges.js";

export const CHARACTER = { model: characterPmx(), motion: danceVmd() };

/** The generated character, and these real models where they are present: rows of a name and an act. */
export function subjects(...names) {
  const real = hasCorpus
    ? names.map((name) => [name, { ...corpusModel(name), motion: corpusMotion("xyz-magic") }])
    : [];
  return [["the character", CHARACTER], ...real];
}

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
