// A companion changes its clip every few seconds, for hours. Hair must take each change as motion.
import { describe, expect, it, vi } from "vitest";
import { loadMotion } from "../../scenes/harness/headless.js";
import { Rig } from "../../src/core/rig/Rig.js";
import { CHARACTER, CROUCH, watch } from "../robust/support.js";
import { CORPUS_MODELS, corpusModel, corpusMotion, hasCorpus } from "../support/corpus.js";
import { Dice } from "../support/Dice.js";

const CHANGES = 1000;

/** Joint projection leaves a joint this far open (units), as a strand's mesh covers that. Gentle dances stay below it. */
const HIDDEN_GAP = 0.25;
const ROUNDING = 1e-3;

const MASKS = [{ bones: ["上半身"] }, { bones: ["首"], morphs: true }, { bones: ["左肩", "右肩"] }];

/** Does one thing that an app might, with a fade that may be none. */
function change(model, motions, dice) {
  const fade = dice.pick([0, 100, 250, 500, 1000]);
  if (model.clips.length > 0 && dice.chance(0.15)) return dice.pick(model.clips).stop(fade);
  const motion = dice.pick(motions);
  const layer = dice.pick([0, 0, 1, 2]);
  model.play(motion, {
    fade,
    layer,
    loop: dice.chance(0.5),
    seamBlend: dice.pick([0, 300]),
    startTime: dice.between(0, (motion.endFrame * 1000) / 30),
    ...(layer > 0 && { mask: dice.pick(MASKS), weight: dice.pick([0.5, 1]), additive: layer === 2 }),
  });
}

async function expectUndisturbed(fixture, dances, others) {
  let own = 0;
  for (const motion of dances) {
    const dancer = await watch({ ...fixture, motion });
    own = Math.max(own, dancer.widestGap(2 * dancer.runtime.animationFrameTimeDuration));
  }

  const { model, scene, runtime, run, widestGap } = await watch({ ...fixture, unrepaired: true });
  const motions = await Promise.all([...dances, ...others].map((bytes) => loadMotion(scene, bytes)));
  run(2);
  const resets = vi.spyOn(Rig.prototype, "reset");
  const dice = new Dice(16);
  let widest = 0;
  for (let i = 0; i < CHANGES; i++) {
    change(model, motions, dice);
    widest = Math.max(widest, widestGap(dice.pick([1, 2, 5, 10, 30])));
  }
  const resetCount = resets.mock.calls.length;
  resets.mockRestore();
  expect({ resets: resetCount, rescues: runtime.statistics.rescues }).toEqual({ resets: 0, rescues: 0 });
  expect(widest).toBeLessThan(Math.max(own, HIDDEN_GAP) + ROUNDING);
}

describe("a thousand changes of clip give no reset, no rescue and no joint gap wider than the dances' own", () => {
  it("on the character", () => expectUndisturbed({ model: CHARACTER.model }, [CHARACTER.motion], [CROUCH]));

  it.skipIf(!hasCorpus).each(CORPUS_MODELS)("on %s", (name) =>
    expectUndisturbed(corpusModel(name), ["xyz-magic", "galaxias"].map(corpusMotion), [corpusMotion("idle")]),
  );
});
