// Long frames and a late worker fill the queue of steps, which stops the clock of physics. Rounding must not let it
// creep: the anchors' velocities would be divided by next to no time, and the hair flung off the screen.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it, onTestFinished } from "vitest";
import { startDancer, yuremono } from "../../scenes/harness/runtimes.js";
import { writePmx, writeVmd } from "../../scenes/formats/index.js";
import { PIGTAIL, wriggle } from "./rigs.js";
import { positionOf } from "./scenario.js";

describe("when frames are long and the worker is late", () => {
  it("hair stays on the head", async () => {
    const motion = writeVmd({ boneKeys: wriggle(["head"], { frames: 1500, angle: 2, distance: 20 }) });
    const { runtime, model, scene, clock, frame } = await startDancer(yuremono("transfer"), {
      model: writePmx(PIGTAIL),
      motion,
    });
    onTestFinished(() => scene.dispose());
    clock.deltaTime = 200;
    let farthest = 0;
    for (let round = 0; round < 40; round++) {
      await runtime.stepAsync(clock.deltaTime);
      // No result can arrive between frames that run without a pause.
      for (let late = 0; late < 4; late++) frame();
      farthest = Math.max(farthest, Vector3.Distance(positionOf(model, "head"), positionOf(model, "end")));
    }
    // Stretched out, it reaches 3 units.
    expect(farthest).toBeLessThan(3.5);
  });
});
