import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { FRAME } from "../../scenes/harness/headless.js";
import { BodyResult } from "../../src/wasm/records.generated.js";
import { CHARACTER } from "../robust/support.js";
import { play } from "../support/rigs.js";
import { FLAP, PENDULUM, actingIn, without } from "./support.js";

const PICTURE_ONLY = ["reanchoring", "predictionCorrection", "jitterFilter", "idleFade", "jointProjection"];

/** Plays a script, and then lets the model idle and wakes it. Returns the corrections that acted, and the front buffer. */
async function perform(file, script) {
  const dancer = await play(file);
  const { run, model, mesh } = dancer;
  const acted = actingIn(model, () => {
    run(10);
    script(dancer);
    run(13 * 60);
    run(10, (frame) => (mesh.position.z = frame / 10));
  });
  const { world } = model.core.requirePhysics().rigWorld;
  const first = world.resultAddress(0);
  const solved = world.channel.kernel.view.buffer.slice(first, first + model.bodies.length * BodyResult.bytes);
  return { acted, solved: new Uint32Array(solved) };
}

describe("without the corrections that change the picture, the solver gives the same bits", () => {
  it.each([
    [
      "for a character that jumps, and then sways at 30 Hz",
      CHARACTER.model,
      ({ run, clock, mesh }) => {
        clock.deltaTime = 2 * FRAME;
        run(30, (frame) => (mesh.position.x = 10 + Math.sin(frame / 3)));
      },
      ["teleport", "sleep", "reanchoring", "predictionCorrection", "jitterFilter", "jointProjection"],
    ],
    [
      "for a flap that a leg passes through",
      FLAP,
      ({ run, bone }) =>
        run(46, (frame) => (bone("leg").linkedBone.position = new Vector3(Math.max(0, 3.1 - frame / 10), 0, 0))),
      ["tunnelRecovery", "jitterFilter", "jointProjection"],
    ],
    [
      "for a weight that never stops",
      PENDULUM,
      ({ run, mesh }) => run(30, (frame) => (mesh.position.x = frame / 10)),
      ["forcedSleep", "idleFade"],
    ],
  ])("%s", async (_, file, script, expected) => {
    const corrected = await perform(file, script);
    const plain = await without(PICTURE_ONLY, () => perform(file, script));
    expect(corrected.acted).toEqual(expect.arrayContaining(expected));
    expect(corrected.solved).toEqual(plain.solved);
  });
});
