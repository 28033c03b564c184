// A garment that cannot be made, and one whose surroundings are disposed in any order.
import { Worker } from "node:worker_threads";
import { afterEach, describe, expect, it, vi } from "vitest";
import { createHeadless, loadModel } from "../../scenes/harness/headless.js";
import { writePmx } from "../../scenes/index.js";
import { BabylonMeshAdapter } from "../../src/babylon/garment/BabylonMeshAdapter.js";
import { GarmentMeshes } from "../../src/core/garment/GarmentMeshes.js";
import { MmdWorkerRuntime } from "../../src/entries/index.js";
import { theatre } from "../scene/support.js";
import { dressed, stateOf, wear } from "./meshes.js";

afterEach(() => vi.restoreAllMocks());

describe("a garment of two meshes leaves the model and its world as they were", () => {
  const fail = () => {
    throw new Error("Out of memory.");
  };
  const { edit } = BabylonMeshAdapter.prototype;

  it.each([
    ["the second has no skeleton", (flag) => (flag.skeleton = null), /"flag" is not skinned/],
    ["the second has no weights", (flag) => flag.removeVerticesData("matricesWeights"), /"flag" is not skinned/],
    [
      "the second has a buffer of plain numbers",
      (flag) => flag.setVerticesData("matricesSdefRW0", Array(75).fill(0), false, 3),
      /matricesSdefRW0 buffer of the mesh "flag" is not a plain Float32Array/,
    ],
    [
      "the renderer fails on the second",
      (flag) =>
        vi.spyOn(BabylonMeshAdapter.prototype, "edit").mockImplementation(function (originals) {
          return this.mesh === flag ? fail() : edit.call(this, originals);
        }),
      /Out of memory/,
    ],
    [
      "its first drawing fails",
      () => vi.spyOn(GarmentMeshes.prototype, "draw").mockImplementation(fail),
      /Out of memory/,
    ],
  ])("if %s", async (_, spoil, message) => {
    const { add, run } = await theatre();
    const model = await add({ def: dressed() });
    const { meshes } = model.mesh.metadata;
    meshes[1].clone("twin");
    spoil(meshes[2]);
    const before = meshes.map(stateOf);
    expect(() => wear(model, { material: ["cloth", "flag"] })).toThrow(message);
    await run(2);
    expect(meshes.map(stateOf)).toEqual(before);
    expect(model.core.requirePhysics().rigWorld.world.particleCount).toBe(0);
  });
});

describe("disposal", () => {
  const bytes = writePmx(dressed());
  const ENDINGS = {
    garment: ({ garment }) => garment.dispose(),
    mesh: ({ mesh }) => mesh.dispose(),
    model: ({ runtime, model }) => runtime.models.includes(model) && runtime.destroyMmdModel(model),
    runtime: ({ runtime }) => runtime.dispose(),
    scene: ({ scene }) => scene.dispose(),
    engine: ({ engine }) => engine.dispose(),
  };

  /** Every order in which things can end. Nothing is left after the engine, so whatever follows it is in one order. */
  const ordersOf = (names) =>
    names.flatMap((first) => {
      const rest = names.filter((name) => name !== first);
      return (first === "engine" ? [rest] : ordersOf(rest)).map((order) => [first, ...order]);
    });

  async function endInOrder(order, threading, arrange) {
    const { scene } = createHeadless();
    const runtime = await MmdWorkerRuntime.create(scene, { threading });
    const faults = [];
    runtime.onErrorObservable.add((error) => faults.push(error));
    const mesh = await loadModel(scene, bytes);
    const model = runtime.createMmdModel(mesh);
    const part = mesh.metadata.meshes[1];
    arrange.before?.(part);
    const things = { scene, engine: scene.getEngine(), runtime, mesh, model, garment: wear(model) };
    arrange.after?.(part);
    for (const name of order) {
      if (runtime.models.includes(model)) {
        model.morph.setMorphWeight("shift", order.indexOf(name) / 10);
        await runtime.stepAsync(1000 / 60);
      }
      expect(() => ENDINGS[name](things), order.join()).not.toThrow();
    }
    expect([faults, things.garment.isDisposed], order.join()).toEqual([[], true]);
  }

  const ARRANGEMENTS = [
    {},
    { before: (part) => part.clone("twin", null) },
    { after: (part) => part.getScene().clearCachedVertexData() },
    { before: (part) => ((part.computeBonesUsingShaders = false), part.getScene().render()) },
    { before: (part) => part.clone("twin", null), after: (part) => part.getScene().clearCachedVertexData() },
  ];

  it(
    "throws in no order, whether the mesh is shared, cleared or skinned on the CPU",
    { timeout: 120_000 },
    async () => {
      for (const [i, order] of ordersOf(Object.keys(ENDINGS)).entries())
        await endInOrder(order, "inline", ARRANGEMENTS[i % ARRANGEMENTS.length]);
    },
  );

  it.each(["runtime", "scene", "engine"])(
    "of the %s ends the worker, after the scene has cleared its data",
    async (name) => {
      const terminate = vi.spyOn(Worker.prototype, "terminate");
      await endInOrder([name], "transfer", ARRANGEMENTS[4]);
      expect(terminate).toHaveBeenCalledOnce();
      await terminate.mock.results[0].value;
      expect(terminate.mock.contexts[0].threadId).toBe(-1);
    },
  );
});
