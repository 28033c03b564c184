import { expect } from "vitest";
import { writePmx, writeVmd } from "../../scenes/formats/index.js";
import { expectNear } from "../support/near.js";

const STEPS = 30;
const LIFT = 5;

/** For the app's `play`: one bone falls as a body, and a motion lifts another. */
export const scene = {
  pmx: [...writePmx({ bones: [{ name: "ball" }, { name: "lift" }], bodies: [{ bone: "ball", linearDamping: 0 }] })],
  vmd: [
    ...writeVmd({
      boneKeys: [
        { bone: "lift", frame: 0 },
        { bone: "lift", frame: 10, position: [0, LIFT, 0] },
      ],
    }),
  ],
  // The first frame places the body, and a step shows a frame later.
  frames: STEPS + 2,
};

export function expectPlayed(outcome, threading, lostSteps = 0) {
  expect(outcome).toMatchObject({ threading });
  const steps = STEPS - lostSteps;
  const fall = (98 * steps * (steps + 1)) / 2 / 60 ** 2;
  expectNear(outcome.heights, [-fall, LIFT], 1e-3);
}
