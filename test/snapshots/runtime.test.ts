import { readFileSync } from "node:fs";
import { describe, expect, it, onTestFinished } from "vitest";
import { FORMAT_VERSION } from "../../src/solver/snapshot/container.js";
import { fileOf, makeFile } from "./runtime.make.js";
import { dressDoll, watchDoll } from "./runtimeScene.js";

describe("a runtime's snapshot", () => {
  it("has a file of the present version", async () => {
    expect(await makeFile(FORMAT_VERSION), "It has been written now. Commit it.").toBe(false);
  });

  it.each(Array.from({ length: FORMAT_VERSION }, (_, i) => i + 1))("opens whole from version %i", async (version) => {
    const doll = await dressDoll();
    onTestFinished(() => doll.scene.dispose());
    const { runtime, model, garment } = doll;
    await runtime.restore(readFileSync(fileOf(version, "bin")));
    expect([runtime.physics.groundHeight, runtime.physics.iterations, runtime.physics.wind.gust]).toEqual([2, 12, 0.5]);
    expect(garment.rootMotion).toBe(0.5);
    expect(model.world.joints.map(({ name, a, b }) => [name, a.name, b.name])).toEqual([["string", "hair", "bell"]]);
    // A later solver may differ in its last digits.
    const expected = JSON.parse(readFileSync(fileOf(version, "json"), "utf8"));
    expect(await watchDoll(doll)).toEqual(expected.map((value) => expect.closeTo(value, 2)));
  });
});
