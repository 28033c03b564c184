// The ways in which gaze goes wrong in apps that turn bones by hand.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { beforeAll, describe, expect, it } from "vitest";
import { characterPmx } from "../../scenes/index.js";
import { CORPUS_MODELS, corpusModel, hasCorpus } from "../support/corpus.js";
import { at, holding, largestStep, setUp, turn } from "./support.js";

describe("a gaze", () => {
  it.each([
    ["with no motion", undefined],
    ["when paused", holding({ 頭: turn(-20) })],
  ])("does not pile up %s", async (_, motion) => {
    const s = await setUp({ motion });
    s.gaze({ target: at(40), weight: 0.5 });
    s.run(100);
    s.runtime.pauseAnimation();
    s.run();
    for (const yaw of s.run(5000, () => s.angles("頭").yaw)) expect(yaw).toBeCloseTo(motion ? 10 : 20, 2);
    expect(s.bone("首").linkedBone.rotationQuaternion.asArray()).toEqual([0, 0, 0, 1]);
  });

  it("does not reach the eyes a frame late", async () => {
    const s = await setUp();
    const target = at(0);
    s.gaze({ target, smoothing: 0, shares: { neck: 0, head: 0 } });
    s.run();
    target.copyFrom(at(7, -5));
    s.frame();
    expect(s.miss("左目", target)).toBeLessThan(0.01);
  });

  it("does not dart when a motion is removed", async () => {
    const s = await setUp({ motion: holding({ 上半身: turn(-35, 10), 頭: turn(30), 両目: turn(8) }) });
    s.gaze({ target: at(20) });
    s.run();
    s.model.setRuntimeAnimation(null);
    const misses = s.run(500, () => Math.max(s.miss("頭", at(20)), s.miss("左目", at(20))));
    expect(s.angles("上半身").yaw).toBeCloseTo(0);
    expect(Math.max(...misses)).toBeLessThan(0.1);
  });

  it("does not flip if the model starts turned by 180°", async () => {
    const s = await setUp({ arrange: (mesh) => (mesh.rotation.y = Math.PI) });
    const { x, y, z } = at(20);
    s.gaze({ target: new Vector3(-x, y, -z) });
    const path = s.run(2000, () => s.angles("頭").yaw);
    expect(Math.min(...path)).toBeGreaterThanOrEqual(0);
    expect(largestStep(path)).toBeLessThan(2);
    expect(path.at(-1)).toBeCloseTo(20, 1);
  });
});

describe("when gaze turns a head with long hair", () => {
  let character;
  beforeAll(() => void (character = { model: characterPmx() }));

  /** Follows the ends of the hair's chains through a turn of 60°. */
  async function turnHead(fixture, options) {
    const s = await setUp(fixture);
    const bodies = s.mesh.metadata.rigidBodies.filter((body) => body.physicsMode !== 0);
    const simulated = new Set(bodies.map((body) => s.model.runtimeBones[body.boneIndex]));
    const rootsUnder = (bone) => (simulated.has(bone) ? [bone] : bone.childBones.flatMap(rootsUnder));
    const tipOf = (bone) => bone.childBones.filter((child) => simulated.has(child)).map(tipOf)[0] ?? bone;
    const inModel = ({ name }) => s.position(name);
    const inHead = (bone) =>
      inModel(bone).subtract(s.position("頭")).applyRotationQuaternion(s.rotation("頭").conjugate());
    const furthestMove = (bones, place) => {
      const before = bones.map(place);
      return () => Math.max(...bones.map((bone, i) => Vector3.Distance(place(bone), before[i])));
    };
    const gaze = s.gaze({ target: at(0), ...options });
    s.run(3000);
    const roots = rootsUnder(s.bone("頭"));
    const [rootSlip, rootTravel] = [inHead, inModel].map((place) => furthestMove(roots, place));
    const [tipLag, tipTravel] = [inHead, inModel].map((place) => furthestMove(roots.map(tipOf), place));
    gaze.target = at(60);
    const path = s.run(3000, () => [rootSlip(), tipLag()]);
    expect(roots.length).toBeGreaterThan(0);
    expect(s.angles("頭").yaw).toBeCloseTo(60, 0);
    return {
      /** In each frame, as a part of the way that the roots go: hair that was left behind would reach 1. */
      slips: path.map(([slip]) => slip / rootTravel()),
      lags: path.map(([, lag]) => lag),
      tipTravel: tipTravel(),
    };
  }

  it("a sudden 60° turn leaves the hair's roots on the scalp", async () => {
    expect(Math.max(...(await turnHead(character)).slips)).toBeLessThan(0.1);
  });

  it.skipIf(!hasCorpus).each(CORPUS_MODELS)("a sudden 60° turn leaves the hair's roots on %s's scalp", async (name) => {
    // Authors' joints give more: under Bullet, api-miku's slip by 0.07 in this turn.
    expect(Math.max(...(await turnHead(corpusModel(name))).slips)).toBeLessThan(0.15);
  });

  it("a turn within one frame leaves them there too, and still sways the hair", async () => {
    const { slips, lags } = await turnHead(character, { smoothing: 0 });
    expect(Math.max(...slips)).toBeLessThan(0.1);
    expect(Math.max(...lags)).toBeGreaterThan(0.1);
  });

  it("the hair swings behind the head, and then comes round with it", async () => {
    const { lags, tipTravel } = await turnHead(character);
    expect(Math.max(...lags)).toBeGreaterThan(0.5);
    expect(lags.at(-1)).toBeLessThan(Math.max(...lags) / 2);
    expect(tipTravel).toBeGreaterThan(0.5);
  });
});
