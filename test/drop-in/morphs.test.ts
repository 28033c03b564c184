import { Logger } from "@babylonjs/core/Misc/logger.js";
import { MmdStandardMaterial } from "babylon-mmd/esm/Loader/mmdStandardMaterial.js";
import { MmdStandardMaterialProxy } from "babylon-mmd/esm/Runtime/mmdStandardMaterialProxy.js";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { characterPmx, danceVmd } from "../../scenes/index.js";
import { PUPPET, seeded, turn } from "./rigs.js";
import { RUNTIMES, expectSame, openApp, positionOf } from "./scenario.js";

const FACE = {
  ...PUPPET,
  morphs: [
    ...PUPPET.morphs,
    { name: "scroll", type: "uv", offsets: [{ vertex: 0, move: [0.5, 0] }] },
    {
      name: "point",
      type: "bone",
      offsets: [
        { bone: "hand", rotation: turn(0.4, 0, 0) },
        { bone: "legIk", move: [0, 1, 0] },
      ],
    },
    {
      name: "fade",
      type: "material",
      offsets: [{ material: -1, operation: "multiply", diffuse: [0.5, 1, 1, 0], edgeSize: 2 }],
    },
    {
      name: "blush",
      type: "material",
      offsets: [{ material: 0, operation: "add", diffuse: [0.3, 0, 0, 0], textureColor: [0.2, 0, 0, 0] }],
    },
    { name: "all", type: "group", offsets: ["smile", "shrug", "blush"].map((morph) => ({ morph, ratio: 0.5 })) },
    {
      name: "nested",
      type: "group",
      offsets: [
        { morph: "all", ratio: 1 },
        { morph: "scroll", ratio: -1 },
      ],
    },
    { name: "smile", type: "vertex", offsets: [{ vertex: 2, move: [1, 0, 0] }] },
  ],
};
const NAMES = [...new Set(FACE.morphs.map(({ name }) => name))];

async function createFace(app, options = { materialProxyConstructor: MmdStandardMaterialProxy }) {
  const mesh = await app.mesh(FACE);
  const material = new MmdStandardMaterial("skin", app.scene);
  mesh.metadata.meshes[0].material = material;
  mesh.metadata.materials = [material];
  return app.runtime.createMmdModel(mesh, options);
}

function noteLooks(app, model) {
  const [{ material, morphTargetManager: manager, isVisible }] = model.mesh.metadata.meshes;
  const influences = Array.from({ length: manager.numTargets }, (_, i) => manager.getTarget(i).influence);
  app.note("weights", model.morph.getMorphWeights());
  app.note("targets", influences);
  app.note("material", material.diffuseColor.asArray(), material.alpha, material.outlineWidth, isVisible);
  app.note("texture", material.textureAdditiveColor.asArray());
  app.notePose(model);
}

describe("morphs show as under MmdRuntime", () => {
  it.each(NAMES)("when the app sets and clears %s", (name) =>
    expectSame(async (app) => {
      const model = await createFace(app);
      for (const weight of [0.3, 1, 0, -0.5, 1.5]) {
        model.morph.setMorphWeight(name, weight);
        app.render(2, () => noteLooks(app, model));
      }
      model.morph.resetMorphWeights();
      app.render(1, () => noteLooks(app, model));
    }),
  );

  it("when the app mixes them in a seeded order", () =>
    expectSame(async (app) => {
      const model = await createFace(app);
      const random = seeded(5);
      app.render(80, () => {
        noteLooks(app, model);
        for (let i = 0; i < 3; i++)
          model.morph.setMorphWeight(NAMES[Math.floor(Math.abs(random()) * NAMES.length)], Math.max(0, random()));
      });
    }));

  it("when a motion keys them all", () =>
    expectSame(async (app) => {
      const model = await createFace(app);
      const morphKeys = NAMES.toReversed().flatMap((morph, i) =>
        [0, 1, 0].map((weight, key) => ({ morph, weight, frame: (i % 3) + 3 * key })),
      );
      await app.play(model, await app.motion({ morphKeys }));
      app.render(18, () => noteLooks(app, model));
    }));

  it("when the app calls update itself, outside a frame", () =>
    expectSame(async (app) => {
      const model = await createFace(app);
      app.render(1);
      model.morph.setMorphWeight("all", 1);
      model.morph.update();
      noteLooks(app, model);
    }));
});

describe("unlike under MmdRuntime", () => {
  it("a mesh with only a UV morph is no invalid morph target, where targets are attributes", async () => {
    const app = await openApp();
    const logged = vi.spyOn(Logger, "Error");
    onTestFinished(() => logged.mockRestore());
    const model = await app.model(characterPmx());
    for (const { name } of model.morph.morphs) model.morph.setMorphWeight(name, 1);
    app.render(1);
    await app.play(model, await app.motion(danceVmd()));
    expect(logged.mock.calls).toEqual([]);
  });

  it("a weight set between the two halves of a frame shows in that frame, not the next", async () => {
    const shown = [];
    for (const name of RUNTIMES) {
      const app = await openApp(name);
      const model = await createFace(app);
      app.scene.onAfterAnimationsObservable.add(() => model.morph.setMorphWeight("shrug", 1));
      app.render(2, () => shown.push(positionOf(model, "arm").y > 10.2));
    }
    expect(shown).toEqual([false, true, true, true]);
  });
});

describe("material proxies", () => {
  it("of the app's own get what they get under MmdRuntime", () =>
    expectSame(async (app) => {
      let proxy;
      class Recorder extends MmdStandardMaterialProxy {
        constructor(material, meshes) {
          super(material, meshes);
          app.note("built", material.name, meshes.length);
        }

        applyChanges() {
          proxy = [...this.diffuse];
        }
      }
      const model = await createFace(app, { materialProxyConstructor: Recorder });
      model.morph.setMorphWeight("fade", 0.5);
      app.render(1, () => app.note("applied", proxy));
    }));

  it.each([
    ["default to MmdStandardMaterialProxy", {}, 0.5],
    ["are left out when the option is null", { materialProxyConstructor: null }, 1],
  ])("%s", async (_, options, alpha) => {
    const app = await openApp();
    const model = await createFace(app, options);
    model.morph.setMorphWeight("fade", 0.5);
    app.render(1);
    expect(model.mesh.metadata.materials[0].alpha).toBe(alpha);
  });
});
