// The runtime leaves a bone alone until something accesses it. Whenever that is, it must find what MmdRuntime has there.
import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { describe, expect, it } from "vitest";
import { PUPPET, wave } from "./rigs.js";
import { boneOf, expectSame, openApp } from "./scenario.js";

const noteSkin = (app, { skeleton }) => app.note("skin", skeleton.getTransformMatrices(null));
const armOf = (model) => boneOf(model, "arm").linkedBone;

describe("a bone that is first accessed in mid-dance is as under MmdRuntime", () => {
  it.each(
    Object.entries({
      "its rotation is read": (bone) => bone.rotationQuaternion.asArray(),
      "its position is read": (bone) => bone.position.asArray(),
      "its local matrix is read": (bone) => bone.getLocalMatrix().m,
      "its absolute matrix is read": (bone) => bone.getAbsoluteMatrix().m,
      "its final matrix is read": (bone) => Matrix.Translation(1, 2, 3).multiply(bone.getFinalMatrix()).m,
      "its position is set": (bone) => (bone.position = new Vector3(1, 2, 3)).asArray(),
      "it is shifted": (bone) => bone.translate(Vector3.Up()) ?? 0,
      "it is put at rest": (bone) => bone.returnToRest() ?? 0,
      "it is only marked dirty": (bone) => bone.markAsDirty() && 0,
      "its rest position is moved": (bone) => bone.getRestMatrix().setTranslationFromFloats(1, 3, 0).m,
      "it is bound anew": (bone) => bone.updateMatrix(Matrix.Translation(0, 1, 2), true, false) ?? 0,
    }),
  )("when %s", (_, access) =>
    expectSame(async (app) => {
      const model = await app.dancer(PUPPET, wave());
      app.render(8);
      app.runtime.pauseAnimation();
      app.note("found", access(armOf(model)));
      app.render(2, () => noteSkin(app, model));
      await app.runtime.playAnimation();
      app.render(2, () => {
        noteSkin(app, model);
        app.note("rotation", armOf(model).rotationQuaternion.asArray());
      });
    }),
  );

  it("when its model has been destroyed", () =>
    expectSame(async (app) => {
      const model = await app.dancer(PUPPET, wave());
      app.render(8);
      app.runtime.destroyMmdModel(model);
      app.note("rotation", armOf(model).rotationQuaternion.asArray());
      app.notePose(model);
    }));

  it("when another motion has replaced the first", () =>
    expectSame(async (app) => {
      const model = await app.dancer(PUPPET, wave());
      app.render(8);
      await app.play(model, await app.motion({ boneKeys: wave().boneKeys.filter(({ bone }) => bone === "root") }));
      app.render(1, () => noteSkin(app, model));
      app.note("rotation", armOf(model).rotationQuaternion.asArray());
    }));

  it("when a snapshot has been restored", async () => {
    const app = await openApp();
    const model = await app.dancer(PUPPET, wave());
    app.render(8);
    app.runtime.pauseAnimation();
    const skin = model.skeleton.getTransformMatrices(null).slice();
    const snapshot = await app.runtime.snapshot();
    await app.runtime.seekAnimation(15, true);
    await app.runtime.restore(snapshot);
    app.render(1);
    expect(model.skeleton.getTransformMatrices(null)).toEqual(skin);
    expect(armOf(model).rotationQuaternion.equals(Quaternion.Identity())).toBe(false);
  });
});

describe("what follows a bone is as under MmdRuntime", () => {
  it.each([0, 5])("a node that is attached after %i frames", (frames) =>
    expectSame(async (app) => {
      const model = await app.dancer(PUPPET, wave());
      app.render(frames);
      const node = new TransformNode("prop", app.scene).attachToBone(armOf(model), model.mesh);
      app.render(4, () => app.note("prop", node.computeWorldMatrix().m));
    }),
  );

  it("a node and a final matrix that the app has had since before the model was made", () =>
    expectSame(async (app) => {
      const mesh = await app.mesh(PUPPET);
      const [, arm, hand] = mesh.metadata.skeleton.bones;
      const final = hand.getFinalMatrix();
      const node = new TransformNode("prop", app.scene).attachToBone(arm, mesh);
      node.computeWorldMatrix(true);
      await app.play(app.runtime.createMmdModel(mesh), await app.motion(wave()));
      app.render(4, () => app.note("prop", node.computeWorldMatrix().m, final.m));
    }));

  it("the skinning matrices of bones that have changed slots", () =>
    expectSame(async (app) => {
      const mesh = await app.mesh(PUPPET);
      const [, arm, hand] = mesh.metadata.skeleton.bones;
      [arm._index, hand._index] = [2, 1];
      const model = app.runtime.createMmdModel(mesh);
      await app.play(model, await app.motion(wave()));
      app.render(3, () => noteSkin(app, model));
    }));

  it("the skinning matrices, once the model is destroyed", () =>
    expectSame(async (app) => {
      const model = await app.dancer(PUPPET, { boneKeys: wave().boneKeys });
      app.render(3);
      app.runtime.destroyMmdModel(model);
      armOf(model).position = new Vector3(1, 2, 3);
      app.render(1, () => noteSkin(app, model));
    }));
});
