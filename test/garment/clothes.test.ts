// Clothes of the kinds that real models wear, each as a garment beside the same clothes on their author's rig.
import { describe, expect, it } from "vitest";
import { mean } from "../../scenes/math/statistics.js";
import { Garment } from "../../src/entries/cloth.js";
import { CLOTHES, watchClothes } from "../support/clothes.js";
import { meanDistance } from "../support/deformation.js";

/** Makes a value when it is first asked for, so that tests can share it and still run alone. */
function once(make) {
  let value;
  return () => (value ??= make());
}

const distanceBetween = (worn, rig) =>
  mean(worn.poses.map((pose, i) => meanDistance(pose, rig.poses[i], rig.vertices)));

/**
 * These rigs let a kick through, and hang on calmly. Cloth is thrown up instead, and folds so sharply at the hip that its
 * layers cross there for a moment.
 */
const KICK_LEEWAY = { pieceCut: 5, shake: 1.5 };

/** What holds for any garment. A limit's constant part is what a viewer would not notice where the rig has no fault. */
function expectSound(worn, rig, shakeOverRig, motion) {
  const leeway = motion === "dance" ? { pieceCut: 1, shake: 1 } : KICK_LEEWAY;
  expect.soft(worn.legCut, "the legs' cut").toBeLessThanOrEqual(0.25 * rig.legCut + 0.1);
  expect.soft(worn.pieceCut, "the pieces' cut").toBeLessThanOrEqual(leeway.pieceCut * 1.25 * rig.pieceCut + 1);
  expect.soft(worn.shake, "the shake").toBeLessThanOrEqual(leeway.shake * shakeOverRig * rig.shake + 0.002);
  expect.soft(worn.trimmingDistortion, "the trimmings' distortion").toBeLessThanOrEqual(rig.trimmingDistortion + 0.1);
  expect.soft(worn.trimmingDrift, "the trimmings' drift").toBeLessThanOrEqual(rig.trimmingDrift + 0.1);
}

describe.each(Object.entries(CLOTHES))("a %s", (_, makePmx) => {
  const bytes = once(makePmx);

  describe.each(["dance", "kick and crouch"])("in the %s", (motion) => {
    const onRig = once(() => watchClothes(bytes(), motion));
    const asGarment = (options) =>
      watchClothes(bytes(), motion, (model, vertices) => void new Garment(model, { vertices, ...options }));

    it("moves as cloth by default, off the legs, in its layers and with its trimmings whole", async () => {
      const [rig, worn] = [await onRig(), await asGarment({})];
      expectSound(worn, rig, 2, motion);
      expect.soft(worn.stretch, "the stretch").toBeLessThanOrEqual(Math.max(0.15, 0.5 * rig.stretch));
      expect.soft(distanceBetween(worn, rig), "the distance from the rig").toBeGreaterThanOrEqual(0.05);
    });

    it("is the author's own with keepShape at 1, less the clipping", async () => {
      const [rig, worn] = [await onRig(), await asGarment({ keepShape: 1 })];
      expectSound(worn, rig, 1.25, motion);
      // A kick has to move the cloth far from a rig that lets the leg through.
      if (motion === "dance")
        expect.soft(distanceBetween(worn, rig), "the distance from the rig").toBeLessThanOrEqual(0.1);
    });
  });
});
