// Snapshots that are taken between a change and the frame that takes it in.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { Garment } from "../../src/entries/cloth.js";
import { expectSameFilm } from "../editor/support.js";
import { sway, theatre } from "./support.js";

/** Takes a snapshot now, and expects the next frames to be the same after restoring it. */
async function expectSameFuture({ runtime, run }, model, begin = () => {}) {
  const snapshot = await runtime.snapshot();
  const film = async () => {
    const pictures = [];
    begin();
    for (let frame = 0; frame < 10; frame++) {
      sway(model, 0.5 + frame / 60);
      await run();
      const cloth = model.mesh.metadata.meshes.flatMap((mesh) => [...mesh.getVerticesData("position")]);
      pictures.push([...model.worldTransformMatrices, ...cloth]);
    }
    return pictures;
  };
  const future = await film();
  await runtime.restore(snapshot);
  expectSameFilm(await film(), future);
  expect(runtime.statistics.rescues).toBe(0);
}

describe("a snapshot has the same future", () => {
  const LOADS = {
    wind: ({ runtime }) => (runtime.physics.wind = { velocity: new Vector3(9, 0, 0) }),
    "a tuned part": (_stage, model) => model.getPart("hair").set({ damping: 0.5 }),
  };
  const CHANGES = {
    joined: (stage) => stage.add({ worldId: 1 }),
    left: ({ runtime }, other) => runtime.destroyMmdModel(other),
  };

  it.each([
    ["wind", "joined"],
    ["wind", "left"],
    ["a tuned part", "joined"],
  ])("with %s, just after a model has %s the world", async (load, change) => {
    const stage = await theatre();
    const model = await stage.add({ worldId: 1 });
    const other = await stage.add({ worldId: 1, arrange: (mesh) => (mesh.position.x = 20) });
    new Garment(model, { material: "cloth" });
    LOADS[load](stage, model);
    await stage.run(5);
    await CHANGES[change](stage, other);
    await expectSameFuture(stage, model);
  });

  it("for a model that is paused in a world that goes on, and lands afterwards", async () => {
    const stage = await theatre();
    const model = await stage.add({ worldId: 1 });
    await stage.add({ worldId: 1, arrange: (mesh) => (mesh.position.x = 20) });
    await stage.run(3);
    model.isPaused = true;
    await stage.run(3);
    await expectSameFuture(stage, model, () => (model.isPaused = false));
  });
});
