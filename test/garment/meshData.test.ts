// Meshes whose vertex buffers do not hold the arrays that they were loaded with.
import { EffectFallbacks } from "@babylonjs/core/Materials/effectFallbacks.js";
import { describe, expect, it } from "vitest";
import { sway, theatre } from "../scene/support.js";
import { dressed, stateOf, watchGpu, wear } from "./meshes.js";
import { banner } from "./rigs.js";
import { buffersOf, drawn, farthest, pointsOf } from "./support.js";

describe("scene.clearCachedVertexData()", () => {
  /** Two like models, each in a scene of its own. Only the first is to be cleared. */
  async function pair() {
    const [stage, control] = [await theatre(), await theatre()];
    const models = [await stage.add({ def: dressed() }), await control.add({ def: dressed() })];
    const [part, controlPart] = models.map(({ mesh }) => mesh.metadata.meshes[1]);
    const gpu = watchGpu(stage.scene);
    return {
      ...stage,
      models,
      gpu,
      run: (count) => Promise.all([stage.run(count), control.run(count)]),
      expectSame() {
        for (const kind of ["position", "normal", "matricesIndices", "matricesWeights", "matricesSdefRW0"])
          expect(gpu.read(part, kind)).toEqual(controlPart.getVerticesData(kind));
      },
    };
  }

  it("after a garment is made leaves it moving, morphing and restoring as before", async () => {
    const { models, scene, run, expectSame } = await pair();
    const garments = models.map((model) => wear(model));
    await run(5);
    scene.clearCachedVertexData();
    for (const model of models) model.morph.setMorphWeight("shift", 0.5);
    await run(20);
    expectSame();
    for (const garment of garments) garment.dispose();
    expectSame();
  });

  it("after a model's first garment lets it have others", async () => {
    const { models, scene, run, expectSame } = await pair();
    for (const model of models) wear(model, { material: "flag" }).dispose();
    scene.clearCachedVertexData();
    for (const model of models) wear(model);
    await run(20);
    expectSame();
  });

  it("before a garment is made works on an engine that can read its buffers back", async () => {
    const { models, scene, run, expectSame, gpu } = await pair();
    scene.clearCachedVertexData();
    for (const buffer of gpu.memory.keys()) Object.defineProperty(buffer, "underlyingResource", { value: buffer });
    let bound;
    scene.getEngine()._gl = {
      isContextLost: () => false,
      bindBuffer: (_target, buffer) => (bound = buffer),
      getBufferSubData: (_target, _offset, into) => into.set(gpu.memory.get(bound)),
    };
    for (const model of models) wear(model);
    delete scene.getEngine()._gl;
    await run(20);
    expectSame();
  });

  it("before a garment is made is refused, with the cause, on an engine that cannot", async () => {
    const { models, scene, run, gpu } = await pair();
    scene.clearCachedVertexData();
    expect(() => wear(models[0])).toThrow(/"band" are only on the GPU.*before calling scene\.clearCachedVertexData/);
    await run(2);
    expect(gpu.uploads).toEqual([]);
  });
});

describe("a mesh that is skinned on the CPU", () => {
  const toCpu = (mesh) => (mesh.computeBonesUsingShaders = false);
  function fallBack(mesh) {
    const fallbacks = new EffectFallbacks();
    fallbacks.addCPUSkinningFallback(0, mesh);
    fallbacks.reduce(`#define NUM_BONE_INFLUENCERS ${mesh.numBoneInfluencers}`, {});
  }

  it.each([
    ["from before the garment", { 1: toCpu }],
    ["from the garment's own frame", { 10: toCpu }],
    ["from after the garment", { 20: toCpu }],
    ["because its shader has too many bones", { 20: fallBack }],
    ["for a while", { 1: toCpu, 20: (mesh) => (mesh.computeBonesUsingShaders = true) }],
  ])("%s shows the cloth that the GPU would, and is restored", async (_, switches) => {
    const stages = [await theatre(), await theatre()];
    const models = await Promise.all(stages.map(({ add }) => add({ def: banner() })));
    const [part, control] = models.map(({ mesh }) => mesh.metadata.meshes[1]);
    const { buffers } = stateOf(part);
    let garments;
    async function dance(count, each = (_frame) => {}) {
      for (let frame = 1; frame <= count; frame++) {
        each(frame);
        await Promise.all(stages.map(({ run }, i) => run(1, () => sway(models[i], frame / 60))));
        stages[0].scene.render();
      }
    }
    function expectSame() {
      for (const kind of ["position", "normal"]) {
        const shown = part.computeBonesUsingShaders ? drawn(models[0], part, kind) : pointsOf(buffersOf(part)[kind]);
        expect(farthest(shown, drawn(models[1], control, kind))).toBeLessThan(1e-5);
      }
    }
    await dance(40, (frame) => {
      switches[frame]?.(part);
      if (frame === 10) garments = models.map((model) => wear(model));
    });
    expectSame();
    for (const garment of garments) garment.dispose();
    await dance(1);
    expectSame();
    part.computeBonesUsingShaders = true;
    expect(stateOf(part).buffers).toEqual(buffers);
  });
});
