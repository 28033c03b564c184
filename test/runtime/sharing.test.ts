import { Logger } from "@babylonjs/core/Misc/logger.js";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { startDancer, yuremono } from "../../scenes/harness/runtimes.js";
import { loadModel } from "../../scenes/harness/headless.js";
import { writePmx } from "../../scenes/index.js";
import { Garment } from "../../src/entries/cloth.js";
import { banner } from "../garment/rigs.js";

const bytes = writePmx(banner());

async function open(options = {}) {
  const dancer = await startDancer(yuremono(), { model: bytes, options });
  onTestFinished(() => dancer.scene.dispose());
  return dancer;
}

describe("a world that models of two sizes share", () => {
  it("keeps its unit when the first of them is destroyed", async () => {
    const options = { buildPhysics: { worldId: 7 } };
    const { scene, runtime, model, frame } = await open(options);
    const mesh = await loadModel(scene, bytes);
    mesh.scaling.setAll(2);
    const second = runtime.createMmdModel(mesh, options);
    runtime.destroyMmdModel(model);
    new Garment(second, { material: "cloth", groundHeight: 14, thickness: 0 });
    for (let i = 0; i < 60; i++) frame();
    const cloth = mesh.metadata.meshes.find(({ name }) => name === "cloth");
    const heights = cloth.getVerticesData("position").filter((_, i) => i % 3 === 1);
    expect(2 * Math.min(...heights)).toBeCloseTo(14, 1);
  });
});

describe("a mesh whose metadata is kept", () => {
  it("is refused a second model while its first one lives, and gets one afterwards", async () => {
    const { runtime, model, mesh } = await open();
    expect(() => runtime.createMmdModel(mesh)).toThrow(/already belongs to an MMD model/);
    runtime.destroyMmdModel(model);
    expect(runtime.createMmdModel(mesh).runtimeBones.length).toBe(model.runtimeBones.length);
  });
});

describe("mistakes that types let through", () => {
  it("an async hook's error is reported", async () => {
    const logged = vi.spyOn(Logger, "Error").mockReturnValue();
    onTestFinished(() => logged.mockRestore());
    const { runtime, model, frame } = await open();
    const heard = new Promise((resolve) => runtime.onErrorObservable.add(resolve));
    model.addPostSwapHook(() => Promise.reject(new Error("too late")));
    frame();
    expect(String(await heard)).toMatch(/too late/);
  });

  it("a misspelt garment option is refused with the real ones", async () => {
    const { model } = await open();
    const options = { material: "cloth", fabrik: "silk" };
    expect(() => new Garment(model, options)).toThrow(/"fabrik".*fabric/);
  });
});
