import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { Kernel } from "../../src/wasm/Kernel.js";
import { PIGTAIL, PUPPET, turn, wave } from "./rigs.js";
import { boneOf, expectSame, openApp } from "./scenario.js";

const bent = (frame) => new Quaternion(...turn(0.1 * frame, 0.3, -0.2));

const skinningOf = (model) => model.skeleton.getTransformMatrices(model.mesh.metadata.meshes[0]);

const WRITES = {
  "the setters": (bone, frame) => {
    bone.rotationQuaternion = bent(frame);
    bone.position = new Vector3(2, 0.1 * frame, 0);
    bone.scaling = new Vector3(1, 1 + 0.1 * frame, 1);
  },
  "single components": (bone, frame) => {
    if (frame % 2) bone.position.y += 0.1;
    else bone.scaling.x += 0.1;
  },
  "in-place methods": (bone, frame) => {
    if (frame % 2) bone.rotationQuaternion.multiplyInPlace(bent(1));
    else bone.position.addInPlaceFromFloats(0, 0.1, 0);
  },
  "ToRef functions": (bone, frame) => {
    if (frame % 2) Quaternion.SlerpToRef(bone.rotationQuaternion, bent(5), 0.5, bone.rotationQuaternion);
    else Matrix.Translation(1, frame, 0).getTranslationToRef(bone.position);
  },
  "Bone's own methods": (bone, frame) => {
    if (frame % 2) bone.rotate(Vector3.Up(), 0.2);
    else bone.translate(new Vector3(0, 0.1, 0));
  },
  "Euler angles": (bone, frame) => (bone.rotation = new Vector3(0.1 * frame, 0, 0.2)),
};

describe("writes to linkedBone count as under MmdRuntime", () => {
  it.each(Object.keys(WRITES))("when made through %s, playing and paused", (way) =>
    expectSame(async (app) => {
      const model = await app.dancer(PUPPET, wave());
      app.render(8, (frame) => {
        app.notePose(model);
        if (frame === 4) app.runtime.pauseAnimation();
        for (const name of ["hand", "arm"]) WRITES[way](boneOf(model, name).linkedBone, frame);
      });
    }),
  );

  it("when made between the two halves of a frame, where only after-physics bones take them at once", () =>
    expectSame(async (app) => {
      const model = await app.dancer(PUPPET, wave());
      app.runtime.onAnimationTickObservable.add(() => {
        for (const name of ["hand", "late"])
          WRITES["the setters"](boneOf(model, name).linkedBone, app.runtime.currentFrameTime);
      });
      app.render(4, () => app.notePose(model));
    }));

  it("and sampled values can be read back", () =>
    expectSame(async (app) => {
      const { linkedBone } = boneOf(await app.dancer(PUPPET, wave()), "arm");
      app.render(4, () =>
        app.note(
          "arm",
          linkedBone.rotationQuaternion.asArray(),
          linkedBone.position.asArray(),
          linkedBone.getLocalMatrix().m,
        ),
      );
    }));
});

describe("updateWorldMatrix works as under MmdRuntime", () => {
  const update = (model, names, solvesIk = false) =>
    names.forEach((name) => boneOf(model, name).updateWorldMatrix(false, solvesIk));
  const EDITS = {
    "down a chain": (model) => {
      boneOf(model, "arm").linkedBone.rotationQuaternion = bent(3);
      update(model, ["arm", "hand", "finger", "twist", "late"]);
    },
    "on a bone that appends from a written one": (model) => {
      boneOf(model, "arm").linkedBone.rotationQuaternion = bent(3);
      update(model, ["twist"]);
    },
    "below a written worldMatrix": (model) => {
      boneOf(model, "arm").setWorldTranslation(new Vector3(1, 2, 3));
      update(model, ["hand", "finger"]);
    },
    "on an IK link": (model) => update(model, ["thigh", "knee", "ankle"]),
    "to solve IK again": (model) => {
      boneOf(model, "legIk").linkedBone.position.z -= 1;
      update(model, ["legIk"], true);
    },
  };

  describe.each(["onAfterAnimationsObservable", "onBeforeRenderObservable"])("in %s", (moment) => {
    it.each(Object.keys(EDITS))("%s", (edit) =>
      expectSame(async (app) => {
        const model = await app.dancer(PUPPET, wave());
        app.scene[moment].add(() => EDITS[edit](model));
        app.render(3, () => app.notePose(model));
      }),
    );
  });
});

describe("skinning matrices are those of MmdRuntime", () => {
  it("with a worldMatrix written in onBeforeRender, for that frame only", async () => {
    const notes = await expectSame(async (app) => {
      const model = await app.dancer(PUPPET, wave());
      app.scene.onBeforeRenderObservable.addOnce(() =>
        Matrix.Translation(0, 50, 0).toArray(model.worldTransformMatrices),
      );
      app.render(2, () => app.note("skin", skinningOf(model)));
    });
    expect(notes.map(({ values }) => values[13] === 42)).toEqual([true, false]);
  });

  it("for a node attached to a bone", () =>
    expectSame(async (app) => {
      const model = await app.dancer(PUPPET, wave());
      const prop = new TransformNode("prop", app.scene);
      prop.attachToBone(boneOf(model, "hand").linkedBone, model.mesh);
      app.render(3, () => app.note("prop", prop.computeWorldMatrix().m));
    }));

  it("for SDEF vertices, whose data stay on the mesh", () =>
    expectSame(async (app) => {
      const skin = { sdef: ["arm", "hand"], weight: 0.4, center: [3, 10, 0], r0: [2, 10, 0], r1: [4, 10, 0] };
      const model = await app.dancer(
        { ...PUPPET, vertices: PUPPET.vertices.map((vertex) => ({ ...vertex, skin })) },
        wave(),
      );
      const [mesh] = model.mesh.metadata.meshes;
      const kinds = mesh.getVerticesDataKinds().filter((kind) => /sdef/i.test(kind));
      expect(kinds).toContain("matricesSdefC");
      app.render(3, () => app.note("skin", skinningOf(model), ...kinds.map((kind) => mesh.getVerticesData(kind))));
    }));

  it("after the model is destroyed, when Babylon skins it again", () =>
    expectSame(async (app) => {
      const model = await app.dancer(PUPPET, wave());
      const [mesh] = model.mesh.metadata.meshes;
      app.render(3);
      app.runtime.destroyMmdModel(model);
      model.skeleton.bones[1].rotationQuaternion = bent(2);
      app.render(1, () => app.note("skin", model.skeleton.getTransformMatrices(mesh)));
    }));
});

describe("while other models come and go and the WASM memory grows", () => {
  it("a model's arrays keep their identity, and hold what they would have held", async () => {
    const instantiate = vi.spyOn(Kernel, "instantiate");
    onTestFinished(() => instantiate.mockRestore());
    const apps = [await openApp(undefined, { physics: true }), await openApp(undefined, { physics: true })];
    const { memory } = (await instantiate.mock.results[0].value).exports;
    const [busy] = apps;
    const neighbour = await busy.model(PIGTAIL);
    const [model, alone] = [await busy.dancer(PUPPET, wave()), await apps[1].dancer(PUPPET, wave())];
    const arraysOf = (of) => [
      of.worldTransformMatrices,
      of.runtimeBones[2].worldMatrix,
      of.ikSolverStates,
      of.rigidBodyStates,
      of.morph.getMorphWeights(),
    ];
    const kept = arraysOf(model);
    const bytes = memory.buffer.byteLength;
    busy.runtime.destroyMmdModel(neighbour);
    while (memory.buffer.byteLength === bytes) {
      await busy.model({ bones: Array.from({ length: 2000 }, (_, i) => ({ name: `bone${i}` })) });
    }
    for (const app of apps) app.render(3);
    arraysOf(model).forEach((array, i) => expect(array).toBe(kept[i]));
    expect(kept).toEqual(arraysOf(alone));
  });
});
