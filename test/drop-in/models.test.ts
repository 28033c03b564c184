import { Bone } from "@babylonjs/core/Bones/bone.js";
import { Skeleton } from "@babylonjs/core/Bones/skeleton.js";
import { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { BpmxConverter } from "babylon-mmd/esm/Loader/Optimized/bpmxConverter.js";
import { HumanoidMmd } from "babylon-mmd/esm/Runtime/Util/humanoidMmd.js";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { loadModel } from "../../scenes/harness/headless.js";
import { MmdWorkerRuntime } from "../../src/entries/index.js";
import { Kernel } from "../../src/wasm/Kernel.js";
import { corpusModel, corpusMotion, hasCorpus, tieEyes } from "../support/corpus.js";
import { PIGTAIL, PUPPET, wave, wriggle } from "./rigs.js";
import { expectSame, openApp } from "./scenario.js";

function spyOn(object, method) {
  const spy = vi.spyOn(object, method);
  onTestFinished(() => spy.mockRestore());
  return spy;
}

/** A figure whose bones have MMD's names, but none of its helper bones or IK. */
function createHumanoid(scene) {
  const skeleton = new Skeleton("figure", "figure", scene);
  const chain = (parent, links) =>
    links.reduce((above, [name, ...offset]) => new Bone(name, skeleton, above, Matrix.Translation(...offset)), parent);
  const hips = chain(null, [["センター", 0, 10, 0]]);
  const chest = chain(hips, [
    ["上半身", 0, 1, 0],
    ["上半身2", 0, 2, 0],
  ]);
  chain(chest, [
    ["首", 0, 2, 0],
    ["頭", 0, 1, 0],
  ]);
  for (const [side, x] of [
    ["左", 1],
    ["右", -1],
  ]) {
    const sided = (links) => links.map(([name, ...offset]) => [side + name, ...offset]);
    chain(
      chest,
      sided([
        ["肩", x, 1, 0],
        ["腕", x, 0, 0],
        ["ひじ", 2 * x, -1, 0],
        ["手首", 2 * x, -1, 0],
      ]),
    );
    chain(
      hips,
      sided([
        ["足", x, -1, 0],
        ["ひざ", 0, -4, -0.3],
        ["足首", 0, -4, 0.3],
        ["つま先", 0, -1, -1],
      ]),
    );
  }
  return Object.assign(CreateBox("figure", {}, scene), { skeleton });
}

describe("a model is built as under MmdRuntime", () => {
  it.each([true, false])("with the same bones and states when buildPhysics is %s", (buildPhysics) =>
    expectSame(
      async (app) => {
        for (const def of [PUPPET, PIGTAIL]) {
          const model = await app.model(def, { buildPhysics });
          app.note("states", model.ikSolverStates, "and", model.rigidBodyStates, app.runtime.models.indexOf(model));
          for (const bone of model.runtimeBones) {
            app.note(
              bone.name,
              bone.parentBone?.name,
              bone.childBones.map(({ name }) => name),
              bone.linkedBone.name,
            );
            app.note(
              "traits",
              bone.flag,
              bone.transformOrder,
              bone.transformAfterPhysics,
              bone.ikSolverIndex,
              bone.rigidBodyIndices,
            );
          }
        }
      },
      { physics: true },
    ),
  );

  it.each([true, false])("with the same metadata, alive and destroyed, when trimMetadata is %s", (trimMetadata) =>
    expectSame(async (app) => {
      const model = await app.model(PUPPET, { trimMetadata });
      app.note("alive", Object.keys(model.mesh.metadata));
      app.runtime.destroyMmdModel(model);
      app.note("destroyed", Object.keys(model.mesh.metadata ?? {}), app.runtime.models.length);
    }),
  );

  it("a second time from a mesh whose metadata was kept", () =>
    expectSame(async (app) => {
      const first = await app.dancer(PUPPET, wave(), { trimMetadata: false });
      app.render(3);
      app.runtime.destroyMmdModel(first);
      const second = app.runtime.createMmdModel(first.mesh);
      await app.play(second, await app.motion({ boneKeys: wriggle(["hand"]) }));
      app.render(2, () => app.notePose(second));
    }));

  it("from a skeleton of the app's choice", () =>
    expectSame(async (app) => {
      const { skeleton } = (await app.mesh(PUPPET)).metadata;
      const model = app.runtime.createMmdModelFromSkeleton(await app.mesh(PUPPET), skeleton);
      await app.play(model, await app.motion(wave()));
      app.render(3, () => app.note("skin", skeleton.getTransformMatrices(null), model.skeleton === skeleton));
    }));

  it("whose bones are bound turned, and not only shifted", () =>
    expectSame(async (app) => {
      const model = await app.dancer(PUPPET, wave());
      const { bones } = model.skeleton;
      bones[2].getAbsoluteInverseBindMatrix().setRowFromFloats(0, 0.8, 0.6, 0, 0);
      app.render(3, () => {
        app.note("skin", model.skeleton.getTransformMatrices(null));
        app.note("final", bones[2].getFinalMatrix().m);
      });
    }));

  it("by HumanoidMmd", async () => {
    const notes = await expectSame(async (app) => {
      const mesh = createHumanoid(app.scene);
      const boneMap = Object.fromEntries(mesh.skeleton.bones.map(({ name }) => [name, name]));
      const model = new HumanoidMmd().createMmdModelFromHumanoid(app.runtime, mesh, [mesh], { boneMap });
      const boneKeys = wriggle(["センター", "上半身", "左腕", "左腕捩", "右ひじ", "頭"], { angle: 0.3 });
      await app.play(model, await app.motion({ boneKeys }));
      app.render(5, () => app.note("skin", mesh.skeleton.getTransformMatrices(mesh)));
      app.runtime.destroyMmdModel(model);
      app.note("observed", mesh.skeleton.onBeforeComputeObservable.hasObservers());
    });
    expect(notes[4].values).not.toEqual(notes[0].values);
  });

  it("from BPMX", () =>
    expectSame(async (app) => {
      const bytes = new Uint8Array(new BpmxConverter().convert(await app.mesh(PUPPET)));
      const model = app.runtime.createMmdModel(await loadModel(app.scene, bytes, ".bpmx"));
      await app.play(model, await app.motion(wave()));
      app.render(3, () => app.notePose(model));
    }));

  // IK stops within 1e-4 of its goal, which near a straight knee leaves the knee itself much less certain.
  it.skipIf(!hasCorpus).each(["mei", "lowpoly-miku", "gene"])("from the real model %s", (name) =>
    expectSame(
      async (app) => {
        const { model: bytes, extension } = corpusModel(name);
        const mesh = await loadModel(app.scene, bytes, extension);
        if (extension === ".pmd" && !(app.runtime instanceof MmdWorkerRuntime)) tieEyes(mesh);
        const model = app.runtime.createMmdModel(mesh, { buildPhysics: false });
        await app.play(model, await app.motion(corpusMotion("xyz-magic")));
        app.clock.deltaTime = 1234;
        app.render(8, () => app.notePose(model));
      },
      { tolerance: 0.01 },
    ),
  );
});

describe("when createMmdModel fails", () => {
  class Broken {
    constructor() {
      throw new Error("no proxy today");
    }
  }

  it.each([
    ["in a material proxy", { materialProxyConstructor: Broken }, /no proxy today/],
    ["on a bad world id", { buildPhysics: { worldId: -1 } }, /world id/],
  ])("%s, it leaks nothing and leaves the mesh as it was", async (_, options, message) => {
    const instantiate = spyOn(Kernel, "instantiate");
    const { runtime, ...app } = await openApp();
    const { memory } = (await instantiate.mock.results[0].value).exports;
    const mesh = await app.mesh({ bones: Array.from({ length: 500 }, (_, i) => ({ name: `bone${i}` })) });
    mesh.metadata.materials = [{}];
    const { metadata } = mesh;
    const skin = metadata.skeleton._computeTransformMatrices;
    const fail = () => expect(() => runtime.createMmdModel(mesh, options)).toThrow(message);
    fail();
    const bytes = memory.buffer.byteLength;
    // Each of these skeletons takes over 100 kB.
    for (let leaked = 0; leaked <= bytes; leaked += 100_000) fail();
    expect(memory.buffer.byteLength).toBe(bytes);
    expect(mesh.metadata).toBe(metadata);
    expect(metadata.skeleton._computeTransformMatrices).toBe(skin);
    expect([runtime.models.length, runtime.physics.nextWorldId]).toEqual([0, 0]);
    expect(runtime.createMmdModel(mesh).runtimeBones).toHaveLength(500);
  });
});

describe("logging", () => {
  function capture(report) {
    for (const level of ["Log", "Warn", "Error"])
      spyOn(Logger, level).mockImplementation((text) => report(level, text));
  }

  it("is silent until enabled, and then says what MmdRuntime says", () =>
    expectSame(async (app) => {
      const model = await app.model(PUPPET);
      const motion = await app.motion({
        boneKeys: wriggle(["tail"]),
        morphKeys: [{ morph: "wink", frame: 0, weight: 1 }],
      });
      capture(app.note);
      for (const isEnabled of [false, true, false]) {
        app.note("enabled", app.runtime.loggingEnabled);
        app.runtime.loggingEnabled = isEnabled;
        model.createRuntimeAnimation(motion);
        for (const level of ["log", "warn", "error"]) app.runtime[level](`a ${level}`);
      }
      capture(() => {});
    }));

  it("keeps control characters and markup in a file's names out of the log", async () => {
    const app = await openApp();
    const model = await app.model(PUPPET);
    const motion = await app.motion({ boneKeys: wriggle(["tail"]) });
    motion.movableBoneTracks[0].name = "<b>\u001b[2J\n\u202e";
    const lines = [];
    capture((_, text) => lines.push(text));
    app.runtime.loggingEnabled = true;
    model.createRuntimeAnimation(motion);
    expect(lines[0]).toContain(String.raw`\u003cb\u003e\u001b[2J\u000a\u202e`);
    expect(lines.join()).toMatch(/^[ -;=?-~]+$/);
  });
});
