import { Quaternion } from "@babylonjs/core/Maths/math.vector.js";
import { beforeAll, describe, expect, it } from "vitest";
import { wasmRuntime, yuremono } from "../../scenes/harness/runtimes.js";
import { characterPmx, danceVmd, gownPmx } from "../../scenes/index.js";
import { CORPUS_MODELS, corpusModel, corpusMotion, hasCorpus } from "../support/corpus.js";
import { allowance, distanceBetween, recordSway, shakeOf, shuffleJoints } from "../../scenes/harness/sway.js";

const character = characterPmx();
const dance = danceVmd();

async function recordPeers(fixture, options) {
  const bullet = await recordSway(wasmRuntime(true), fixture, options);
  const shuffled = await recordSway(wasmRuntime(true), { ...fixture, arrange: shuffleJoints }, options);
  const stiff = await recordSway(wasmRuntime(false), fixture, options);
  const allowed = allowance(bullet, shuffled, stiff);
  expect(distanceBetween(stiff, bullet), "a model without physics must fail").toBeGreaterThan(allowed);
  return { bullet, allowed };
}

async function expectLikeBullet(fixture, seconds) {
  const { bullet, allowed } = await recordPeers(fixture, { seconds });
  const ours = await recordSway(yuremono(), fixture, { seconds });
  expect(distanceBetween(ours, bullet), "distance").toBeLessThan(allowed);
  expect(shakeOf(ours), "shake").toBeLessThan(1.25 * shakeOf(bullet));
  expect(ours.gap, "joint gap").toBeLessThan(1.25 * bullet.gap + 0.01);
}

describe("beside Bullet, a dance has the same sway, no more shake and no wider joints", () => {
  it("on the character", () => expectLikeBullet({ model: character, motion: dance }, 8));

  it("on the gown", () => expectLikeBullet({ model: gownPmx(), motion: dance }, 3));

  it.skipIf(!hasCorpus).each(CORPUS_MODELS)("on %s", (name) =>
    expectLikeBullet({ ...corpusModel(name), motion: corpusMotion("xyz-magic") }, 7),
  );
});

describe("when a post-swap hook turns the character's head", () => {
  it("the hair swings as it does under Bullet when the animation turns the head", async () => {
    const turnAt = (time) => Quaternion.FromEulerAngles(0.4 * Math.sin(2.5 * time), Math.sin(4 * time), 0);
    const headOf = (model) => model.runtimeBones.find(({ name }) => name === "頭");
    const byAnimation =
      ({ model }) =>
      (time) =>
        (headOf(model).linkedBone.rotationQuaternion = turnAt(time));
    const byHook = ({ model }) => {
      let turn;
      model.addPostSwapHook((pose) => pose.setLocalRotation(headOf(model), turn));
      return (time) => (turn = turnAt(time));
    };
    const { bullet, allowed } = await recordPeers({ model: character }, { seconds: 5, direct: byAnimation });
    const ours = await recordSway(yuremono(), { model: character }, { seconds: 5, direct: byHook });
    expect(distanceBetween(ours, bullet)).toBeLessThan(allowed);
  });
});

describe("the character sways as it does at 60 Hz at the origin", () => {
  const fixture = { model: character, motion: dance };
  const SAMPLE_RATE = 6;
  const at = (hertz) => ({ seconds: 7, hertz, every: hertz / SAMPLE_RATE });
  let usual, allowed;
  beforeAll(async () => {
    usual = await recordSway(yuremono(), fixture, at(60));
    ({ allowed } = await recordPeers(fixture, at(60)));
  });

  it.each([0.08, 10])("with its root scaled by %d", async (scale) => {
    const scaled = await recordSway(yuremono(), { ...fixture, arrange: (mesh) => mesh.scaling.setAll(scale) }, at(60));
    expect(distanceBetween(scaled, usual)).toBeLessThan(1e-4);
  });

  it("a million units away", async () => {
    const far = await recordSway(yuremono(), { ...fixture, arrange: (mesh) => (mesh.position.x = 1e6) }, at(60));
    expect(distanceBetween(far, usual)).toBeLessThan(1e-4);
  });

  it.each([30, 144])("at %d Hz", async (hertz) => {
    expect(distanceBetween(await recordSway(yuremono(), fixture, at(hertz)), usual)).toBeLessThan(allowed);
  });
});
