import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { FRAME, loadModel } from "../../scenes/harness/headless.js";
import { writePmx, writeVmd } from "../../scenes/index.js";
import { expectNear, expectSameRotation } from "../support/near.js";
import { play, ponytail, positionOf, rotationOf, skinningOf } from "../support/rigs.js";

const yaw = (angle) => Quaternion.RotationAxis(Vector3.Up(), angle);
const MORPHS = [
  { name: "smile", type: "vertex", offsets: [{ vertex: 0, move: [0, 1, 0] }] },
  { name: "stretch", type: "bone", offsets: [{ bone: "head", move: [0, 2, 0] }] },
];

async function start(fixture = {}) {
  const dancer = await play({ ...ponytail(), morphs: MORPHS }, fixture);
  const errors = [];
  dancer.runtime.onErrorObservable.add((error) => errors.push(error));
  const addModel = async () => dancer.runtime.createMmdModel(await loadModel(dancer.scene, writePmx(ponytail())));
  return { ...dancer, errors, addModel, head: dancer.bone("head") };
}

beforeEach(() => void vi.spyOn(Logger, "Error").mockReturnValue());
afterEach(() => void vi.restoreAllMocks());

describe.each(["addPoseHook", "addPostSwapHook"])("with %s", (add) => {
  describe("an override", () => {
    it("reaches the skinning matrices in the frame that renders it, and goes with its hook", async () => {
      const { model, runtime, scene, head } = await start();
      const skin = () => (scene.render(), skinningOf(model).subarray(16, 32));
      runtime.register(scene);
      expectNear(skin(), Matrix.Identity().m, 1e-6);
      const remove = model[add]((pose) => pose.setLocalRotation(head, yaw(1)));
      expectNear(skin(), Matrix.RotationY(1).m, 1e-6);
      expectNear(head.linkedBone.rotationQuaternion, [0, 0, 0, 1], 0);
      remove();
      expectNear(skin(), Matrix.Identity().m, 1e-6);
    });

    it.each(["playing", "paused", "absent"])("never builds up while the animation is %s", async (state) => {
      const boneKeys = [0, 100].map((frame) => ({ bone: "head", frame, rotation: yaw(0.2).asArray() }));
      const { model, runtime, run, head } = await start(state === "absent" ? {} : { motion: writeVmd({ boneKeys }) });
      run();
      if (state === "paused") runtime.pauseAnimation();
      model[add]((pose) => {
        pose.setLocalRotation(head, pose.getLocalRotation(head).multiply(yaw(0.1)));
        pose.setWorldPosition(head, pose.getWorldPosition(head).addInPlaceFromFloats(1, 0, 0));
      });
      run(30);
      expectSameRotation(rotationOf(head), yaw(state === "absent" ? 0.1 : 0.3), 1e-6);
      expectNear(positionOf(head), [1, 10, 0], 1e-6);
    });

    it("swings the hair just as the same turn of the linked bone does", async () => {
      const [hooked, linked] = [await start(), await start()];
      let turn;
      hooked.model[add]((pose) => pose.setLocalRotation(hooked.head, turn));
      hooked.run(40, (frame) => (turn = yaw(Math.sin(frame / 8))));
      linked.run(40, (frame) => (linked.head.linkedBone.rotationQuaternion = yaw(Math.sin(frame / 8))));
      expectNear(hooked.model.worldTransformMatrices, linked.model.worldTransformMatrices, 1e-4);
      const carried = new Vector3(0, 6, 1).applyRotationQuaternion(turn);
      expect(Vector3.Distance(positionOf(hooked.bone("tip")), carried)).toBeGreaterThan(0.2);
    });

    it("of a sudden half turn has the hair's root on the scalp in that same frame", async () => {
      const { model, run, bone, head } = await start();
      run(30);
      model[add]((pose) => pose.setLocalRotation(head, yaw(3)));
      run();
      expectNear(positionOf(bone("hair1")), [Math.sin(3), 10, Math.cos(3)], 0.01);
    });

    it("of a simulated bone shows only while its body is switched off", async () => {
      const [{ model, run, bone }, untouched] = [await start(), await start()];
      const turn = Quaternion.RotationAxis(Vector3.Right(), 1);
      for (const dancer of [{ run }, untouched]) dancer.run(5);
      model[add]((pose) => pose.setLocalRotation(bone("hair1"), turn));
      for (const dancer of [{ run }, untouched]) dancer.run(5);
      expect(model.worldTransformMatrices).toEqual(untouched.model.worldTransformMatrices);
      model.rigidBodyStates[1] = 0;
      run(2);
      expectSameRotation(rotationOf(bone("hair1")), turn, 1e-5);
    });

    it("of morphs shows in that frame and lasts no longer", async () => {
      const { model, mesh, run, head } = await start();
      const target = mesh.metadata.morphs[0].morphTargets[0];
      model.morph.setMorphWeight("smile", 0.25);
      const remove = model[add]((pose) => {
        for (const name of ["smile", "stretch", "missing"]) pose.setMorphWeight(name, pose.getMorphWeight(name) + 0.5);
      });
      run(3);
      expect([target.influence, positionOf(head).y]).toEqual([0.75, 11]);
      remove();
      run();
      expect([target.influence, positionOf(head).y, model.morph.getMorphWeight("smile")]).toEqual([0.25, 10, 0.25]);
    });
  });

  describe("hooks", () => {
    it("run by rising order, then as they were added, and each sees what the last one set", async () => {
      const { model, run, head } = await start();
      const append = (digit) => (pose) =>
        pose.setLocalPosition(head, new Vector3(10 * pose.getModelPosition(head).x + digit, 0, 0));
      model[add](append(5), { order: Infinity });
      model[add](append(2));
      model[add](append(4), { order: 10 });
      model[add](append(3), { order: 0 });
      model[add](append(1), { order: -2 });
      run();
      expect(positionOf(head).x).toBe(12345);
    });

    it("added during a frame start in the next, and those removed stop at once", async () => {
      const { model, run } = await start();
      const calls = [];
      const removeFirst = model[add](() => {
        calls.push("first");
        removeFirst();
        removeSecond();
        model[add](() => calls.push("new"));
      });
      const removeSecond = model[add](() => calls.push("second"));
      model[add](() => calls.push("third"));
      run(2);
      expect(calls).toEqual(["first", "third", "third", "new"]);
    });

    it("are removed one at a time, also when one function was added twice", async () => {
      const { model, run } = await start();
      const hook = vi.fn();
      const [remove] = [model[add](hook), model[add](hook)];
      remove();
      remove();
      run();
      expect(hook).toHaveBeenCalledOnce();
    });

    it("are told the frame's length while paused too", async () => {
      const { model, runtime } = await start();
      const times = [];
      model[add]((pose) => times.push(pose.deltaTime));
      for (const time of [7, 40]) await runtime.stepAsync(time);
      expect(times).toEqual([7, 40]);
    });
  });

  describe("a hook", () => {
    it("that throws is reported in each frame and logged once, and the frame and the other hooks finish", async () => {
      const { model, run, head, errors } = await start();
      const cause = new Error("no such luck");
      model[add](() => {
        throw cause;
      });
      model[add]((pose) => pose.setLocalRotation(head, yaw(1)));
      run(3);
      expectNear(skinningOf(model).subarray(16, 32), Matrix.RotationY(1).m, 1e-6);
      expect(errors.map((error) => error.cause)).toEqual([cause, cause, cause]);
      expect(Logger.Error).toHaveBeenCalledExactlyOnceWith(expect.stringMatching(/hook of .* threw: no such luck/));
    });

    it.each([
      ["a rotation of NaN", (pose, bone) => pose.setModelRotation(bone, new Quaternion(NaN)), /must be finite/],
      ["a rotation of zero", (pose, bone) => pose.setLocalRotation(bone, Quaternion.Zero()), /cannot be zero/],
      ["an infinite position", (pose, bone) => pose.setWorldPosition(bone, new Vector3(Infinity)), /must be finite/],
      ["a position beyond f32", (pose, bone) => pose.setLocalPosition(bone, new Vector3(1e39)), /must be finite/],
      ["a weight of NaN", (pose, bone) => pose.setLocalRotation(bone, yaw(1), NaN), /must be finite/],
      ["a morph weight of NaN", (pose) => pose.setMorphWeight("stretch", NaN), /"stretch" must be finite/],
      ["no axis to aim", (pose, bone) => pose.aim(bone, Vector3.Zero(), Vector3.One()), /must have a length/],
      [
        "NaN to aim at",
        (pose, bone) => pose.aim(bone, Vector3.Up(), new Vector3(NaN)),
        /point to aim at must be finite/,
      ],
      ["no bone", (pose) => pose.getModelPosition(undefined), /undefined is not one of this model's runtimeBones/],
      ["a linked bone", (pose, bone) => pose.setLocalRotation(bone.linkedBone, yaw(1)), /"head" is not one of/],
    ])("that gives %s is told so, and the pose stays", async (_, misuse, message) => {
      const { model, run, head, errors } = await start();
      model[add]((pose) => misuse(pose, head));
      run();
      expect(errors.map((error) => error.message)).toEqual([expect.stringMatching(message)]);
      expectNear(head.worldMatrix, Matrix.Translation(0, 10, 0).m, 0);
    });

    it("cannot use its pose afterwards", async () => {
      const { model, run, head } = await start();
      let kept;
      model[add]((pose) => (kept = pose));
      run();
      expect(() => kept.setLocalRotation(head, yaw(1))).toThrow(/only during the hook/);
    });

    it("may destroy its model: its later hooks stop, and other models go on", async () => {
      const { model, runtime, run, head, errors, addModel } = await start();
      const other = await addModel();
      const later = vi.fn();
      run(3);
      model[add]((pose) => {
        pose.setLocalRotation(head, yaw(1));
        runtime.destroyMmdModel(model);
        pose.getModelPosition(head);
      });
      model[add](later);
      other[add]((pose) => pose.setLocalRotation(other.runtimeBones[1], yaw(1)));
      run();
      expectSameRotation(rotationOf(other.runtimeBones[1]), yaw(1), 1e-6);
      run(3);
      expect(later).not.toHaveBeenCalled();
      expect(errors.map((error) => error.message)).toEqual([expect.stringMatching(/while its model exists/)]);
    });

    it("may destroy a model whose turn is still to come", async () => {
      const { model, runtime, run, errors, addModel } = await start();
      const other = await addModel();
      const hook = vi.fn();
      other[add](hook);
      const remove = model[add](() => (runtime.destroyMmdModel(other), remove()));
      run(3);
      expect([hook.mock.calls, errors, runtime.models.length]).toEqual([[], [], 1]);
    });

    it("may create a model, whose hair starts at rest wherever its root is", async () => {
      const { model, runtime, scene, run, errors } = await start();
      const mesh = await loadModel(scene, writePmx(ponytail()));
      mesh.rotation.y = 0.3;
      const remove = model[add](() => (runtime.createMmdModel(mesh), remove()));
      run();
      for (let frame = 0; frame < 10; frame++) {
        run();
        expectNear(positionOf(runtime.models[1].runtimeBones[6]), [0, 6, 1], 0.05, `frame ${frame}`);
      }
      expect(errors).toEqual([]);
    });

    it.each([
      ["the scene renders", ({ runtime, scene }) => (runtime.register(scene), scene.render(), scene.render())],
      ["stepAsync runs", ({ runtime }) => runtime.stepAsync(FRAME)],
    ])("may dispose of the runtime while %s", async (_, runFrame) => {
      const dancer = await start();
      const later = vi.fn();
      (await dancer.addModel())[add](later);
      dancer.model[add](() => dancer.runtime.dispose());
      await runFrame(dancer);
      expect([later.mock.calls, dancer.runtime.models, Logger.Error.mock.calls]).toEqual([[], [], []]);
    });
  });

  it("what is no function or no order is refused", async () => {
    const { model } = await start();
    expect(() => model[add](undefined)).toThrow(/must be a function/);
    expect(() => model[add](() => undefined, { order: NaN })).toThrow(/order must be a number/);
  });
});

describe("with both kinds of hook", () => {
  it("pose hooks come first whatever their order, and only post-swap hooks see physics", async () => {
    const { model, run, bone } = await start({ arrange: (mesh) => (mesh.rotation.z = 1) });
    run(20);
    const seen = [];
    const look = (pose) => seen.push(pose.getModelPosition(bone("tip")));
    model.addPostSwapHook(look, { order: -1 });
    model.addPoseHook(look, { order: 1 });
    run();
    expectNear(seen[0], [0, 6, 1], 1e-6);
    expectNear(seen[1], positionOf(bone("tip")), 0);
    expect(Vector3.Distance(seen[0], seen[1])).toBeGreaterThan(1);
  });
});
